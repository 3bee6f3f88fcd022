"""What `export` writes, as other programs read it."""

import json
import re
import subprocess
import unittest

import numpy as np
from program import ROOT, ProgramTest, columns, distances, read_glb, read_obj, read_ply


class Formats(ProgramTest):
    def test_assimp_opens_every_format(self) -> None:
        for name in ("a.ply", "a.stl", "a.obj", "a.glb", "a.3mf"):
            with self.subTest(name):
                result = self.export("classic", name, "--samples", 32)
                self.assertTrue(result["closed"])
                report = subprocess.check_output(
                    ["assimp", "info", name, "--raw"], cwd=self.folder, text=True
                )
                self.assertEqual(re.findall(r"Faces:\s+(\d+)", report), [str(result["triangles"])])
                corner = re.findall(r"Maximum point\s+\((.*)\)", report)[0].split()
                self.assert_near(np.array(corner, float), result["bbox_max"], 1e-5)

    def test_the_report_describes_the_file(self) -> None:
        result = self.export(ROOT / "tests/data/scenes/balls64.json")
        vertices, triangles = read_ply(self.folder / "out.ply")
        self.assertEqual((len(vertices), len(triangles)), (result["vertices"], result["triangles"]))
        a, b, c = columns(vertices).astype(float)[triangles.T]
        self.assert_near(
            np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2, result["area"], 1e-9
        )
        self.assert_near((a * np.cross(b, c)).sum() / 6, result["volume"], 1e-9)

    def test_formats_agree_and_gltf_colours_are_linear(self) -> None:
        scene = self.save_scene("s.json", {"position": [1, 2, 3], "radius": 1, "color": "#ff8001"})
        for name in ("a.ply", "a.obj", "a.glb"):
            self.export(scene, name, "--samples", 16)
        ply = read_ply(self.folder / "a.ply")[0]
        obj = read_obj(self.folder / "a.obj", "v")
        gltf, glb = read_glb(self.folder / "a.glb")
        for positions in (obj[:, :3], glb["POSITION"]):
            self.assert_near(positions.astype("f4"), columns(ply), 0)
        for normals in (read_obj(self.folder / "a.obj", "vn"), glb["NORMAL"]):
            self.assert_near(normals.astype("f4"), columns(ply, "nx ny nz"), 0)
        self.assertEqual(gltf["accessors"][0]["min"], glb["POSITION"].min(0).tolist())
        self.assert_near(columns(ply, "red green blue")[0], [255, 128, 1], 0)
        self.assert_near(obj[0, 3:] * 255, [255, 128, 1], 0.03)
        self.assert_near(glb["COLOR_0"][0] / 65535, [1, 0.21586, 0.0003, 1], 1e-4)

    def test_admesh_finds_nothing_to_repair_in_the_edge_cases(self) -> None:
        edge = ROOT / "tests/data/edge"
        for name, expected in json.loads((edge / "expected.json").read_text()).items():
            if expected["vertices_closed"] == 0:
                continue
            with self.subTest(name):
                result = self.export(edge / name, "a.stl", "--iso", expected["iso"])
                self.assertEqual(result["vertices"], expected["vertices_closed"])
                self.assertTrue(result["closed"])
                self.assert_nothing_to_repair("a.stl")

    def test_an_open_mesh_is_reported_open(self) -> None:
        result = self.export(self.save("a.npy", distances()), "a.ply", "--iso", 13, "--open")
        self.assertFalse(result["closed"])

    def test_one_array_gives_one_file_in_any_order_and_with_any_threads(self) -> None:
        array = np.random.default_rng(1).normal(size=(70, 9, 66)).astype("f4")
        self.export(self.save("c.npy", array), "c.ply", "--iso", "-.5", "--threads", 1)
        self.export(self.save("f.npy", np.asfortranarray(array, ">f4")), "f.ply", "--iso=-0.5")
        self.assertTrue(
            (self.folder / "c.ply").read_bytes() == (self.folder / "f.ply").read_bytes()
        )

    def test_far_particles_give_the_same_surface(self) -> None:
        points = np.random.default_rng(2).random((300, 3)).round(4)
        shift = np.array([4_500_000, -6_200_000, 300])
        np.savetxt(self.folder / "far.xyz", points + shift, "%.4f")
        grid = ("--radius", 0.1, "--samples", 64)
        near = self.export(self.save("near.npy", points), "near.ply", *grid)
        expected = columns(read_ply(self.folder / "near.ply")[0])
        for name in ("a.ply", "a.obj", "a.glb"):
            self.assertEqual(self.export("far.xyz", name, *grid)["vertices"], near["vertices"])
        gltf, glb = read_glb(self.folder / "a.glb")
        for positions in (
            columns(read_ply(self.folder / "a.ply")[0]),
            read_obj(self.folder / "a.obj", "v"),
            glb["POSITION"] + np.array(gltf["nodes"][0]["translation"]),
        ):
            self.assert_near(positions - shift, expected, 1e-3)
        self.assertFalse(self.export("far.xyz", "a.stl")["closed"])
        self.assertIn("STL loses precision", self.stderr)
        self.assertTrue(self.export("far.xyz", "a.stl", "--size-mm", 50)["closed"])


