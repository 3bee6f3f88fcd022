"""Any array goes in, and the same kind comes out."""

import gc
import pickle
import tracemalloc
from typing import Any

import metamarch as mm
import numpy as np
import pytest
from libraries import BELOW, Library, assert_same_mesh, ball, host, ripples


def assert_like(mesh: mm.Mesh, array: Any) -> None:
    for each in (mesh.vertices, mesh.faces, mesh.normals, mesh.colors, *mesh.attributes.values()):
        if each is not None:
            assert type(each) is type(array) and each.device == array.device
    assert (host(mesh.vertices).dtype, host(mesh.faces).dtype) == (np.float32, np.int32)


@pytest.mark.parametrize("method", ["cubes", "dual"])
def test_a_ball_is_where_and_as_large_as_it_should_be(library: Library, method: Any) -> None:
    array = library.array(ball(64))
    mesh = mm.mesh(array, **BELOW, method=method, spacing=2 / 63, origin=(9, -1, -1))
    assert_like(mesh, array)
    offsets = host(mesh.vertices) - [10, 0, 0]
    assert np.abs(np.linalg.norm(offsets, axis=1) - 0.7).max() < 1e-3
    assert np.abs(host(mesh.normals) - offsets / 0.7).max() < 0.02
    assert mesh.closed and mesh.colors is None
    assert mesh.volume == pytest.approx(4 / 3 * np.pi * 0.7**3, rel=3e-3)
    assert mesh.area == pytest.approx(4 * np.pi * 0.7**2, rel=3e-3)


def test_axis_0_is_x_and_an_affine_places_it() -> None:
    values = np.zeros((9, 7, 5))
    values[6, 3, 1] = 1
    assert mm.mesh(values, 0.5).vertices.mean(axis=0) == pytest.approx([6, 3, 1])
    mirror = np.array([[0, 2, 0, 10], [1, 0, 0, 0], [0, 0, 3, 0], [0, 0, 0, 1]])
    mesh = mm.mesh(values, 0.5, affine=mirror)
    assert mesh.vertices.mean(axis=0) == pytest.approx([16, 6, 3])
    assert mesh.volume == pytest.approx(1)


@pytest.mark.parametrize(
    "dtype",
    "bool uint8 int8 uint16 int16 uint32 int32 uint64 int64 float16 bfloat16 float64".split(),
)
def test_every_sample_type(library: Library, dtype: str) -> None:
    values = np.round(30 * ripples() + 61) if dtype != "bool" else 1.0 * (ripples() > 0)
    level = 0.5 if dtype == "bool" else 60.5
    assert_same_mesh(mm.mesh(library.array(values, dtype), level), mm.mesh(values, level))


def test_any_strides(library: Library) -> None:
    views = [lambda a: a[1::2, 3:, ::3], lambda a: a.swapaxes(0, 2), lambda a: a.swapaxes(0, 1)[2:]]
    if library.name != "torch":
        views.append(lambda a: a[::-1, :, ::-2])
    for view in views:
        expected = mm.mesh(view(ripples()).copy(), 0)
        assert_same_mesh(mm.mesh(view(library.array(ripples())), 0), expected)
        assert mm.mesh(view(library.array(ripples()))).chosen == mm.mesh(view(ripples())).chosen


@pytest.mark.parametrize("dtype", ["uint8", "float16", "float32", "float64"])
def test_rows_that_allow_wide_loads(library: Library, dtype: str) -> None:
    for shape in ((2, 2, 4), (37, 13, 132), (64, 24, 256)):
        values = np.round(30 * ripples(shape) + 61)
        assert_same_mesh(mm.mesh(library.array(values, dtype), 60.5), mm.mesh(values, 60.5))


