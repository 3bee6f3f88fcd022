"""Zarr, HDF5 and Dask arrays, in this process and on a cluster of others."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import metamarch as mm
import numpy as np
import pytest
from libraries import assert_same_mesh, ripples

VALUES = ripples((90, 70, 61))


@pytest.fixture(params=["zarr", "h5py", "dask.array"])
def store(request: pytest.FixtureRequest, tmp_path: Path) -> Any:
    module = pytest.importorskip(request.param)

    def stored(values: np.ndarray, chunks: tuple[int, ...] = (32, 25, 32)) -> Any:
        if request.param == "zarr":
            return module.create_array(tmp_path / "a.zarr", data=values, chunks=chunks)
        if request.param == "h5py":
            file = module.File(tmp_path / "a.h5", "w")
            return file.create_dataset("group/a", data=values, chunks=chunks, compression="gzip")
        return module.from_array(values, chunks)

    return stored


@pytest.fixture(scope="module")
def cluster() -> Iterator[Any]:
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, processes=True, dashboard_address=None
    ) as local:
        yield local


def test_it_gives_the_mesh_of_one_pass(store: Any) -> None:
    array = store(VALUES)
    cases: list[dict[str, Any]] = [
        {"level": 0.1, "spacing": (1, 2, 0.5), "origin": 7},
        {"level": 0.1, "open": True, "inside": "below", "bounds": ([20, 0, 31], [70, 50, 99])},
        {"level": 0.9, "inside": "both", "smooth": 2},
    ]
    for options in cases:
        mesh, expected = mm.mesh(array, **options), mm.mesh(VALUES, **options)
        assert_same_mesh(mesh, expected)
        assert np.array_equal(mesh.vertices, expected.vertices)
    dual, expected = (mm.mesh(each, 0, method="dual") for each in (array, VALUES))
    assert dual.closed and dual.volume == pytest.approx(expected.volume, rel=1e-9)
    assert (dual.vertices.shape, dual.faces.shape) == (
        expected.vertices.shape,
        expected.faces.shape,
    )


@pytest.mark.parametrize("smooth", [0, None])
def test_labels_in_a_batch(store: Any, smooth: int | None) -> None:
    labels = np.round(np.stack([VALUES, -VALUES])[:, :50, :40, :40]).astype(">i2")
    found = mm.mesh_labels(store(labels, (1, 16, 16, 16)), smooth=smooth)
    for parts, expected in zip(found, mm.mesh_labels(labels, smooth=smooth), strict=True):
        assert list(parts) == list(expected) == [-2, -1, 1, 2]
        for label, part in parts.items():
            assert_same_mesh(part, expected[label])


def test_a_cluster_does_the_work(store: Any, cluster: Any) -> None:
    distributed = pytest.importorskip("distributed")
    with distributed.Client(cluster) as client:
        with distributed.get_task_stream() as stream:
            mesh = mm.mesh(store(VALUES), 0.1)
        assert os.getpid() not in client.run(os.getpid).values()
    tiles = [task for task in stream.data if "mesh_tile" in str(task["key"])]
    assert len(tiles) == 3 * 3 * 2 and len({task["worker"] for task in tiles}) == 2
    assert_same_mesh(mesh, mm.mesh(VALUES, 0.1))


class Plane:
    """A volume that is computed as it is read."""

    dtype = np.dtype(np.float32)
    chunks = (64, 64, 64)

    def __init__(self, *shape: int) -> None:
        self.shape = shape
        self.largest_read = 0

    def __getitem__(self, where: tuple[slice, slice, slice]) -> np.ndarray:
        x, y, z = np.ogrid[where]
        self.largest_read = max(self.largest_read, x.size * y.size * z.size)
        return np.broadcast_to(np.float32(x - 100.25), (x.size, y.size, z.size))


def test_only_a_tile_is_read_at_a_time() -> None:
    plane = Plane(6000, 200, 200)
    mesh = mm.mesh(plane, 0, open=True)
    assert plane.largest_read < np.prod(plane.shape) / 30
    assert mesh.area == 199 * 199 and np.all(mesh.vertices[:, 0] == 100.25)


def test_what_needs_the_whole_of_a_huge_array_is_refused_unread() -> None:
    plane = Plane(30_000, 30_000, 30_000)
    with pytest.raises(MemoryError, match="give a level, or labels with smooth=0"):
        mm.mesh(plane)
    with pytest.raises(MemoryError, match="limit"):
        mm.mesh(plane, 0)
    assert plane.largest_read == 0
    corner = mm.mesh(plane, 0, open=True, bounds=([90, 29_000, 0], [110, 29_010, 10]))
    assert corner.area == 100
