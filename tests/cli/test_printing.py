"""3MF and --height-mm, as a slicer takes them."""

import json
import unittest

import numpy as np
from program import ProgramTest, columns, distances, read_glb, read_ply
from slicer import CORE, heights_by_tool, prusa_objects, read_3mf

COLOURS = ["#FF0000", "#00FF00", "#0000FF"]


class Printing(ProgramTest):
    def save_snowman(self) -> str:
        """Three balls, one on another, off the axis. The lowest is the largest."""
        balls = zip((0, 1.3, 2.4), (1, 0.85, 0.7), COLOURS, strict=True)
        elements = [
            {"position": [5, y, -3], "radius": r, "strength": 8, "color": c} for y, r, c in balls
        ]
        return self.save_scene("snowman.json", *elements)

    def save_block(self, unit: str) -> str:
        """Its surface is 2 x 4 x 6 units."""
        header = (
            "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 4 6 8\nencoding: raw\nspacings: 1 1 1\n"
            f'units: "{unit}" "{unit}" "{unit}"\n\n'
        )
        samples = np.pad(np.full((6, 4, 2), 2, "u1"), 1)
        (self.folder / "block.nrrd").write_bytes(header.encode() + samples.tobytes())
        return "block.nrrd"

    def sizes(self, name: str) -> list[float]:
        (found,) = prusa_objects(self.folder / name)
        self.assertEqual(found["manifold"], "yes")
        self.assertFalse({"edges_fixed", "facets_removed", "facets_reversed"} & set(found))
        return [float(found[f"size_{axis}"]) for axis in "xyz"]

    def test_3mf_holds_the_very_mesh_and_the_same_bytes_on_any_threads(self) -> None:
        for name, threads in (("a.ply", 1), ("a.3mf", 1), ("b.3mf", 3)):
            self.export("classic", name, "--samples", 100, "--threads", threads)
        self.assertEqual((self.folder / "a.3mf").read_bytes(), (self.folder / "b.3mf").read_bytes())
        vertices, triangles = read_ply(self.folder / "a.ply")
        model = read_3mf(self.folder / "a.3mf")
        self.assertEqual(model.get("unit"), "millimeter")
        points = [[v.get(axis) for axis in "xyz"] for v in model.iterfind(".//vertex", CORE)]
        self.assert_near(np.array(points, "f4"), columns(vertices), 0)
        corners = [[t.get(f"v{i}") for i in "123"] for t in model.iterfind(".//triangle", CORE)]
        self.assert_near(np.array(corners, int), triangles, 0)

    def test_a_print_of_a_given_height_stands_on_the_bed_even_when_simplified(self) -> None:
        wide = self.save_scene(
            "wide.json", {"position": [5, 7, 1], "radius": 1, "mirror": [True, False, False]}
        )
        for name in ("a.3mf", "a.stl"):
            for more in ((), ("--z-up",), ("--triangles", 100)):
                with self.subTest(name=name, more=more):
                    result = self.export(wide, name, "--height-mm", 30, *more)
                    x, y, z = self.sizes(name)
                    self.assertAlmostEqual(z, 30, 4)
                    self.assert_near(result["bbox_min"], [-x / 2, -y / 2, 0], 1e-4)

    def test_the_upright_axis_is_the_sources(self) -> None:
        for source, name, more, axis in (
            (self.save_snowman(), "a.ply", (), 1),
            (self.save_snowman(), "a.ply", ("--z-up",), 2),
            (self.save_block("mm"), "a.ply", ("--iso", 1), 2),
        ):
            result = self.export(source, name, "--height-mm", 30, *more)
            self.assert_near([result["bbox_min"][axis], result["bbox_max"][axis]], [0, 30], 1e-5)
            self.assertLess(max(np.delete(result["bbox_max"], axis)), 12)
        self.export("snowman.json", "a.glb", "--height-mm", 30)
        self.assertAlmostEqual(read_glb(self.folder / "a.glb")[1]["POSITION"][:, 1].max(), 0.03)

    def test_a_scenes_units_become_those_of_the_format(self) -> None:
        cube = {"shape": "box", "size": [2, 2, 2]}
        scene = {"version": 2, "kind": "solids", "units": "in", "elements": [cube]}
        (self.folder / "cube.json").write_text(json.dumps(scene))
        for name in ("a.stl", "a.glb", "a.ply"):
            self.export("cube.json", name, "--samples", 32)
        self.assert_near(self.sizes("a.stl"), [50.8] * 3, 0.02)
        self.assert_near(read_glb(self.folder / "a.glb")[1]["POSITION"].max(0), [0.0254] * 3, 1e-5)
        self.assert_near(columns(read_ply(self.folder / "a.ply")[0]).max(0), [1] * 3, 1e-3)

    def test_a_files_units_become_millimetres(self) -> None:
        for unit, millimetres in (("mm", 1), ("cm", 10), ("angstrom", 1), ("cubits", 1)):
            self.export(self.save_block(unit), "a.3mf", "--iso", 1)
            self.assertEqual("unknown unit" in self.stderr, unit == "cubits")
            self.assert_near(self.sizes("a.3mf"), np.array([2, 4, 6]) * millimetres, 1e-4)
        self.export(self.save_block("um"), "a.3mf", "--iso", 1)
        self.assertIn("only 0.006 mm long", self.stderr)
        self.export(self.save_block("cm"), "a.3mf", "--iso", 1, "--size-mm", 3)
        self.assert_near(self.sizes("a.3mf"), [1, 2, 3], 1e-4)

    def test_a_files_units_become_metres_in_glb(self) -> None:
        self.export(self.save_block("mm"), "a.glb", "--iso", 1)
        positions = read_glb(self.folder / "a.glb")[1]["POSITION"]
        self.assert_near(np.ptp(positions, axis=0), [0.002, 0.004, 0.006], 1e-6)

    def test_a_size_brings_a_mesh_to_zero_that_is_well_away_from_it(self) -> None:
        ball = (self.save("ball.npy", distances(12)), "a.stl", "--iso", 4, "--inside", "below")
        result = self.export(*ball, "--origin", "1000,1000,1000", "--size-mm", 80)
        self.assert_near([result["bbox_min"], result["bbox_max"]], [[-40] * 3, [40] * 3], 0.01)

    def test_an_stl_of_thin_cells_far_from_zero_gets_a_warning(self) -> None:
        header = (
            "NRRD0004\ntype: uchar\ndimension: 3\nsizes: 2 2 2\nencoding: ascii\n"
            "space directions: (1,0,0) (0.999,0.04,0) (0,0,1)\nspace origin: (4000,4000,4000)\n"
        )
        (self.folder / "skew.nrrd").write_text(header + "\n1 0 0 0 0 0 0 1\n")
        self.export("skew.nrrd", "a.stl", "--iso", 0.5)
        self.assertIn("STL loses precision", self.stderr)

    def test_a_far_mesh_keeps_its_detail_and_its_place(self) -> None:
        ball = self.save("ball.npy", distances(12))
        options = ("--iso", 4, "--inside", "below", "--origin", "3e7,0,0")
        result = self.export(ball, "a.3mf", *options)
        model = read_3mf(self.folder / "a.3mf")
        shift = float(model.find("build/item", CORE).get("transform").split()[9])
        least = min(float(vertex.get("x")) for vertex in model.iterfind(".//vertex", CORE))
        self.assertAlmostEqual(shift + least, result["bbox_min"][0], 5)
        self.assertAlmostEqual(self.sizes("a.3mf")[0], 8, delta=0.2)

    def test_blended_colours_are_printed_with_a_filament_each(self) -> None:
        self.export(self.save_snowman(), "a.3mf", "--height-mm", 20, "--samples", 48)
        model = read_3mf(self.folder / "a.3mf")
        self.assertEqual([b.get("displaycolor") for b in model.iterfind(".//base", CORE)], COLOURS)
        paints = {(t.get("p1"), t.get("paint_color")) for t in model.iterfind(".//triangle", CORE)}
        self.assertEqual(paints, {("0", "4"), ("1", "8"), ("2", "0C")})
        self.assertAlmostEqual(self.sizes("a.3mf")[2], 20, 4)
        tools = heights_by_tool(self.folder / "a.3mf", 3)
        self.assert_near([tools[0][0], *tools[1], *tools[2]], [0, 8, 14, 14, 20], 1.5)

    def test_an_empty_frame_is_an_empty_model(self) -> None:
        self.save("f_0.npy", distances(8))
        self.save("f_1.npy", np.zeros((8, 8, 8)))
        self.export("f_#.npy", "o_#.3mf", "--iso", 3)
        self.assertEqual(len(read_3mf(self.folder / "o_1.3mf").find("build", CORE)), 0)


if __name__ == "__main__":
    unittest.main()
