"""Each mistake raises one of Python's own exceptions, which names its cause."""

from pathlib import Path
from typing import Any

import metamarch as mm
import numpy as np
import pytest
from libraries import BELOW, HAS_GPU, ball

BALL = ball(12)
MESH = mm.mesh(BALL, **BELOW)
POINTS = np.eye(3)

MISTAKES = {
    "mesh(None)": (TypeError, "cannot mesh NoneType"),
    "mesh(len)": (TypeError, "mesh_function"),
    "mesh(POINTS)": (ValueError, r"\(3, 3\).*mesh_particles"),
    "mesh(BALL[None, None])": (ValueError, "3 axes"),
    "mesh(BALL[:1])": (ValueError, "1 x 12 x 12"),
    "mesh(BALL[:0])": (ValueError, "0 x 12 x 12"),
    "mesh(BALL * 1j)": (TypeError, "complex"),
    "mesh(BALL.astype(object))": (TypeError, "object"),
    "mesh(np.broadcast_to(0, (9000,) * 3), 0)": (MemoryError, "limit"),
    "mesh(BALL, iso=0)": (TypeError, "'iso'; here there are level"),
    "mesh(BALL, samples=9)": (TypeError, "'samples'"),
    "mesh(BALL, 'zero')": (TypeError, "level must be a number, not 'zero'"),
    "mesh(BALL, np.nan)": (ValueError, "level must be finite"),
    "mesh(BALL, inside='in')": (ValueError, "'above', 'below', 'both', not 'in'"),
    "mesh(BALL, smooth=1.5)": (TypeError, "smooth must be a whole number"),
    "mesh(BALL, smooth=9999)": (ValueError, r"passes.*\(smooth=...\)"),
    "mesh(BALL, spacing=(1, 2))": (ValueError, "spacing must be one number or three"),
    "mesh(BALL, spacing=0)": (ValueError, "spacing must be positive"),
    "mesh(BALL, origin='here')": (TypeError, "origin"),
    "mesh(BALL, affine=np.zeros((4, 4)))": (ValueError, "spacing"),
    "mesh(BALL, bounds=(50, 60))": (ValueError, "miss the volume"),
    "mesh(BALL, threads=-1)": (ValueError, "threads"),
    "mesh_labels(BALL)": (ValueError, "whole numbers"),
    "mesh_labels(BALL > 0, [])": (ValueError, "at least one"),
    "mesh_particles(BALL[0])": (ValueError, r"points must have the shape \(N, 3\)"),
    "mesh_particles(POINTS, -1)": (ValueError, "radius"),
    "mesh_particles(POINTS, [1, 2])": (ValueError, r"radius must have the shape \(3,\)"),
    "mesh_particles(POINTS, colors=300 * POINTS)": (ValueError, "colors"),
    "mesh_particles(POINTS, attributes={'v': POINTS[:2]})": (ValueError, "v must have"),
    "mesh_particles(POINTS, attributes={1: POINTS})": (TypeError, "names to arrays"),
    "mesh_particles(POINTS, samples=9, cell=1)": (ValueError, "not both"),
    "mesh({'elements': [{'radius': 1}]})": (ValueError, "'position' is missing"),
    "mesh({'elements': [{'radius': len}]})": (TypeError, "a scene cannot hold"),
    "mesh('absent.nii')": (FileNotFoundError, "absent.nii"),
    "mesh('absent\\udcff.nii')": (FileNotFoundError, "absent"),
    "mesh('classic\\0')": (ValueError, "null byte"),
    "mesh('clasic')": (FileNotFoundError, "those are classic"),
    "read('absent.nii')": (FileNotFoundError, "absent.nii"),
    "MESH.save('absent/a.ply')": (FileNotFoundError, "absent"),
    "MESH.save('a.txt')": (ValueError, "ply"),
    "MESH.save('a.obj', quads=True)": (ValueError, 'method="dual"'),
    "MESH.save('{part}.obj')": (ValueError, "no parts"),
    "MESH.save('a.stl', size_mm=np.inf)": (ValueError, "size_mm"),
    "MESH.simplify()": (ValueError, "share|triangles"),
    "MESH.simplify(5000)": (ValueError, "triangles="),
    "MESH.drop(small=2)": (ValueError, "share"),
    "Mesh(POINTS, [[0, 1, 3]]).area": (ValueError, "from 0 to 2"),
    "Mesh(POINTS, [[0, 1, 2**32]]).area": (ValueError, "from 0 to 2"),
    "Mesh(POINTS, POINTS).area": (TypeError, "integers"),
    "Mesh(POINTS * np.nan, [[0, 1, 2]])._repr_png_()": (ValueError, "finite"),
}


@pytest.mark.parametrize("call", MISTAKES)
def test_it_names_the_cause(call: str, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    exception, words = MISTAKES[call]
    with pytest.raises(exception, match=words):
        eval(call, {**vars(mm), **globals()})
    assert not list(tmp_path.iterdir())


@pytest.mark.filterwarnings("ignore:.*faces are ignored")
def test_a_mesh_does_not_replace_its_own_input(tmp_path: Path) -> None:
    MESH.save(path := tmp_path / "points.ply")
    before = path.read_bytes()
    with pytest.raises((ValueError, OSError), match="input"):
        mm.mesh(path).simplify(0.5).save(path)
    assert path.read_bytes() == before


def test_warnings_point_at_the_caller_and_name_the_keyword() -> None:
    with pytest.warns(mm.MeshWarning, match='inside="below"') as caught:
        mm.mesh(BALL[None], 0)
    assert caught[0].filename == __file__
    with pytest.warns(mm.MeshWarning, match="radius= is ignored"):
        mm.mesh("classic", samples=9, radius=1)
    with pytest.warns(mm.MeshWarning, match=r"kept \d+ triangles"):
        MESH.simplify(triangles=1)


def test_cuda_meshes_host_data_or_says_why_not() -> None:
    options: dict[str, Any] = {**BELOW, "backend": "cuda"}
    if HAS_GPU:
        assert np.array_equal(mm.mesh(BALL, **options).faces, MESH.faces)
    else:
        with pytest.raises(RuntimeError, match="CUDA is not available"):
            mm.mesh(BALL, **options)
