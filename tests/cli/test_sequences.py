"""Frames, ranges of them, shards and resuming."""

import signal
import subprocess
import time
import unittest

import numpy as np
from program import PROGRAM, ProgramTest, read_ply


class Sequences(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        for frame, number in enumerate((1, 2, 9, 10, 11)):  # Not in alphabetical order.
            self.save(f"in_{number}.npy", [[100 * frame, 0, 0], [100 * frame + frame + 1, 0, 0]])

    def outputs(self) -> dict[str, bytes]:
        return {path.name: path.read_bytes() for path in sorted(self.folder.glob("out_*"))}

    def test_every_pattern_finds_the_files_in_order(self) -> None:
        for pattern in ("in_####.npy", "in_%d.npy", "in_{}.npy", "in_*.npy"):
            info = self.info(pattern, "--frame", 3)
            self.assertEqual((info["frames"], info["count"], info["bbox_min"][0]), (5, 2, 300))
            self.assertEqual(info["radius"], 0.7)  # The first frame's.
        self.assertEqual(self.info("in_9.npy")["frames"], 1)
        self.assertIn("in_####.npy", self.stderr)

    def test_shards_together_write_what_one_run_does(self) -> None:
        self.assertEqual(self.export("in_#.npy", "out_###.ply")["written"], 5)
        self.export("in_#.npy", "C#_take#2.ply", "--frames", "0:0")
        (self.folder / "C#_take#2_0000.ply").unlink()
        whole = self.outputs()
        self.assertEqual(list(whole), [f"out_00{k}.ply" for k in range(5)])
        for name in whole:
            (self.folder / name).unlink()
        shards = [self.export("in_#.npy", "out_%03d.ply", "--shard", f"{i}/2") for i in range(2)]
        self.assertEqual([[f["frame"] for f in s["frames"]] for s in shards], [[0, 2, 4], [1, 3]])
        self.assertTrue(self.outputs() == whole)

    def test_a_sequence_of_one_file_is_numbered_too(self) -> None:
        self.save("only_7.npy", [[0, 0, 0], [1, 0, 0]])
        self.assertEqual(self.export("only_####.npy", "out_####.ply")["written"], 1)
        self.assertEqual(list(self.outputs()), ["out_0000.ply"])

    def test_a_moving_scene_is_sampled_at_its_frame_times(self) -> None:
        self.export("classic", "out.ply", "--samples", 24, "--frames", "2:6:4", "--fps", 4)
        self.export("classic", "one.ply", "--samples", 24, "--time", 1.5)
        frames = self.outputs()
        self.assertEqual(list(frames), ["out_0002.ply", "out_0006.ply"])
        self.assertTrue(frames["out_0006.ply"] == (self.folder / "one.ply").read_bytes())
        self.assertFalse(frames["out_0006.ply"] == frames["out_0002.ply"])

    def test_an_empty_frame_is_an_empty_mesh(self) -> None:
        self.save("in_0.npy", np.zeros((0, 3)))
        self.assertEqual(self.export("in_#.npy", "out.ply", "--frames", "all")["written"], 6)
        self.assertIn("frame 0: the surface is empty", self.stderr)
        self.assertEqual(len(read_ply(self.folder / "out_0000.ply")[1]), 0)

    def test_resuming_after_a_bad_frame(self) -> None:
        (self.folder / "in_10.npy").write_text("broken")
        self.call("export", "in_#.npy", "-o", "out.ply", "--frames", "all", status=1)
        self.assertIn("in_10.npy", self.stderr)
        self.save("in_10.npy", [[0, 0, 0]])
        result = self.export("in_#.npy", "out.ply", "--resume")
        self.assertEqual((result["skipped"], result["written"]), (3, 2))

    def test_an_interruption_leaves_only_whole_files(self) -> None:
        for number in (signal.SIGINT, signal.SIGKILL):
            before = len(self.outputs())
            command = "export classic -o out.ply --frames 0:9999 --samples 48 --resume".split()
            with subprocess.Popen([PROGRAM, *command], cwd=self.folder) as process:
                while process.poll() is None and len(self.outputs()) < before + 2:
                    time.sleep(0.01)
                process.send_signal(number)
                self.assertEqual(process.wait(), -number)
            for name, data in self.outputs().items():
                triangles = read_ply(self.folder / name)[1]
                self.assertIn(f"element face {len(triangles)}\n".encode(), data[:400])


if __name__ == "__main__":
    unittest.main()