class Printing(ProgramTest):
    def test_size_is_in_millimetres_and_gltf_in_metres(self) -> None:
        for name, size in (("a.stl", 80), ("a.glb", 0.08)):
            result = self.export("classic", name, "--samples", 32, "--size-mm", 80)
            self.assert_near(np.subtract(result["bbox_max"], result["bbox_min"]).max(), size, 1e-5)

    def test_z_up_turns_y_into_z_without_mirroring(self) -> None:
        scene = self.save_scene("s.json", {"position": [1, 2, 3], "radius": 1})
        result = self.export(scene, "a.stl", "--samples", 32, "--z-up")
        self.assert_near(np.add(result["bbox_max"], result["bbox_min"]) / 2, [1, -3, 2], 0.01)
        self.assertGreater(result["volume"], 0)

    def test_a_simplified_mesh_needs_no_repair(self) -> None:
        source = self.save("a.npy", np.sin(distances(32)))
        whole = self.export(source, "a.stl", "--iso", 0)
        less = self.export(source, "a.stl", "--iso", 0, "--simplify", 0.25)
        self.assert_near(less["triangles"] / whole["triangles"], 0.25, 0.02)
        self.assert_near(less["volume"] / whole["volume"], 1, 0.03)
        self.assertTrue(less["closed"])
        self.assert_nothing_to_repair("a.stl")

    def test_simplifying_to_a_count_or_a_deviation_keeps_the_size(self) -> None:
        ball = (self.save("a.npy", distances(48) - 20), "a.ply", "--size-mm", 100)
        whole = self.export(*ball)
        self.assertNotIn("max_error", whole)
        centre = np.add(whole["bbox_max"], whole["bbox_min"]) / 2
        few = self.export(*ball, "--triangles", 300)
        self.assertIn(few["triangles"], (298, 300))
        self.assert_near(np.subtract(few["bbox_max"], few["bbox_min"]).max(), 100, 1e-4)

        near = self.export(*ball, "--max-error", 0.5)
        vertices, faces = read_ply(self.folder / "a.ply")
        points = columns(vertices) - centre
        sagged = 50 - np.linalg.norm(points[faces].mean(1), axis=1).min()
        self.assertTrue(0.3 < sagged <= near["max_error"] + 0.05, sagged)
        self.assertLessEqual(near["max_error"], 0.5)
        self.export(*ball, "--max-error", 0.5, "--triangles", 50)
        self.assertIn("fewer would deviate too far", self.stderr)

    def test_droplets_and_cavities_are_dropped(self) -> None:
        solid = distances() < 8
        hollow = solid & (distances() > 4)
        hollow[1, 1, 1] = True
        expected = self.export(self.save("solid.npy", solid), "a.ply", "--smooth=0")
        source = self.save("hollow.npy", hollow)
        self.assertEqual(self.export(source, "a.ply", "--drop-small", 0.01)["dropped_parts"], 1)
        summary = self.call("export", source, "-o", "a.ply", "--drop-small", 0.01)
        self.assertIn("pieces dropped: 1", summary)
        result = self.export(source, "a.ply", "--drop-small", 0.01, "--drop-inner", "--smooth=0")
        self.assertEqual(result["triangles"], expected["triangles"])
        self.assert_near(result["volume"], expected["volume"], 1e-6)


if __name__ == "__main__":
    unittest.main()
