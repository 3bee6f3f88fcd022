"""Streams, threads, signals, and memory over many calls."""

import gc
import itertools
import multiprocessing
import os
import resource
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import metamarch as mm
import numpy as np
import pytest
from libraries import BELOW, Library, assert_same_mesh, ball, ripples

BUSY_CYCLES = 200_000_000  # About 0.1 s: a mesher on any other stream would read the old values.


def test_it_follows_the_work_on_a_side_stream_of_pytorch() -> None:
    torch = Library("torch", "cuda").load()
    source = torch.tensor(ball(), device="cuda")
    expected = mm.mesh(source.requires_grad_(), **BELOW)
    expected.vertices.square().sum().backward()
    for options in ({}, BELOW):
        late = torch.ones_like(source)
        torch.cuda.synchronize()
        with torch.cuda.stream(torch.cuda.Stream()):
            torch.cuda._sleep(BUSY_CYCLES)
            late.copy_(source.detach()).requires_grad_()
            mesh = mm.mesh(late, **options)
            torch.cuda._sleep(BUSY_CYCLES)
            mesh.vertices.square().sum().backward()
            assert_same_mesh(mesh, expected)
            torch.testing.assert_close(late.grad, source.grad, rtol=1e-4, atol=1e-2)


def test_it_follows_the_work_on_a_side_stream_of_cupy() -> None:
    cupy = Library("cupy", "cuda").load()
    body = f"for (long long t = clock64(); clock64() - t < {BUSY_CYCLES};);"
    spin = cupy.RawKernel(f'extern "C" __global__ void spin() {{ {body} }}', "spin")
    source = cupy.array(ball())
    mm.mesh(source, **BELOW)
    late = cupy.ones_like(source)
    cupy.cuda.Device().synchronize()
    with cupy.cuda.Stream(non_blocking=True):
        spin((1,), (1,), ())
        late[...] = source
        assert_same_mesh(mm.mesh(late, **BELOW), mm.mesh(ball(), **BELOW))


def test_it_waits_for_an_array_that_jax_is_still_computing() -> None:
    library = Library("jax", "cuda")
    jax = library.load()

    @jax.jit
    def slowly(values: Any, matrix: Any) -> Any:
        matrix = jax.lax.fori_loop(0, 50, lambda _, m: jax.numpy.tanh(m @ m), matrix)
        return values + jax.numpy.minimum(abs(matrix[0, 0]), 0)

    for radius in (0.4, 0.7):
        late = slowly(library.array(ball(radius=radius)), jax.numpy.ones((4096, 4096)))
        assert_same_mesh(mm.mesh(late, **BELOW), mm.mesh(ball(radius=radius), **BELOW))


def test_threads_mesh_at_once(library: Library) -> None:
    volumes = [ball(radius=0.2 + 0.02 * i) for i in range(24)]
    arrays = [library.array(volume) for volume in volumes]
    with ThreadPoolExecutor(6) as pool:
        meshes = list(pool.map(lambda array: mm.mesh(array, **BELOW), arrays))
    for mesh, volume in zip(meshes, volumes, strict=True):
        assert_same_mesh(mesh, mm.mesh(volume, **BELOW))


def count_faces(radius: float) -> int:
    return len(mm.mesh(ball(radius=radius), **BELOW).faces)


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_worker_can_mesh_after_its_parent_has() -> None:
    expected = count_faces(0.7)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(count_faces, (0.7,)).get(timeout=120) == expected


def smoothing() -> Callable[[], Any]:
    volume = ripples((250, 250, 250))
    return lambda: mm.mesh(volume, 0, smooth=1000, backend="cpu", threads=1)


def simplifying() -> Callable[[], Any]:
    mesh = mm.mesh(ripples((250, 250, 250)), 0)
    return lambda: mesh.simplify(0.01)


def evaluating() -> Callable[[], Any]:
    return lambda: mm.mesh_function(lambda p: np.linalg.norm(p, axis=1) - 0.8, (-1, 1), 2048)


@pytest.mark.parametrize("prepare", [smoothing, simplifying, evaluating])
def test_ctrl_c_from_another_thread_stops_a_long_call(prepare: Any) -> None:
    """That thread needs the GIL. Signals that wait for the end of the call are heard only once, so
    the handler lets three pass."""
    call = prepare()
    heard = itertools.count()
    over = threading.Event()

    def handle(*_: Any) -> None:
        if next(heard) == 3:
            raise KeyboardInterrupt

    def press() -> None:
        while not over.wait(0.04):
            os.kill(os.getpid(), signal.SIGINT)

    previous = signal.signal(signal.SIGINT, handle)
    (presser := threading.Thread(target=press)).start()
    try:
        with pytest.raises(KeyboardInterrupt):
            call()
    finally:
        over.set()
        presser.join()
        signal.signal(signal.SIGINT, previous)
    assert mm.mesh(ball(), **BELOW).closed


def resident_bytes() -> int:
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize()


def test_ten_thousand_calls_leak_nothing(library: Library) -> None:
    arrays = [library.array(ball(16, radius)) for radius in (0.5, 0.7)]
    if library.name == "torch":
        arrays[0].requires_grad_()

    def use(calls: int) -> list[int]:
        for i in range(calls):
            vertices = mm.mesh(arrays[i % 2], **BELOW).vertices
            if getattr(vertices, "requires_grad", False):
                vertices.sum().backward()
        del vertices
        gc.collect()
        free = 0
        if library.device == "cuda":
            free = pytest.importorskip("torch").cuda.mem_get_info()[0]
        return [resident_bytes(), -free, sys.getallocatedblocks(), sys.getrefcount(arrays[0])]

    use(10)
    before = use(500)
    host_bytes, gpu_bytes, objects, references = np.subtract(use(10_000), before)
    # On a GPU, JAX alone grows by some 200 bytes for each array that it is handed.
    assert host_bytes < (2**24 if str(library) == "jax-cuda" else 2**20)
    assert gpu_bytes <= 0 and objects < 1000 and references == 0
