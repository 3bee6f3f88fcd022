"""A drop-in for `skimage.measure.marching_cubes`."""

from collections.abc import Sequence

import numpy as np

from .. import _core
from .._kinds import NUMPY, Array

__all__ = ["marching_cubes"]


def marching_cubes(
    volume: Array,
    level: float | None = None,
    *,
    spacing: Sequence[float] = (1.0, 1.0, 1.0),
    gradient_direction: str = "descent",
    step_size: int = 1,
    allow_degenerate: bool = True,
    method: str = "lewiner",
    mask: Array | None = None,
) -> tuple[Array, Array, Array, Array]:
    """Returns (vertices, faces, normals, values), as scikit-image does.

    Both methods give the same mesh, with no vertex inside a cell and no degenerate triangle.
    Normals are interpolated from central differences. `metamarch.compat` has the other differences.
    """
    if method not in ("lewiner", "lorensen"):
        raise ValueError("method should be either 'lewiner' or 'lorensen'")
    if not isinstance(volume, np.ndarray) or volume.ndim != 3:
        raise ValueError("Input volume should be a 3D numpy array.")
    if min(volume.shape) < 2:
        raise ValueError("Input array must be at least 2x2x2.")
    if len(spacing) != 3:
        raise ValueError("`spacing` must consist of three floats.")
    if (step := int(step_size)) < 1:
        raise ValueError("step_size must be at least one.")
    if mask is not None and mask.shape != volume.shape:
        raise ValueError("volume and mask must have the same shape.")
    if gradient_direction not in ("descent", "ascent"):
        raise ValueError(
            f"Incorrect input {gradient_direction} in `gradient_direction`, see docstring."
        )
    volume = np.require(volume, np.float32, "AE")
    level = float(0.5 * (volume.min() + volume.max()) if level is None else level)
    every = (slice(None, None, step),) * 3
    samples = volume[every]

    found = None
    if min(samples.shape) > 1 and np.isfinite(level):
        keywords = {"level": level, "inside": "below", "open": True}
        found = _core.mesh(NUMPY.volume(samples), keywords, NUMPY, 0, True)
        if mask is not None:
            _keep_masked(found, mask[every])
    if found is None or len(found["faces"]) == 0:
        # A surface shows that the level is in range, which saves two passes over the volume.
        if level < volume.min() or level > volume.max():
            raise ValueError("Surface level must be within volume data range.")
        raise RuntimeError("No surface found at the given iso value.")

    vertices, faces, normals = found["vertices"], found["faces"], found["normals"]
    if "origin" in found:
        vertices += np.float32(found["origin"])
    if step > 1:
        vertices *= step
    if not np.array_equal(spacing, (1, 1, 1)):
        vertices = vertices * np.asarray(spacing)
    if not allow_degenerate:  # There are none, but taking them out changes scikit-image's types.
        vertices, faces = vertices.astype(np.float32), faces.astype(np.int64)
    return (
        vertices,
        faces if gradient_direction == "descent" else faces[:, ::-1],
        np.negative(normals, out=normals),
        _core.cell_ranges(samples, found["edges"]),
    )


def _keep_masked(found: dict[str, Array], mask: Array) -> None:
    """A cell is meshed if the mask holds at its last corner."""
    cells = found["edges"][:, :3][found["faces"]].min(axis=1)
    faces = found["faces"][mask[tuple(cells.T + 1)].astype(bool)]
    used, renumbered = np.unique(faces, return_inverse=True)
    found["faces"] = renumbered.reshape(-1, 3).astype(np.int32)
    for channel in ("vertices", "normals", "edges"):
        found[channel] = found[channel][used]
