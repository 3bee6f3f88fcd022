"""Files and scenes in, and files, pictures and other packages' meshes out."""

import io
import json
import os
import subprocess
from pathlib import Path
from typing import Any

import metamarch as mm
import numpy as np
import pytest
from libraries import BELOW, ROOT, assert_same_mesh, ball, ripples

FORMATS = ROOT / "tests/data/formats"
SAVING = "drop_inner drop_small z_up size_mm height_mm simplify triangles max_error quads".split()


def flags(options: dict[str, Any]) -> list[str]:
    found = []
    for keyword, value in options.items():
        flag = "--iso" if keyword == "level" else "--" + keyword.replace("_", "-")
        found.append(flag if value is True else f"{flag}={','.join(map(str, np.ravel(value)))}")
    return found


@pytest.mark.filterwarnings("ignore::metamarch.MeshWarning")
@pytest.mark.parametrize(
    ("source", "suffix", "options"),
    [
        ("classic", "glb", {"time": 1.5, "frame": 3, "fps": 10, "samples": 50}),
        ("robot", "stl", {"samples": 60, "height_mm": 40, "max_error": 0.2, "drop_inner": True}),
        ("teapot", "obj", {"samples": 40, "method": "dual", "quads": True, "z_up": True}),
        ("every_key_v2.json", "stl", {"samples": 40}),
        ("skew_frames.nii.gz", "glb", {"frame": 1, "level": 1200, "world": "lps", "open": True}),
        ("skew_frames.nii.gz", "stl", {"smooth": 3, "size_mm": 30}),
        ("two_layers.seg.nrrd", "ply", {}),
        ("plain_3x4x5_int16.raw", "ply", {"dims": (3, 4, 5), "dtype": "int16", "spacing": 2}),
        ("atoms_frames.pdb", "ply", {"cell": 0.4, "triangles": 300}),
        ("atoms_frames.xyz", "ply", {"surface": "molecular", "probe": 1.1}),
        ("points_radii_colors.csv", "obj", {"samples": 40, "bounds": [[-9] * 3, [9] * 3]}),
    ],
)
def test_it_writes_the_command_lines_bytes(
    tmp_path: Path, source: str, suffix: str, options: dict[str, Any]
) -> None:
    program = os.environ.get("METAMARCH_PROGRAM") or pytest.skip("METAMARCH_PROGRAM is not set")
    source = str(FORMATS / source) if "." in source else source
    output = tmp_path / f"mesh.{suffix}"
    command = [program, "export", source, "-o", str(output), "--json", *flags(options)]
    expected = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    expected_bytes = output.read_bytes()
    output.unlink()
    saving = {key: value for key, value in options.items() if key in SAVING}
    mesh = mm.mesh(source, **{key: options[key] for key in options.keys() - saving})
    report = mesh.save(output, **saving)
    assert output.read_bytes() == expected_bytes
    assert report == pytest.approx({key: expected[key] for key in report})


def test_an_array_gives_the_mesh_of_its_file(tmp_path: Path) -> None:
    np.save(path := tmp_path / "ripples é.npy", ripples())
    assert_same_mesh(mm.mesh(ripples(), method="dual"), mm.mesh(path, method="dual"))


@pytest.mark.filterwarnings("ignore::metamarch.MeshWarning")
@pytest.mark.parametrize(
    "name", ["turn_qform_scaled.nii", "series", "points_radii_colors.csv", "every_key_v2.json"]
)
def test_what_is_read_meshes_like_its_file(name: str) -> None:
    expected = mm.mesh(FORMATS / name)
    mesh = mm.mesh(mm.read(FORMATS / name), **expected.chosen)
    assert np.array_equal(mesh.faces, expected.faces) and len(mesh.faces) > 0
    np.testing.assert_allclose(mesh.vertices, expected.vertices, atol=1e-4)


