"""--cell, --bounds, --spacing and --origin."""

import unittest

import numpy as np
from program import ProgramTest, columns, distances, read_ply


class Grids(ProgramTest):
    def vertices(self, name: str) -> set[tuple[float, ...]]:
        return set(map(tuple, columns(read_ply(self.folder / name)[0])))

    def test_spacing_and_origin_place_a_volume(self) -> None:
        box = np.zeros((8, 8, 8), "f2")
        box[2:6, 2:6, 2:6] = 1
        name = self.save("box.npy", box)
        result = self.export(
            name, "a.ply", "--iso", 0.5, "--spacing", "1,2,0.5", "--origin", "-10,0,100"
        )
        self.assert_near(result["bbox_min"], [-8.5, 3, 100.75], 1e-5)
        self.assert_near(result["bbox_max"], [-4.5, 11, 102.75], 1e-5)
        info = self.info(name, "--spacing", 3)
        self.assertEqual((info["spacing"], info["dtype"]), ([3, 3, 3], "float16"))

    def test_bounds_cut_and_cap(self) -> None:
        name = self.save("ball.npy", 8 - distances(25))
        whole = self.export(name, "a.ply", "--iso", 0)
        half = self.export(name, "a.ply", "--iso", 0, "--bounds", "-99,-99,12.5,99,99,99")
        self.assertTrue(half["closed"])
        self.assertAlmostEqual(half["volume"] / whole["volume"], 0.5, delta=0.01)
        self.call("export", name, "-o", "a.ply", "--bounds", "30,0,0,40,9,9", status=1)
        self.assertRegex(self.stderr, r"miss the volume.*\(24, 24, 24\) \(--bounds\)")

    def test_in_a_sequence_what_stands_still_keeps_its_vertices(self) -> None:
        pool = np.indices((6, 3, 6)).reshape(3, -1).T + 0.0
        for frame in range(3):
            self.save(f"in_{frame}.npy", [*pool, [-6.3 - 3.7 * frame, 9 + frame, 2]])
        for arguments in ((), ("--cell", 0.3)):
            self.export("in_#.npy", "out_#.ply", *arguments)
            self.assertEqual("chose cells of" in self.stderr, not arguments)
            frames = [{v for v in self.vertices(f"out_{k}.ply") if v[1] < 6} for k in range(3)]
            self.assertGreater(len(frames[0]), 1000)
            self.assertTrue(frames[0] == frames[1] == frames[2])
        result = self.export("in_#.npy", "a.ply", "--frame", 1, "--samples", 50)
        self.assertEqual(result["samples"], 50)
        self.assertEqual(self.export("classic", "a.ply", "--cell", 0.25)["cell"], 0.25)

    def test_a_frame_that_spreads_too_far_takes_larger_cells(self) -> None:
        self.save("in_0.npy", [[0, 0, 0], [1, 0, 0]])
        self.save("in_1.npy", [[0, 0, 0], [5000, 0, 0]])
        self.assertEqual(self.export("in_#.npy", "out_#.ply")["written"], 2)
        self.assertIn("have spread so far that they take cells of 0.35", self.stderr)

    def test_wrong_values_are_refused_and_useless_ones_named(self) -> None:
        for arguments in (
            "--cell 0",
            "--cell 1 --samples 9",
            "--bounds 0,0,0,1,1",
            "--bounds 0,0,0,1,0,1",
            "--spacing 1,2",
            "--spacing -1",
            "--origin 1",
        ):
            self.call("export", "classic", "-o", "a.ply", *arguments.split(), status=2)
            self.assertIn(arguments.split()[0], self.stderr)
        self.call("export", "classic", "-o", "a.ply", "--cell", "1e-9", status=1)
        self.assertIn("(--cell, --bounds)", self.stderr)
        self.export("classic", "a.ply", "--spacing", 2, "--samples", 20)
        self.assertIn("--spacing is ignored", self.stderr)
        self.export(self.save("a.npy", distances()), "a.ply", "--cell", 2)
        self.assertIn("--cell is ignored", self.stderr)


if __name__ == "__main__":
    unittest.main()
