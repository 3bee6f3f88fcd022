"""Parts and quads in each format, as other programs read them."""

import re
import subprocess
import unittest
from typing import Any

import numpy as np
from program import ProgramTest, distances, read_glb, read_obj, read_ply
from slicer import CORE, heights_by_tool, prusa_objects, read_3mf

NAMES = ["bone & <marrow>", "../skin", "fat"]
COLOURS = ["1 0 0", "0 1 0", "0 0 1"]


def tower(labels: list[int], dtype: str = "u1") -> Any:
    """Blocks of 8 x 8 x 4, one on another along the first axis."""
    return np.pad(np.repeat(np.array(labels, dtype), 4)[:, None, None] * np.ones((8, 8), dtype), 1)


class PartFiles(ProgramTest):
    def save_tower(self, name: str = "tower.seg.nrrd") -> str:
        header = "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 10 10 14\nencoding: raw\n"
        for i, (title, colour) in enumerate(zip(NAMES, COLOURS, strict=True)):
            fields = {"ID": i, "Name": title, "Color": colour, "LabelValue": 2 * i + 2, "Layer": 0}
            header += "".join(f"Segment{i}_{key}:={value}\n" for key, value in fields.items())
        (self.folder / name).write_bytes(f"{header}\n".encode() + tower([2, 4, 6]).tobytes())
        return name

    def names(self, pattern: str) -> list[str]:
        return sorted(path.name for path in self.folder.glob(pattern))

    def test_every_format_has_the_parts_that_are_reported(self) -> None:
        for name in ("a.obj", "a.glb", "a.3mf", "a.ply"):
            parts = self.export(self.save_tower(), name)["parts"]
            counts = [part["triangles"] for part in parts]
            if name == "a.ply":
                break
            report = subprocess.check_output(["assimp", "info", name, "-r"], cwd=self.folder)
            self.assertEqual([int(n) for n in re.findall(rb"/ 0 / (\d+) \|", report)], counts)
        self.assertEqual(
            [(p["label"], p["name"]) for p in parts], [*zip((2, 4, 6), NAMES, strict=True)]
        )
        self.assertTrue(all(part["closed"] for part in parts))
        vertices, triangles = read_ply(self.folder / "a.ply")
        self.assert_near(vertices["label"][triangles[:, 0]], np.repeat([2, 4, 6], counts), 0)
        self.assertEqual(re.findall(r"\no (.*)", (self.folder / "a.obj").read_text()), NAMES)
        gltf = read_glb(self.folder / "a.glb")[0]
        self.assertEqual([node["name"] for node in gltf["nodes"]], NAMES)
        self.assertEqual(
            gltf["materials"][1]["pbrMetallicRoughness"]["baseColorFactor"], [0, 1, 0, 1]
        )
        objects = read_3mf(self.folder / "a.3mf").findall(".//object[mesh]", CORE)
        self.assertEqual([found.get("name") for found in objects], NAMES)

    def test_labels_are_exact_integers(self) -> None:
        for labels, dtype in (([2**64 - 2, 2**64 - 1], "u8"), ([-(2**63), 5], "i8")):
            result = self.export(
                self.save("a.npy", tower(labels, dtype)), "a.ply", "--labels", "all"
            )
            self.assertEqual(sorted(part["label"] for part in result["parts"]), labels)

    def test_a_slicer_prints_each_part_with_its_own_filament(self) -> None:
        path = self.folder / "a.3mf"
        self.export(self.save_tower(), path.name, "--height-mm", 12)
        self.assertIn("--one-object", self.stderr)
        found = prusa_objects(path)
        self.assertEqual([part["manifold"] for part in found], ["yes"] * 3)
        self.assert_near([float(part["min_z"]) for part in found], [0, 4, 8], 0.5)
        self.assertEqual(set(heights_by_tool(path, 3)), {0, 1, 2})
        settings = read_3mf(path, "Metadata/model_settings.config")
        extruders = settings.findall("object/part/metadata[@key='extruder']")
        self.assertEqual([extruder.get("value") for extruder in extruders], ["1", "2", "3"])

        self.export(self.save_tower(), path.name, "--height-mm", 12, "--one-object")
        (whole,) = prusa_objects(path)
        self.assertEqual((whole["manifold"], round(float(whole["size_z"]), 3)), ("yes", 12))
        tools = heights_by_tool(path, 3)
        self.assert_near([tools[i] for i in range(3)], [[0, 4], [4, 8], [8, 12]], 0.8)

    def test_a_file_for_each_part(self) -> None:
        result = self.export(self.save_tower(), "{part}.stl", "--triangles", 200)
        self.assertEqual(self.names("*.stl"), ["_._skin.stl", "bone & _marrow_.stl", "fat.stl"])
        self.assertLessEqual(result["triangles"], 200)
        for part in result["parts"]:
            self.assertEqual(
                (self.folder / part["output"]).stat().st_size, 84 + 50 * part["triangles"]
            )
            self.assert_nothing_to_repair(part["output"])

    def test_no_part_replaces_the_input(self) -> None:
        source = self.folder / self.save_tower()
        before = source.read_bytes()
        (self.folder / "fat.ply").symlink_to(source)
        self.call("export", source, "-o", "{part}.ply", status=1)
        self.assertIn("fat.ply: cannot write: it is the input", self.stderr)
        self.assertEqual((self.names("*.ply"), source.read_bytes()), (["fat.ply"], before))

    def test_a_surface_without_parts_has_no_files_for_them(self) -> None:
        self.call("export", self.save_tower(), "--iso", 1, "-o", "{part}.ply", status=1)
        self.assertIn("has no parts (--labels all", self.stderr)

    def test_a_range_has_a_file_for_each_part_of_each_frame_and_resumes(self) -> None:
        self.save("f_0.npy", tower([1, 2]))
        self.save("f_1.npy", tower([2, 3]))
        arguments = ("f_#.npy", "{part}_##.ply", "--labels", "all", "--resume")
        self.assertEqual(self.export(*arguments)["written"], 2)
        (self.folder / "3_01.ply").unlink()
        result = self.export(*arguments)
        self.assertEqual((result["written"], result["skipped"]), (1, 1))
        self.assertEqual(self.names("*.ply"), ["1_00.ply", "2_00.ply", "2_01.ply", "3_01.ply"])

    def test_quads_are_the_dual_methods_triangles_in_pairs(self) -> None:
        ball = (self.save("ball.npy", distances()), "--iso", 8, "--inside", "below")
        self.assertEqual(self.export(ball[0], "a.ply", *ball[1:])["method"], "cubes")
        self.export(ball[0], "a.ply", *ball[1:], "--method", "dual")
        self.assertEqual(self.export(ball[0], "a.obj", *ball[1:], "--quads")["method"], "dual")
        path = self.folder / "a.obj"
        path.write_text(re.sub(r"//\d+", "", path.read_text()))
        halves = (read_obj(path, "f") - 1)[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
        self.assert_near(halves, read_ply(self.folder / "a.ply")[1], 0)
        self.call("export", *ball, "-o", "a.obj", "--quads", "--method", "cubes", status=1)
        self.assertIn("(--method dual)", self.stderr)


if __name__ == "__main__":
    unittest.main()
