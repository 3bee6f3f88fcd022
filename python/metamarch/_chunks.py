"""Meshing a Zarr, HDF5 or Dask array a tile at a time. The library cuts and stitches the tiles."""

import dataclasses
import math
import os
import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from . import _core
from ._kinds import NUMPY, Array, Record, is_a
from ._mesh import Mesh, from_record

_ENOUGH_SAMPLES = 2**24  # In a tile: a task of some 0.1 s, with little overlap for its size.
_ENOUGH_TILES = 64  # To share among workers.


@dataclasses.dataclass(frozen=True)
class _Job:
    """All that a worker needs to cut the same tiles."""

    shape: tuple[int, ...]
    keywords: dict[str, Any]
    size: tuple[int, ...]

    def tiling(self) -> Any:
        return _core.Tiling.of(self.shape, self.keywords, self.size)

    def mesh_tile(self, tile: int, samples: Array, alone: bool = False) -> Record:
        return self.tiling().mesh(tile, NUMPY.volume(np.asanyarray(samples)), alone)

    def read_and_mesh_tile(self, tile: int, stored: Any, item: tuple[int, ...]) -> Record:
        return self.mesh_tile(tile, stored[item + self.tiling().slices(tile)])


@dataclasses.dataclass(frozen=True)
class _Hdf5Dataset:
    """Stands for a dataset in another process, since an open file cannot be sent there."""

    path: str
    name: str

    def __getitem__(self, where: Any) -> Array:
        import h5py

        # A writer's lock would keep us out, and the caller's file may well be open for writing.
        with h5py.File(self.path, "r", locking=False) as file:
            return file[self.name][where]


def mesh(
    array: Any, keywords: dict[str, Any], in_memory: Callable[[Array, dict[str, Any]], Any]
) -> Mesh | list[Mesh]:
    """`in_memory` meshes what cannot be done in tiles."""
    shape = tuple(array.shape)
    if len(shape) not in (3, 4):
        raise ValueError(f"a volume has 3 axes, or 4 with a batch in front, not the shape {shape}")
    if any(math.isnan(side) for side in shape):
        raise ValueError("the array's shape is unknown; call its compute_chunk_sizes() first")
    job = _Job(shape[-3:], keywords, _tile_size(array))

    def mesh_one(*item: int) -> Mesh:
        if (tiling := job.tiling()) is not None:
            return from_record(tiling.stitch(_mesh_tiles(array, item, job, tiling)), NUMPY)
        _core.require_memory(
            math.prod(job.shape) * array.dtype.itemsize,
            "reading the whole array",
            "to mesh it in chunks, on the CPU, give a level, or labels with smooth=0",
        )
        return in_memory(np.asanyarray(array[(*item, ...)]), keywords)

    return mesh_one() if len(shape) == 3 else [mesh_one(i) for i in range(shape[0])]


def _tile_size(array: Any) -> tuple[int, ...]:
    """Whole chunks, as near to a cube as they allow."""
    shape = array.shape[-3:]
    chunks = (array.chunks or (1, 1, 1))[-3:]
    size = [max(1, int(np.max(each))) for each in chunks]  # Dask lists every chunk's size.

    def counts() -> list[int]:
        return [math.ceil(whole / side) for whole, side in zip(shape, size, strict=True)]

    while math.prod(size) < _ENOUGH_SAMPLES and math.prod(counts()) > _ENOUGH_TILES:
        cut = [axis for axis, count in enumerate(counts()) if count > 1]
        size[min(cut, key=size.__getitem__)] *= 2
    return tuple(size)


def _mesh_tiles(array: Any, item: tuple[int, ...], job: _Job, tiling: Any) -> list[Record]:
    tiles = range(len(tiling))
    if is_a(array, "xarray", "DataArray") and array.chunks:
        array = array.data
    if is_a(array, "dask.array", "Array"):
        import dask

        # Each tile is cut from the same graph, so a chunk that several need is computed once.
        parts = (array[item + tiling.slices(tile)].rechunk(-1) for tile in tiles)
        samples = [part.to_delayed(optimize_graph=False).item() for part in parts]
        mesh_tile = dask.delayed(job.mesh_tile)
        return list(dask.compute(*map(mesh_tile, tiles, samples)))

    client = _dask_client()
    stored = _for_workers(array) if client else None
    if stored is None:
        return [job.mesh_tile(tile, array[item + tiling.slices(tile)], True) for tile in tiles]
    import dask

    shared = dask.delayed(stored, name=f"metamarch-array-{os.urandom(8).hex()}", traverse=False)
    read_and_mesh = dask.delayed(job.read_and_mesh_tile)
    return list(dask.compute(*(read_and_mesh(t, shared, item) for t in tiles), scheduler=client))


def _dask_client() -> Any:
    distributed = sys.modules.get("distributed")
    try:
        return distributed and distributed.default_client()
    except ValueError:
        return None


def _for_workers(array: Any) -> Any:
    """What a worker can read the array through, or None if only this process can."""
    if not is_a(array, "h5py", "Dataset"):
        return array
    if array.file.driver != "sec2" or array.name is None:  # It is in memory, or has no name.
        return None
    array.file.flush()
    return _Hdf5Dataset(os.path.abspath(array.file.filename), array.name)
