"""Public scans and particle files, against the figures in their manifest."""

import json
import os
import unittest
from pathlib import Path
from typing import Any

import numpy as np
from program import ProgramTest

FOLDER = Path(os.environ.get("METAMARCH_REAL_FILES", "../shared/data/files")).resolve()
MANIFESTS = [FOLDER / "manifest.json", FOLDER.with_name("more-files") / "manifest.json"]


@unittest.skipUnless(all(map(Path.exists, MANIFESTS)), f"no real files in {FOLDER} and beside it")
class RealFiles(ProgramTest):
    def entries(self, kinds: str) -> list[Any]:
        found = [
            entry | {"file": manifest.parent / entry["file"]}
            for manifest in MANIFESTS
            for entry in json.loads(manifest.read_text())["files"]
            if entry["kind"] in kinds
        ]
        self.assertTrue(found)
        return found

    def test_a_dam_break_and_a_protein_have_their_volumes(self) -> None:
        dam = FOLDER / "double_dam_break_frame_26_4732_particles.vtk"
        for arguments in ((), ("--surface", "fluid", "--radius", 0.025)):
            volume = self.export(dam, "a.ply", *arguments)["volume"]
            self.assert_near(volume / 0.5915, 1, 0.1 if arguments else 0.15)
        protein = FOLDER / "2vts-protein.pdb"
        self.assert_near(self.export(protein)["volume"] / 35400, 1, 0.03)
        self.assert_near(self.export(protein, "a.ply", "--probe", 0)["volume"] / 24700, 1, 0.03)

    def test_volumes(self) -> None:
        for entry in self.entries("volume labels"):
            path = entry["file"]
            affine = np.array(entry["affine"])[:3]
            cell = np.linalg.norm(affine[:, :3], axis=0).min()
            with self.subTest(path.name):
                info = self.info(path)
                self.assertEqual(info["dims"], entry["dims"])
                self.assert_near(info["affine"], affine, 1e-4)
                self.assert_near(info["value_range"], entry["value_range"], 1e-4)
                for reference in (entry[key] for key in entry if key.startswith("reference")):
                    result = self.export(path, "a.ply", "--open", "--iso", reference["iso"])
                    expected = reference.get("vtk_flying_edges", reference)
                    self.assertEqual(result["vertices"], reference["crossed_edges"])
                    if "area" in expected:
                        self.assertEqual(result["closed"], not reference["open_at_border"])
                        self.assert_near(result["area"] / expected["area"], 1, 0.03)
                    for corner in ("bbox_min", "bbox_max"):
                        self.assert_near(result[corner], expected[corner], cell / 100)

    def test_particles(self) -> None:
        for entry in self.entries("particles"):
            with self.subTest(entry["file"]):
                info = self.info(entry["file"])
                self.assertEqual(info["count"], entry["count"])
                self.assertEqual(info["frames"], entry.get("frames", 1))
                for corner in ("bbox_min", "bbox_max"):
                    self.assert_near(info[corner], entry[corner], 1e-5)
                self.assertLessEqual(set(entry.get("attributes", [])), set(info.get("arrays", [])))

    def test_labels(self) -> None:
        for entry in self.entries("labels"):
            with self.subTest(entry["file"]):
                labels = self.info(entry["file"])["labels"]
                counts = {str(one["label"]): one["voxels"] for one in labels if one["layer"] == 0}
                self.assertEqual(
                    {"0": entry["voxels_per_label"]["0"]} | counts, entry["voxels_per_label"]
                )

    def test_an_angiogram_shows_its_arteries(self) -> None:
        self.assertAlmostEqual(self.info(MANIFESTS[1].parent / "carotid.vtk")["iso"], 200, delta=30)

    def test_every_file_prints_with_no_flags(self) -> None:
        for entry in self.entries("volume particles"):
            with self.subTest(entry["file"]):
                result = self.export(entry["file"], "a.stl")
                if (
                    "STL loses precision" in self.stderr
                ):  # A survey, thousands of kilometres from zero.
                    result = self.export(entry["file"], "a.stl", "--size-mm", 100)
                self.assertTrue(result["closed"])
                self.assertGreater(result["volume"], 0)
                self.assert_nothing_to_repair("a.stl")


if __name__ == "__main__":
    unittest.main()
