"""A drop-in for `mcubes.marching_cubes`, of PyMCubes."""

import numpy as np

from .._kinds import Array
from .._meshing import mesh

__all__ = ["marching_cubes"]


def marching_cubes(volume: Array, isovalue: float) -> tuple[Array, Array]:
    """Returns (vertices, triangles) as float64 and uint64, as PyMCubes does.

    It takes float16 too. `metamarch.compat` has the other differences.
    """
    if not isinstance(volume, np.ndarray):
        raise TypeError(
            "Argument 'volume' has incorrect type "
            f"(expected numpy.ndarray, got {type(volume).__name__})"
        )
    if volume.ndim != 3:
        raise RuntimeError("Only three-dimensional arrays are supported.")
    if volume.dtype.kind not in "biuf":
        raise RuntimeError("data type not supported")
    if min(volume.shape) < 2 or not np.isfinite(isovalue):
        return np.empty((0, 3), np.float64), np.empty((0, 3), np.uint64)
    level = float(np.float32(isovalue))
    found = mesh(np.asarray(volume), level, inside="below", open=True, normals=False)
    # Its triangles face the lower values.
    return found.vertices.astype(np.float64), found.faces[:, ::-1].astype(np.uint64, order="C")
