"""What bench reports. Its times are only checked for being there."""

import json
import unittest

import numpy as np
from program import ProgramTest


class BenchTest(ProgramTest):
    def bench(self, *arguments: object) -> list[dict[str, object]]:
        report = json.loads(self.call("bench", "--json", "--backend", "cpu", *arguments))
        self.assertTrue(report["device"])
        return list(report["results"])

    def test_cayley_has_its_known_counts_and_a_floor(self) -> None:
        [result] = self.bench("--case", "cayley", "--samples", 256, "--threads", 1)
        expected = {"case": "cayley", "samples": 256, "backend": "cpu", "threads": 1}
        expected |= {"vertices": 164958, "triangles": 327466}
        self.assertEqual({key: result[key] for key in expected}, expected)
        self.assertIsInstance(result["median_ms"], float)
        self.assertIsInstance(result["floor_ms"], float)

    def test_a_scene_has_no_floor(self) -> None:
        [result] = self.bench("--case", "balls64", "--samples", 128)
        self.assertEqual(result["vertices"], 67644)
        self.assertIsNone(result["floor_ms"])

    def test_an_input_gives_the_mesh_that_export_does(self) -> None:
        name = self.save("noise.npy", np.random.default_rng(1).random((9, 20, 7)))
        [result] = self.bench(name, "--iso", 0.5)
        self.assertEqual((result["case"], result["samples"]), (name, 20))
        exported = self.export(name, "out.ply", "--iso", 0.5)
        self.assertEqual(result["triangles"], exported["triangles"])

    def test_the_table_has_a_row_for_the_case(self) -> None:
        table = self.call("bench", "--case", "particles100k", "--samples", 20)
        self.assertRegex(table, r"(?m)^particles100k +20 +[1-9]\d+ ")

    def test_wrong_choices_are_named(self) -> None:
        self.call("bench", "--case", "teapot", status=2)
        self.assertIn("gyroid", self.stderr)
        self.call("bench", "classic", "--case", "cayley", status=2)
        self.assertIn("not both", self.stderr)
        self.call("bench", "--case", "cayley", "--samples", 32768, status=1)
        self.assertIn("limit", self.stderr)


if __name__ == "__main__":
    unittest.main()