def test_a_files_arrays_are_read_and_carried(tmp_path: Path) -> None:
    (path := tmp_path / "drops.csv").write_text("x,y,z,heat\n0,0,0,3\n9,0,0,5\n")
    drops = mm.read(path)
    assert isinstance(drops, mm.Particles) and drops.attributes["heat"].tolist() == [3, 5]
    for mesh in (mm.mesh(drops, radius=1), mm.mesh(path, radius=1, attributes=["heat"])):
        assert mesh.attributes["heat"] == pytest.approx(3 + 2 * (mesh.vertices[:, 0] > 4))
    assert not mm.mesh(path, radius=1, attributes="none").attributes


def test_a_scenes_dict_may_hold_numpys_numbers() -> None:
    box = {"shape": "box", "size": np.array([2, 3, 4]), "color": "#ff0000"}
    mesh = mm.mesh({"version": 2, "kind": "solids", "elements": [box]}, samples=32)
    assert mesh.volume == pytest.approx(24, rel=2e-3)
    assert np.all(mesh.colors == [255, 0, 0, 255])


def test_a_segmentation_has_names_and_a_file_for_each(tmp_path: Path) -> None:
    whole = mm.mesh(FORMATS / "two_layers.seg.nrrd")
    parts = mm.mesh_labels(FORMATS / "two_layers.seg.nrrd")
    assert [part.name for part in parts.values()] == [part.name for part in whole.parts]
    assert len(parts) > 1 and all(part.name and part.closed for part in parts.values())
    whole.save(tmp_path / "{part}.stl")
    assert len(list(tmp_path.iterdir())) == len(parts)


def test_simplifying_and_dropping_give_new_meshes() -> None:
    shell = mm.mesh(np.abs(ball(64, 0.6)) - 0.2, **BELOW, spacing=2 / 63, origin=-1)
    solid = shell.drop(inner=True)
    assert shell.volume == pytest.approx(4 / 3 * np.pi * (0.8**3 - 0.4**3), rel=0.01)
    assert solid.volume == pytest.approx(4 / 3 * np.pi * 0.8**3, rel=0.01)
    assert len(shell.drop(small=0.2).faces) == len(solid.faces)
    simple = solid.simplify(triangles=500)
    assert simple.closed and 480 < len(simple.faces) <= 500 < len(solid.faces)
    sag = 0.8 - np.linalg.norm(simple.vertices[simple.faces].mean(axis=1), axis=1)
    assert simple.max_error is not None and 0.8 * sag.max() < simple.max_error < 2 * sag.max()


def test_trimesh_and_pyvista_get_every_channel() -> None:
    pytest.importorskip("trimesh")
    pytest.importorskip("pyvista")
    mesh = mm.mesh_particles([[0, 0, 0]], 1, colors=[[0, 128, 255]], attributes={"heat": [3]})
    first, second = mesh.to_trimesh(), mesh.to_pyvista()
    assert first.is_watertight and second.is_manifold
    assert [first.volume, second.volume] == pytest.approx([mesh.volume] * 2)
    assert np.all(first.visual.vertex_colors == [0, 128, 255, 255])
    assert np.array_equal(second["RGBA"], mesh.colors)
    assert np.allclose([first.vertex_attributes["heat"], second["heat"]], 3)
    assert np.allclose([first.vertex_normals, second["Normals"]], mesh.normals)
    empty = mm.mesh(ball(), 9)
    assert empty.to_trimesh().is_empty and empty.to_pyvista().n_points == 0


def test_a_notebook_shows_the_shape_upright_lit_and_in_its_colours() -> None:
    image = pytest.importorskip("PIL.Image")
    points, colors = [[0, 0, 3], [0, 0, 0]], [[255, 0, 0], [0, 0, 255]]
    png = mm.mesh_particles(points, 1, colors=colors)._repr_png_()
    assert png is not None
    red, _, blue, alpha = np.moveaxis(np.array(image.open(io.BytesIO(png)), int), -1, 0)
    rows, columns = np.nonzero(red > blue + 40)
    assert rows.max() < np.nonzero(blue > red + 40)[0].min()
    assert len(rows) == pytest.approx(np.pi / 4 * np.ptp(rows) * np.ptp(columns), rel=0.05)
    assert np.ptp(red[rows, columns]) > 100 and alpha[0, 0] == 0
    assert mm.mesh(ball(), 9)._repr_png_() is None
