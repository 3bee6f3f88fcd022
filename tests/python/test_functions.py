"""mesh_function."""

import math
from typing import Any

import metamarch as mm
import numpy as np
import pytest
from libraries import BELOW, Library, assert_same_mesh, host


def sphere(p: Any) -> Any:
    return (p * p).sum(1) ** 0.5 - 0.8


def torus_and_speck(p: np.ndarray) -> np.ndarray:
    torus = np.hypot(np.hypot(p[:, 0] - 0.3, p[:, 1]) - 0.6, p[:, 2]) - 0.2
    return np.minimum(torus, np.linalg.norm(p - [-0.8, 0.8, 0.6], axis=1) - 0.02)


def dense_mesh(function: Any, samples: int, **options: Any) -> mm.Mesh:
    points = np.stack(np.meshgrid(*[np.linspace(-1, 1, samples)] * 3, indexing="ij"), axis=-1)
    values = function(points.reshape(-1, 3)).reshape(points.shape[:3])
    return mm.mesh(values, **{**BELOW, **options}, spacing=2 / (samples - 1), origin=-1)


@pytest.mark.parametrize(
    "options", [{}, {"open": True}, {"level": 0.05, "inside": "above"}, {"smooth": 4}], ids=str
)
def test_it_gives_the_mesh_of_the_dense_grid(options: dict[str, Any]) -> None:
    mesh = mm.mesh_function(torus_and_speck, ([-1] * 3, [1] * 3), samples=101, **options)
    assert_same_mesh(mesh, dense_mesh(torus_and_speck, 101, **options))


def test_a_sphere_at_1024_takes_under_3_percent_of_the_samples() -> None:
    batches = []

    def counted(points: np.ndarray) -> np.ndarray:
        batches.append(len(points))
        assert np.abs(points).max() <= 1
        return sphere(points)

    mesh = mm.mesh_function(counted, (-1, 1), 1024, batch=100_000)
    assert sum(batches) < 0.03 * 1024**3 and max(batches) <= 100_000
    assert mesh.closed and len(mesh.faces) == 2 * len(mesh.vertices) - 4
    assert np.abs(sphere(mesh.vertices)).max() < 1e-5


def test_a_steep_function_warns_until_its_slope_is_given() -> None:
    def steep(points: np.ndarray) -> np.ndarray:
        return 30 * torus_and_speck(points)

    with pytest.warns(mm.MeshWarning, match="slope of 30"):
        mm.mesh_function(steep, (-1, 1), 90)
    for slope in (30, math.inf):
        assert_same_mesh(mm.mesh_function(steep, (-1, 1), 90, slope=slope), dense_mesh(steep, 90))


def test_points_and_mesh_are_of_the_kind_of_the_bounds(library: Library) -> None:
    low, high = (library.array(np.full(3, end, np.float32)) for end in (-1, 1))

    def checked(points: Any) -> Any:
        assert (type(points), points.device, points.dtype) == (type(low), low.device, low.dtype)
        return sphere(points)

    mesh = mm.mesh_function(checked, (low, high), 32)
    assert (type(mesh.vertices), mesh.vertices.device) == (type(low), low.device)
    assert np.abs(sphere(host(mesh.vertices))).max() < 2e-3


def test_a_network_gets_points_like_its_parameters(torch_device: str) -> None:
    torch = pytest.importorskip("torch")
    plane = torch.nn.Linear(3, 1, device=torch_device)
    plane.weight.data[:], plane.bias.data[:] = torch.tensor([0.6, 0, 0.8]), -0.1
    mesh = mm.mesh_function(plane, (-1, 1), 50, open=True)
    assert len(mesh.vertices) > 2500 and plane(mesh.vertices).abs().max() < 2e-4


def test_mistakes_and_the_functions_own_errors_reach_the_caller() -> None:
    with pytest.raises(ZeroDivisionError):
        mm.mesh_function(lambda points: 1 // 0, (-1, 1))
    with pytest.raises(ValueError, match=r"result must have the shape \(8,\)"):
        mm.mesh_function(lambda points: points, (-1, 1))
    with pytest.raises(TypeError, match="real numbers"):
        mm.mesh_function(lambda points: sphere(points) < 0, (-1, 1))
    with pytest.raises(ValueError, match="max must exceed min"):
        mm.mesh_function(sphere, (1, -1))
    with pytest.raises(ValueError, match="slope"):
        mm.mesh_function(sphere, (-1, 1), slope=0)
    with pytest.raises(MemoryError, match="limit"):
        mm.mesh_function(sphere, (-1, 1), 30_000)
