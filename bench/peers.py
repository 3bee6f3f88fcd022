#!/usr/bin/env python3
"""Times the CPU back end against VTK's Flying Edges, NumPy, Blender, zmesh and splashsurf.

    python3 -m venv build/peers && build/peers/bin/pip install -r bench/requirements.txt
    build/peers/bin/python bench/peers.py --threads 2

Each peer is timed just before and just after metamarch, and the faster of the two counts. Both
get the same threads: one, in the case of zmesh.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pysplashsurf
import zmesh
from numpy.typing import NDArray
from scipy.spatial import KDTree
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonCore import vtkSMPTools, vtkVersion
from vtkmodules.vtkCommonDataModel import vtkImageData
from vtkmodules.vtkFiltersCore import vtkFlyingEdges3D

ROOT = Path(__file__).resolve().parent.parent
RUNS = 5


@dataclass
class Timing:
    name: str
    ms: float
    vertices: int


Peer = Callable[[], Timing]


def timed(name: str, mesh: Callable[[], int]) -> Timing:
    vertices = mesh()
    times = []
    for _ in range(RUNS):
        start = time.perf_counter()
        mesh()
        times.append(1000 * (time.perf_counter() - start))
    return Timing(name, statistics.median(times), vertices)


def flying_edges(grid: NDArray[np.float32], level: float) -> int:
    image = vtkImageData()
    image.SetDimensions(*grid.shape[::-1])
    image.GetPointData().SetScalars(numpy_to_vtk(grid.ravel()))
    mesher = vtkFlyingEdges3D()
    mesher.SetInputData(image)
    mesher.SetValue(0, level)
    mesher.ComputeNormalsOn()
    mesher.ComputeScalarsOff()
    mesher.Update()
    return int(mesher.GetOutput().GetNumberOfPoints())


def volume_peer(case: str, samples: int) -> Peer:
    axis = np.linspace(-1, 1, samples)
    x, y, z = axis[None, None, :], axis[None, :, None], axis[:, None, None]
    if case == "cayley":
        values, level = 16 * x * y * z + 4 * (x + y + z) - 1, 0.0
    else:
        x, y, z = 4 * np.pi * x, 4 * np.pi * y, 4 * np.pi * z
        values, level = np.sin(x) * np.cos(y) + np.sin(y) * np.cos(z) + np.sin(z) * np.cos(x), 0.1
    grid = values.astype(np.float32)
    name = f"VTK {vtkVersion.GetVTKVersion()} Flying Edges"
    return lambda: timed(name, lambda: flying_edges(grid, level))


def dense_classic_peer(samples: int) -> Peer:
    scene = json.loads((ROOT / "assets/scenes/classic.json").read_text())
    low, high = scene["bounds"]["min"][0], scene["bounds"]["max"][0]
    axis = np.linspace(low, high, samples, dtype=np.float32)

    def mesh() -> int:
        field = np.zeros((samples,) * 3, np.float32)
        term = np.empty_like(field)
        for ball in scene["elements"]:
            motion = ball["motion"]
            centre = ball["position"] + np.multiply(motion["amplitude"], np.sin(motion["phase"]))
            dx, dy, dz = ((axis - np.float32(at)) ** 2 for at in centre)
            np.add(dx[None, None, :] + dy[None, :, None], dz[:, None, None], out=term)
            np.divide(np.float32(ball.get("strength", 1) * ball["radius"] ** 2), term, out=term)
            field += term
        return flying_edges(field, scene["threshold"])

    return lambda: timed("NumPy and Flying Edges", mesh)


def blender_peer(samples: int, threads: int) -> Peer:
    command = ["blender", "--background", "--factory-startup", "--threads", str(threads)]
    command += ["--python", str(ROOT / "bench/blender_balls.py"), "--"]
    command += [str(ROOT / "tests/data/scenes/balls64.json"), str(samples)]

    def run() -> Timing:
        # The distribution's Blender looks for its Python on the PATH.
        environment = {**os.environ, "PATH": os.defpath + os.pathsep + os.environ["PATH"]}
        text = subprocess.check_output(command, text=True, env=environment)
        return Timing(**json.loads(text.split("RESULT")[1].splitlines()[0]))

    return run


def zmesh_peer(samples: int) -> Peer:
    # The legacy generator is the mt19937 with which the case makes its points.
    words = np.random.RandomState(1).randint(0, 2**32, (2000, 3), dtype=np.uint32)
    tree = KDTree(words * 2.0**-32 * samples)
    labels = np.empty((samples,) * 3, np.uint16)
    y, x = np.indices((samples, samples)).reshape(2, -1)
    for z in range(samples):
        nearest = tree.query(np.column_stack([x, y, np.full_like(x, z)]), workers=-1)[1]
        labels[z] = nearest.reshape(samples, samples) + 1

    def run() -> Timing:
        start = time.perf_counter()
        mesher = zmesh.Mesher((1, 1, 1))
        mesher.mesh(labels, close=True)
        vertices = sum(len(mesher.get(label, normals=False).vertices) for label in mesher.ids())
        return Timing(f"zmesh {version('zmesh')}", 1000 * (time.perf_counter() - start), vertices)

    return run


def splashsurf_peer(k: int) -> Peer:
    random = np.random.default_rng(1)
    x, y, z = np.indices((2 * k, 8 * k // 5, k)).reshape(3, -1)
    below = y < k * (0.7 + 0.35 * np.sin(5 * x / k) * np.cos(4 * z / k))
    lattice = np.column_stack([x, y, z])[below | (random.integers(500, size=x.size) == 0)]
    points = random.permutation(lattice + random.uniform(-0.25, 0.25, lattice.shape))

    def run() -> Timing:
        start = time.perf_counter()
        result, _ = pysplashsurf.reconstruction_pipeline(
            points.astype(np.float32),
            particle_radius=0.5,
            smoothing_length=2,
            cube_size=0.75,
            mesh_smoothing_iters=25,
            mesh_cleanup=True,
            compute_normals=True,
        )
        name = f"splashsurf {version('pysplashsurf')}, smoothed"
        return Timing(name, 1000 * (time.perf_counter() - start), result.nvertices)

    return run


def compare(program: Path, threads: int, case: str, samples: int | None, peer: Peer) -> None:
    """A case with no samples has a cell of its own, and its peer makes another mesh."""
    command = [str(program), "bench", "--case", case]
    command += ["--samples", str(samples)] if samples else []
    command += ["--backend", "cpu", "--threads", str(threads), "--json"]
    before = peer()
    ours = json.loads(subprocess.check_output(command))["results"][0]
    theirs = min(before, peer(), key=lambda timing: timing.ms)
    if samples and abs(ours["vertices"] / theirs.vertices - 1) > 0.002:
        raise SystemExit(f"{case}: {ours['vertices']} vertices against {theirs.vertices}")
    print(
        f"| {case} {ours['samples']} | {ours['median_ms']:.1f} | {theirs.name} "
        f"| {theirs.ms:.0f} | {theirs.ms / ours['median_ms']:.1f} |",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--program", type=Path, default=ROOT / "build/metamarch")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    arguments = parser.parse_args()
    program, threads = arguments.program, arguments.threads

    os.environ["RAYON_NUM_THREADS"] = str(threads)  # For splashsurf.
    # The PyPI build of VTK runs on one thread unless told otherwise.
    vtkSMPTools.SetBackend("STDThread")
    vtkSMPTools.Initialize(threads)
    if vtkSMPTools.GetEstimatedNumberOfThreads() != threads:
        raise SystemExit(f"VTK will not run on {threads} threads here")

    print(f"{threads} threads\n\n| Case | metamarch, ms | Peer | Peer, ms | Ratio |")
    print("|---|---:|---|---:|---:|")
    for case in ("cayley", "gyroid"):
        compare(program, threads, case, 512, volume_peer(case, 512))
    compare(program, threads, "classic", 256, dense_classic_peer(256))
    compare(program, 1, "cells2000", 512, zmesh_peer(512))
    compare(program, threads, "waves1m", None, splashsurf_peer(90))
    if shutil.which("blender"):
        compare(program, threads, "balls64", 256, blender_peer(256, threads))
    else:
        print("\nBlender is not installed, so balls64 was left out.")


if __name__ == "__main__":
    main()
