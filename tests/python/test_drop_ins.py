"""metamarch.compat, against the packages that it stands in for."""

from typing import Any

import numpy as np
import pytest
from libraries import ball, host, ripples
from metamarch.compat import mcubes, skimage, torchmcubes

MARGIN = 1 / 256 + 1e-4
EGG = np.ascontiguousarray(ball(44)[2:, 4:, :-1] + 0.1 * ripples((42, 40, 43)))


def enclosed(vertices: np.ndarray, faces: np.ndarray) -> float:
    """The volume that the triangles make with zero, whose sign tells their winding."""
    return float(np.linalg.det(vertices[faces.astype(int)].astype(float)).sum() / 6)


def match(ours: np.ndarray, theirs: np.ndarray, within: float) -> np.ndarray:
    """For each of our vertices, the nearest of theirs. Each set must be near the other."""
    tree = pytest.importorskip("scipy.spatial").cKDTree
    gaps, nearest = tree(theirs).query(ours)
    assert len(ours) == len(theirs) and max(gaps.max(), tree(ours).query(theirs)[0].max()) < within
    return nearest


def outcome(function: Any, *arguments: Any, **options: Any) -> Any:
    try:
        return [(each.shape, each.dtype) for each in function(*arguments, **options)]
    except Exception as error:
        return type(error), str(error)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"level": 0},
        {"level": 0.1, "spacing": (0.5, 1, 2), "gradient_direction": "ascent"},
        {"level": 0, "step_size": 2, "method": "lorensen"},
        {"level": 0, "spacing": (2, 1, 1), "allow_degenerate": False},
        {"level": 0, "mask": ripples(EGG.shape) > 0},
        {"level": 0, "mask": ripples(EGG.shape) > 0, "step_size": 2},
    ],
    ids=lambda options: "-".join(options),
)
def test_skimage_gives_the_same_surface(options: dict[str, Any]) -> None:
    real = pytest.importorskip("skimage.measure").marching_cubes
    assert outcome(skimage.marching_cubes, EGG, **options) == outcome(real, EGG, **options)
    ours, theirs = skimage.marching_cubes(EGG, **options), real(EGG, **options)
    nearest = match(ours[0], theirs[0], 2 * MARGIN)
    assert enclosed(*ours[:2]) == pytest.approx(enclosed(*theirs[:2]), rel=2e-3)
    assert np.median(np.sum(ours[2] * theirs[2][nearest], axis=1)) > 0.99
    if "mask" not in options:
        assert np.quantile(np.abs(ours[3] - theirs[3][nearest]), 0.99) < 1e-6


def test_skimage_has_the_same_errors_and_ties() -> None:
    real = pytest.importorskip("skimage.measure").marching_cubes
    pair = np.zeros((4, 4, 4), np.uint8)
    pair[1, 1, 1] = pair[2, 2, 1] = 1
    cases: list[tuple[Any, dict[str, Any]]] = [
        *((pair, {"level": level}) for level in (-1, 0, 0.5, 1, 2, np.inf, np.nan)),
        *((volume, {}) for volume in (EGG[0], EGG[:1], EGG.tolist(), 0 * EGG, pair > 0)),
        (EGG, {"method": "best"}),
        (EGG, {"spacing": (1, 1)}),
        (EGG, {"step_size": 0}),
        (EGG, {"step_size": 99}),
        (EGG, {"mask": pair > 0}),
        (EGG, {"mask": EGG > 99}),
        (EGG, {"gradient_direction": "up"}),
    ]
    for volume, options in cases:
        expected = outcome(real, volume, **options)
        assert outcome(skimage.marching_cubes, volume, **options) == expected, options


def test_mcubes_gives_the_same_surface_and_errors() -> None:
    real = pytest.importorskip("mcubes").marching_cubes
    noise = np.random.default_rng(0).normal(size=(12, 9, 15))
    for volume in (EGG, noise):
        ours, theirs = mcubes.marching_cubes(volume, 0.1), real(volume, 0.1)
        match(ours[0], theirs[0], MARGIN)
    assert enclosed(*mcubes.marching_cubes(EGG, 0)) == pytest.approx(enclosed(*real(EGG, 0)), 1e-3)
    for volume in (
        EGG,
        EGG > 0,
        np.round(9 * EGG),
        EGG[:1],
        EGG + 9,
        EGG[0],
        EGG.tolist(),
        1j * EGG,
    ):
        assert outcome(mcubes.marching_cubes, volume, 0) == outcome(real, volume, 0)


def test_torchmcubes_has_x_last_and_faces_the_higher_values(torch_device: str) -> None:
    """torchmcubes is not on PyPI, so these are its conventions, by way of scikit-image."""
    torch = pytest.importorskip("torch")
    expected = pytest.importorskip("skimage.measure").marching_cubes(EGG, 0)[0][:, ::-1]
    grid = torch.tensor(EGG, device=torch_device, requires_grad=True)
    vertices, faces = torchmcubes.marching_cubes(grid, 0.0)
    assert (vertices.dtype, faces.dtype) == (torch.float32, torch.int32)
    assert vertices.device == faces.device == grid.device and not vertices.requires_grad
    match(host(vertices), expected, MARGIN)
    assert enclosed(host(vertices), host(faces)) > 0
    assert len(torchmcubes.marching_cubes((grid > 0).float(), 1)[0]) == len(vertices)
    assert len(torchmcubes.marching_cubes((grid > 0).float(), 0)[0]) == 0
    with pytest.raises(RuntimeError, match="3-dimension"):
        torchmcubes.marching_cubes(grid[0], 0)