def test_odd_layouts_and_bare_protocols() -> None:
    values = ripples()
    packed = np.zeros(values.shape, [("flag", "u1"), ("value", "f4")])
    packed["value"] = values
    frozen = values.copy()
    frozen.flags.writeable = False

    class OnlyDlpack:
        __dlpack__, __dlpack_device__ = values.__dlpack__, values.__dlpack_device__

    others = [values.astype(">f4"), values.astype(np.longdouble), packed["value"], frozen]
    for other in [*others, memoryview(values), values.tolist(), OnlyDlpack()]:
        assert_same_mesh(mm.mesh(other, 0), mm.mesh(values, 0))
    repeated = np.broadcast_to(values[0], values.shape)
    assert_same_mesh(mm.mesh(repeated, 0), mm.mesh(repeated.copy(), 0))
    masked = np.ma.masked_greater(values, 1)
    assert_same_mesh(mm.mesh(masked, 0), mm.mesh(masked.filled(np.nan), 0))


def test_a_view_is_not_copied() -> None:
    values = ball(200, 0.1).astype(np.float16).transpose(1, 2, 0)[::-1]
    tracemalloc.start()
    mesh = mm.mesh(values, **BELOW)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert mesh.vertices.nbytes < peak < values.nbytes / 20


def test_results_stay_valid_as_meshes_grow_and_shrink(library: Library) -> None:
    radii = [0.5, 0.505, 0.9, 0.89, 0.2, -1, 0.6]
    meshes = [mm.mesh(library.array(ball(radius=radius)), **BELOW) for radius in radii]
    mm.release_memory()
    gc.collect()
    for radius, mesh in zip(radii, meshes, strict=True):
        assert_like(mesh, library.array(ball()))
        if radius > 0:
            assert_same_mesh(mesh, mm.mesh(ball(radius=radius), **BELOW))
        else:
            assert mesh.vertices.shape == mesh.faces.shape == host(mesh.normals).shape == (0, 3)


def test_a_batch_gives_a_list(library: Library) -> None:
    batch = np.stack([ball(radius=0.3), ball(radius=0.8)])
    meshes: Any = mm.mesh(library.array(batch), **BELOW)
    for mesh, values in zip(meshes, batch, strict=True):
        assert_same_mesh(mesh, mm.mesh(values, **BELOW))


def test_what_is_left_open_is_chosen_wherever_the_array_is(library: Library) -> None:
    mesh = mm.mesh(library.array(ball()))
    assert mesh.chosen == BELOW
    assert_same_mesh(mesh, mm.mesh(ball(), **mesh.chosen))


def test_vertices_far_from_zero_are_widened(library: Library) -> None:
    far = mm.mesh(library.array(ball()), **BELOW, origin=(1e8, 0, 0))
    assert host(far.vertices).dtype == np.float64
    near = mm.mesh(ball(), **BELOW)
    np.testing.assert_allclose(host(far.vertices) - [1e8, 0, 0], near.vertices, atol=1e-5)
    assert far.simplify(0.3).volume == pytest.approx(near.volume, rel=0.02)


def test_faces_are_widened_past_int32(library: Library, monkeypatch: pytest.MonkeyPatch) -> None:
    expected = mm.mesh(ball(), **BELOW)
    monkeypatch.setattr("metamarch._mesh._MOST_FOR_INT32", 100)
    mesh = mm.mesh(library.array(ball()), **BELOW)
    assert host(mesh.faces).dtype == np.int64 and mesh.closed
    assert_same_mesh(mesh, expected)


def test_each_label_is_a_closed_mesh_with_its_voxels_volume(library: Library) -> None:
    values = np.zeros((30, 30, 30), np.int64)
    values[3:15, 4:26, 4:26], values[15:27, 8:22, 8:22] = -3, 2**62 + 1
    array = library.array(values)
    parts = mm.mesh_labels(array, spacing=(1, 1, 2))
    assert list(parts) == [-3, 2**62 + 1]
    for label, part in parts.items():
        assert_like(part, array)
        assert part.closed and part.label == label
        assert part.volume == pytest.approx(2 * np.sum(values == label), rel=0.01)
    assert list(mm.mesh_labels(array, np.array([-3.0]))) == [-3]
    with pytest.raises(ValueError, match="no label '4'"):
        mm.mesh_labels(array, [-3, 4])


