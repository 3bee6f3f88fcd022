"""Gradients in PyTorch."""

import re
import subprocess
import sys
from pathlib import Path
from typing import Any

import metamarch as mm
import numpy as np
import pytest
from libraries import BELOW, ROOT, ball

torch = pytest.importorskip("torch")


@pytest.mark.parametrize(
    "options",
    [
        {"level": 0},
        {"level": 0.02, "inside": "below", "open": True, "spacing": (0.5, 1, 2)},
        {"level": 0, "affine": [[0, -1, 0.3, 1], [1, 0, 0, 0], [0, 0.2, 0.7, 0]]},
        {"level": 0, "bounds": ([1, 0, 2], [4, 9, 9]), "spacing": 0.9},
        {"level": 0.1, "inside": "both"},
        {"level": 0, "unknown": "skip"},
        {"level": 0, "origin": 1e9},
    ],
    ids=lambda options: "-".join(options),
)
def test_they_match_finite_differences(torch_device: str, options: dict[str, Any]) -> None:
    random = np.random.default_rng(3)
    # No step takes a sample across a level. Some are so near one that their vertices are held.
    values = random.uniform(0.4, 1.4, (6, 5, 7)) * random.choice([-1, 1], (6, 5, 7))
    values[3, 2, 3], values[2, 3, 4] = np.nan, 5000
    grid = torch.tensor(values, device=torch_device).transpose(0, 2).requires_grad_()
    vertices = mm.mesh(grid, **options).vertices
    start = vertices.detach()
    pulls = torch.tensor(random.normal(size=vertices.shape), device=torch_device)
    (vertices * pulls).sum().backward()

    def loss(index: tuple[int, ...], step: float) -> float:
        moved = grid.detach().clone()
        moved[index] += step
        return ((mm.mesh(moved, **options).vertices - start) * pulls).sum().item()

    expected = [(loss(i, 0.005) - loss(i, -0.005)) / 0.01 for i in np.ndindex(*grid.shape)]
    assert np.abs(expected).max() > 1
    np.testing.assert_allclose(grid.grad.cpu().numpy().ravel(), expected, atol=1e-3)


@pytest.mark.parametrize("dtype", ["float32", "float16", "bfloat16"])
def test_a_batch_of_balls_grows_as_its_radii_do(torch_device: str, dtype: str) -> None:
    radii = torch.tensor([0.4, 0.7], device=torch_device, requires_grad=True)
    lengths = torch.tensor(ball(48, 0), device=torch_device)
    grids = (lengths - radii[:, None, None, None]).to(getattr(torch, dtype))
    meshes: Any = mm.mesh(grids, **BELOW, spacing=2 / 47, origin=-1)
    assert not (meshes[0].normals.requires_grad or meshes[0].faces.requires_grad)
    small, large = (mesh.vertices.mul_(2).norm(dim=1).mean() for mesh in meshes)
    (small + 2 * large).backward()
    assert radii.grad.tolist() == pytest.approx([2, 4], rel=0.03)


def test_an_empty_mesh_has_a_gradient_of_zero(torch_device: str) -> None:
    grid = torch.ones(4, 4, 4, device=torch_device, requires_grad=True)
    mm.mesh(grid, **BELOW).vertices.sum().backward()
    assert grid.grad.count_nonzero() == 0


def test_what_has_no_gradient_says_so_unless_none_is_wanted() -> None:
    grid = torch.tensor(ball(), requires_grad=True)
    for options in ({**BELOW, "method": "dual"}, {**BELOW, "smooth": 3}, {"labels": "all"}):
        with pytest.raises(ValueError, match="detach"):
            mm.mesh(grid, **options)
    with pytest.raises(ValueError, match="detach"):
        mm.mesh((grid < 0).float().requires_grad_())  # A mask would be smoothed.
    with torch.no_grad():
        assert mm.mesh(grid, **BELOW, method="dual").closed


def test_a_volume_that_changed_meanwhile_is_noticed() -> None:
    grid = torch.tensor(ball(), requires_grad=True) * 1
    vertices = mm.mesh(grid, **BELOW).vertices
    grid += 1
    with pytest.raises(RuntimeError, match="inplace"):
        vertices.sum().backward()


def test_the_example_fits_its_box(tmp_path: Path) -> None:
    command = [sys.executable, str(ROOT / "examples/fit_shape.py"), str(tmp_path / "box.ply")]
    printed = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    errors = [float(number) for number in re.findall(r"are ([\d.]+) from", printed)]
    assert errors[0] > 0.1 and errors[-1] < 0.004
    with pytest.warns(mm.MeshWarning, match="faces are ignored"):
        corners = mm.read(tmp_path / "box.ply")
    assert isinstance(corners, mm.Particles)
    assert corners.points.max(axis=0) == pytest.approx([0.7, 0.5, 0.35], abs=0.015)
