"""Volumes that are larger than memory, files that shrink, and work that takes long."""

import json
import os
import resource
import signal
import subprocess
import time
import unittest
from pathlib import Path

import numpy as np
from program import PROGRAM, ProgramTest


class Large(ProgramTest):
    def save_ball(self, side: int, dtype: str) -> str:
        """In C order, a slice at a time."""
        array = np.lib.format.open_memmap(self.folder / "big.npy", "w+", dtype, (side,) * 3)
        y, z = np.ogrid[:side, :side]
        for x in range(side):
            array[x] = np.sqrt((x - 0.4 * side) ** 2 + (y - side / 2) ** 2 + (z - side / 3) ** 2)
            array[x] -= side / 4
        array.flush()
        return "big.npy"

    def assert_same_within(self, megabytes: int, name: str) -> None:
        def limit() -> None:
            resource.setrlimit(resource.RLIMIT_DATA, (megabytes * 10**6,) * 2)

        for backend in ("auto", "cuda") if self.info()["cuda"]["available"] else ("auto",):
            self.assertTrue(self.export(name, "free.ply", "--backend", backend)["closed"])
            command = [PROGRAM, "export", name, "-o", "limited.ply", "--backend", backend]
            subprocess.run(command, cwd=self.folder, preexec_fn=limit, check=True)
            free, limited = ((self.folder / n).read_bytes() for n in ("free.ply", "limited.ply"))
            self.assertTrue(free == limited)

    def test_a_volume_whose_mesh_does_not_fit_is_not_told_to_take_fewer_samples(self) -> None:
        noise = self.save("noise.npy", np.random.default_rng(1).integers(0, 256, (256,) * 3, "u1"))
        command = ["sh", "-c", 'ulimit -d 300000; exec "$@"', "sh", PROGRAM, "export", noise]
        command += ["-o", "a.ply", "--iso", "127.5", "--backend", "cpu"]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stderr, "out of memory.*a part of the volume.*--bounds")

    def test_864_mb_in_c_order_mesh_within_400(self) -> None:
        self.assert_same_within(400, self.save_ball(600, "<f4"))

    def test_so_does_a_volume_that_must_be_converted(self) -> None:
        self.assert_same_within(400, self.save_ball(400, ">f8"))

    def test_a_file_that_is_cut_short_meanwhile_gives_a_message(self) -> None:
        path = self.folder / "zeros_1000x1000x4000_uint8.raw"
        path.touch()
        os.truncate(path, 4 * 10**9)  # Sparse, so it takes no room.
        command = [PROGRAM, "export", path.name, "-o", "a.ply", "--iso", "1", "--threads", "1"]
        with subprocess.Popen(command, cwd=self.folder, stderr=subprocess.PIPE, text=True) as run:
            while path.name not in Path(f"/proc/{run.pid}/maps").read_text():
                time.sleep(0.001)
            os.truncate(path, 1000)
            self.assertIn("was cut short", run.communicate()[1])
            self.assertEqual(run.returncode, 1)

    def test_long_meshing_shows_progress_and_stops_on_ctrl_c(self) -> None:
        places = np.random.default_rng(1).uniform(-1, 1, (20000, 3)).round(3).tolist()
        scene = {
            "version": 1,
            "falloff": "inverse-square",
            "threshold": 1.5,
            "elements": [{"position": place, "radius": 0.01} for place in places],
        }
        (self.folder / "crowd.json").write_text(json.dumps(scene))
        command = [PROGRAM, "export", "crowd.json", "-o", "a.ply", "--backend", "cpu"]
        command += ["--samples", "4096"]  # Hours of work.
        for more, label in (([], "Meshing"), (["--frames", "0:0"], "frame 1 of 1")):
            with subprocess.Popen(
                command + more, cwd=self.folder, stderr=subprocess.PIPE, text=True
            ) as run:
                assert run.stderr is not None
                self.assertIn(label, run.stderr.readline())
                run.send_signal(signal.SIGINT)
                self.assertIn("cancelled", run.communicate()[1])
                self.assertEqual(run.returncode, -signal.SIGINT)
        self.assertEqual(list(self.folder.glob("*.ply")), [])


if __name__ == "__main__":
    unittest.main()