@pytest.mark.parametrize("grid", [{}, {"cell": 0.05}], ids=["chosen", "given"])
def test_particles_carry_their_colours_and_attributes(library: Library, grid: Any) -> None:
    points = library.array(np.array([[0, 0, 0], [9, 0, 0]], np.float32))
    mesh = mm.mesh_particles(
        points,
        library.array(np.array([1.0, 2.0], np.float32)),
        colors=[[1.0, 0, 0], [0, 0, 1.0]],
        attributes={"mass": [5, 7], "velocity": points},
        **grid,
    )
    assert_like(mesh, points)
    vertices = host(mesh.vertices)
    second = vertices[:, 0] > 4
    centres = np.outer(second, [9, 0, 0])
    np.testing.assert_allclose(np.linalg.norm(vertices - centres, axis=1), 1 + second, atol=0.01)
    np.testing.assert_allclose(host(mesh.attributes["mass"]), 5 + 2 * second, atol=1e-4)
    np.testing.assert_allclose(host(mesh.attributes["velocity"]), centres, atol=1e-4)
    assert np.array_equal(host(mesh.colors)[:, 2], 255 * second)
    simpler = mesh.simplify(triangles=200)
    assert_like(simpler, points)
    assert len(simpler.attributes["mass"]) == len(simpler.vertices) < 110


@pytest.mark.parametrize("given", [{}, {"surface": "fluid", "radius": 0.5, "cell": 0.4}], ids=str)
def test_a_fluid_has_its_particles_volume_and_velocity(library: Library, given: Any) -> None:
    lattice = np.moveaxis(np.mgrid[:24, :20, :16], 0, -1).reshape(-1, 3).astype(np.float32)
    points = library.array(lattice)
    mesh = mm.mesh_particles(points, attributes={"velocity": 0 * points + 2}, **given)
    assert_like(mesh, points)
    assert {**given, **mesh.chosen}["surface"] == "fluid" and mesh.closed
    assert mesh.volume == pytest.approx(len(lattice), rel=0.04)
    np.testing.assert_allclose(host(mesh.attributes["velocity"]), 2, atol=1e-3)


def test_a_probe_fills_the_crease_between_two_atoms(library: Library) -> None:
    atoms = library.array(np.array([[-1.5, 0, 0], [1.5, 0, 0]], np.float32))
    for probe in (0, 1.4):
        mesh = mm.mesh_particles(atoms, 1.7, surface="molecular", probe=probe, cell=0.05)
        x, y, z = host(mesh.vertices).T
        waist = np.sqrt((1.7 + probe) ** 2 - 1.5**2) - probe
        assert np.hypot(y, z)[np.abs(x) < 0.5].min() == pytest.approx(waist, abs=0.02)


def test_particles_in_batches_far_away_or_absent() -> None:
    points = np.random.default_rng(1).normal(size=(2, 50, 3))
    near: Any = mm.mesh_particles(points, 0.4, samples=64)
    far = mm.mesh_particles(points[1] + 1e9, 0.4, samples=64)
    assert len(near) == 2 and far.volume == pytest.approx(near[1].volume, rel=1e-4)
    assert len(mm.mesh_particles(np.empty((0, 3))).faces) == 0


def test_a_mesh_can_be_pickled_and_changed() -> None:
    mesh = pickle.loads(pickle.dumps(mm.mesh(ball(), **BELOW, method="dual", origin=1e7)))
    volume = mesh.volume
    mesh.vertices = 2e-3 * (mesh.vertices - 1e7)
    mesh.faces = mesh.faces[:, ::-1]
    assert mesh.volume == pytest.approx(-8e-9 * volume)
