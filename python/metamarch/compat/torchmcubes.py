"""A drop-in for `torchmcubes.marching_cubes`, which needs no compiler and no particular PyTorch."""

import numpy as np

from .._kinds import Array
from .._meshing import mesh

__all__ = ["marching_cubes"]


def marching_cubes(vol: Array, thresh: float) -> tuple[Array, Array]:
    """Returns (vertices, faces) as float32 and int32 on the tensor's device, as torchmcubes does.

    A vertex's x is along the tensor's last axis, and there are no gradients. It also takes tensors
    that are not contiguous, or not float32. `metamarch.compat` has the other differences.
    """
    import torch

    if vol.dim() != 3:
        raise RuntimeError("vol must be 3-dimension")
    if min(vol.shape) < 2:
        return vol.new_empty((0, 3), dtype=torch.float32), vol.new_empty((0, 3), dtype=torch.int32)
    # A sample that equals the threshold counts as above it.
    level = float(np.nextafter(np.float32(float(thresh)), np.float32(-np.inf)))
    found = mesh(vol.detach().permute(2, 1, 0), level, inside="below", open=True, normals=False)
    return found.vertices.float(), found.faces
