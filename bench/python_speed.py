#!/usr/bin/env python3
"""Times the Python package: against scikit-image on two threads, and against diso on a GPU.

Install the package and scikit-image, and for the GPU's rows PyTorch and diso. Each time is the
median of whole calls, from an array in C order to new arrays.
"""

import statistics
import time
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from typing import Any, Literal

import metamarch as mm
import numpy as np
from metamarch.compat import skimage as drop_in
from skimage.measure import marching_cubes


def cayley(samples: int) -> np.ndarray:
    x, y, z = np.meshgrid(
        *[np.linspace(-1, 1, samples, dtype="f4")] * 3, indexing="ij", sparse=True
    )
    return 16 * x * y * z + 4 * (x + y + z) - 1


def milliseconds(call: Callable[[], Any], runs: int) -> float:
    times = []
    for _ in range(runs + 2):
        start = time.perf_counter()
        call()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times[2:])


def on_cpu() -> None:
    volume = cayley(256)
    peer = milliseconds(lambda: marching_cubes(volume, 0), 5)
    print(f"{mm.backends()['cpu'][1]}\n  cayley 256, scikit-image: {peer:.0f} ms")
    for name, call in {
        "mesh, two threads": lambda: mm.mesh(volume, 0, open=True, threads=2),
        "the drop-in, every core": lambda: drop_in.marching_cubes(volume, 0),
    }.items():
        own = milliseconds(call, 31)
        print(f"  cayley 256, {name}: {own:.1f} ms, {peer / own:.0f} times as fast")

    points = []

    def sphere(p: np.ndarray) -> np.ndarray:
        points.append(len(p))
        return np.sqrt(np.einsum("ij,ij->i", p, p)) - 0.8

    start = time.perf_counter()
    mm.mesh_function(sphere, (-1, 1), 1024, threads=2)
    seconds, share = time.perf_counter() - start, sum(points) / 1024**3
    print(f"  a sphere as a function at 1024: {seconds:.1f} s, {share:.2%} of the samples")


def on_gpu() -> None:
    import torch

    def forward_and_backward(volume: torch.Tensor) -> None:
        volume.grad = None
        mm.mesh(volume, 0, open=True).vertices.sum().backward()
        torch.cuda.synchronize()

    print(mm.backends()["cuda"][1])
    large, small = (torch.from_numpy(cayley(samples)).cuda() for samples in (512, 64))
    trained = large.clone().requires_grad_()
    for name, call in {
        "cayley 512": lambda: mm.mesh(large, 0, open=True),
        "cayley 512, closed": lambda: mm.mesh(large, 0),
        "cayley 512, forward and backward": lambda: forward_and_backward(trained),
        "cayley 64": lambda: mm.mesh(small, 0, open=True),
    }.items():
        print(f"  {name}: {milliseconds(call, 500):.3f} ms")


def against_diso() -> None:
    import diso
    import torch

    volume = torch.from_numpy(cayley(512)).cuda()

    def timed(mesh: Callable[[], torch.Tensor]) -> tuple[float, int]:
        return milliseconds(lambda: (mesh(), torch.cuda.synchronize()), 31), len(mesh())

    def compare(method: Literal["cubes", "dual"], peer: Callable[..., Any]) -> None:
        # Both close the surface round what is below the level.
        own, vertices = timed(lambda: mm.mesh(volume, 0, inside="below", method=method).vertices)
        theirs, their_vertices = timed(lambda: peer(volume)[0])
        print(
            f"  cayley 512, closed, {method}: {own:.3f} ms for {vertices} vertices; "
            f"diso {theirs:.2f} ms for {their_vertices}"
        )

    compare("cubes", diso.DiffMC())
    compare("dual", partial(diso.DiffDMC(), return_quads=True))


if __name__ == "__main__":
    if mm.backends()["cuda"][0]:
        on_gpu()
        if find_spec("diso"):
            against_diso()
    on_cpu()
