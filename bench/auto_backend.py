#!/usr/bin/env python3
"""Times whole exports with each --backend, to show how well `auto` chooses. Needs NumPy and a GPU.

    bench/auto_backend.py [PROGRAM [EXPORT OPTION...]]

The inputs take 1 GB in the temporary folder.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

RUNS = 5
BACKENDS = ("cpu", "cuda", "auto")
CASES = (
    "classic",
    "classic --frames 0:99",
    "classic --frames 0:99 --samples 384",
    "swarm --samples 1024",
    "crowd.json",
    "scan.npy",
    "particles1m.npy",
    "particles1m.npy --samples 1024",
    "particles10m.npy",
)


def write_inputs(folder: Path) -> None:
    random = np.random.default_rng(1)
    x, y, z = (axis.astype("f4") for axis in np.ogrid[-1:1:512j, -1:1:512j, -1:1:512j])
    radius = np.sqrt(x * x + 1.3 * y * y + z * z)
    skull = 1500 * np.exp(-(((radius - 0.8) / 0.04) ** 2))
    noise = 40 * random.standard_normal(skull.shape, "f4")
    np.save(folder / "scan.npy", (skull + noise).astype("i2"))

    for name, side in (("particles1m", 100), ("particles10m", 216)):
        lattice = np.indices((side,) * 3, "f4").reshape(3, -1).T
        jittered = lattice + random.uniform(-0.25, 0.25, lattice.shape).astype("f4")
        np.save(folder / f"{name}.npy", random.permutation(jittered))

    places = random.uniform(-1, 1, (20000, 3)).round(3).tolist()
    balls = [{"position": place, "radius": 0.01} for place in places]
    scene = {"version": 1, "falloff": "inverse-square", "threshold": 1.5, "elements": balls}
    (folder / "crowd.json").write_text(json.dumps(scene))


def export(command: list[str], folder: Path) -> tuple[float, str]:
    """The milliseconds that the process took, and the back end that it used."""
    start = time.perf_counter()
    done = subprocess.run(command, cwd=folder, capture_output=True, check=True)
    elapsed = 1000 * (time.perf_counter() - start)
    for mesh in folder.glob("*.ply"):
        mesh.unlink()
    return elapsed, json.loads(done.stdout)["backend"]


def main() -> None:
    program = str(Path(sys.argv[1] if len(sys.argv) > 1 else "build/metamarch").resolve())
    print("| Export | `cpu` | `cuda` | `auto` | It took |\n|---|---:|---:|---:|---|")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_inputs(folder)
        for case in CASES:
            command = [program, "export", *case.split(), "-o", "out.ply", "--json", *sys.argv[2:]]
            runs = [
                [export([*command, "--backend", backend], folder) for backend in BACKENDS]
                for _ in range(RUNS)
            ]
            times = [statistics.median(run[i][0] for run in runs) for i in range(len(BACKENDS))]
            cells = " | ".join(f"{ms:,.0f}" for ms in times)
            print(f"| `{case}` | {cells} | {runs[0][-1][1]} |", flush=True)


if __name__ == "__main__":
    main()
