"""Times reading and writing uncompressed binary files against `cp`, with the files in the cache.

Usage: python3 bench/io_speed.py [PROGRAM]     (needs NumPy, and 3 GB in the temporary folder)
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
SIZE = 512


def copy_ms(path: Path) -> float:
    copy = path.with_name("copy")
    start = time.perf_counter()
    subprocess.run(["cp", "--reflink=never", path, copy], check=True)
    elapsed = time.perf_counter() - start
    copy.unlink()
    return 1000 * elapsed


def write_inputs(folder: Path) -> None:
    """The gyroid in two formats, and ten million particles."""
    t = np.linspace(-4 * np.pi, 4 * np.pi, SIZE, dtype="f4")
    x, y, z = t[:, None, None], t[:, None], t
    gyroid = np.sin(x) * np.cos(y) + np.sin(y) * np.cos(z) + np.sin(z) * np.cos(x)
    np.save(folder / "gyroid.npy", gyroid)
    header = f"NRRD0004\ntype: short\ndimension: 3\nsizes: {SIZE} {SIZE} {SIZE}\n"
    header += "endian: big\nencoding: raw\n\n"
    samples = (gyroid * 1000).astype(">i2").tobytes()
    (folder / "big_endian.nrrd").write_bytes(header.encode() + samples)
    np.save(folder / "particles.npy", np.random.default_rng(0).random((10_000_000, 3), dtype="f4"))


def main() -> None:
    program = Path(sys.argv[1] if len(sys.argv) > 1 else "build/metamarch").resolve()
    volume = ["--iso", "0.1"]
    particles = ["--radius", "0.005", "--samples", "128"]
    cases = [
        ("big_endian.nrrd", "mesh.ply", volume, "read"),
        ("particles.npy", "mesh.ply", particles, "read"),
        *(("gyroid.npy", f"mesh.{kind}", volume, "write") for kind in ("ply", "stl", "glb")),
        ("gyroid.npy", "mesh.ply", volume, "check"),
    ]
    print("| Step | File | MB | ms | `cp` ms | Ratio |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_inputs(folder)
        for source, output, options, step in cases:
            path = folder / (source if step == "read" else output)
            command = [str(program), "export", source, "-o", output, "--json", *options]
            times, copies = [], []
            for _ in range(RUNS):
                (folder / output).unlink(missing_ok=True)
                done = subprocess.run(command, cwd=folder, check=True, capture_output=True)
                times.append(json.loads(done.stdout)[f"{step}_ms"])
                copies.append(copy_ms(path))
            ours, copy = statistics.median(times), statistics.median(copies)
            megabytes = path.stat().st_size / 1e6
            cells = f"{megabytes:.0f} | {ours:.0f} | {copy:.0f} | {ours / copy:.1f}"
            print(f"| {step} | {path.name} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
