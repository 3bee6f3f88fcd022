"""Whole jobs, done in the window alone. Each is judged by the files that it writes."""

import json
import struct
import subprocess
import unittest
import zipfile
from xml.etree import ElementTree

import numpy as np
from driver import Window, WindowTest

FACET = np.dtype([("normal", "<3f4"), ("corners", "<f4", (3, 3)), ("spare", "<u2")])


class JobTest(WindowTest):
    screen_size = (1280, 840)

    def new_solids(self) -> Window:
        window = self.start("--samples", "32", "--time", "1")
        window.click("menu/File")
        window.click("menu/New solids")
        window.click("Samples/64")
        return window

    def export(self, window: Window, name: str) -> None:
        window.click("Export…")
        window.enter(name)
        window.wait_for("closed", 1)
        window.key("Return")

    def test_the_mug_of_the_manual(self) -> None:
        window = self.new_solids()
        window.click("Add/Cylinder")
        window.fill_all({"Radius": "76/2", "Height": 80, "Round": 2, "Position/y": 40})
        window.click("Add/Torus")
        window.fill_all({"Position/x": 42, "Position/y": 42, "Rotation/x": 90})
        window.fill_all({"Radius": 22, "Tube": 5, "Blend": 6})
        window.click("Add/Cylinder")
        window.click("Effect/Subtract")
        window.fill_all({"Position/x": 0, "Position/y": 49, "Radius": 34, "Height": 90, "Round": 6})
        window.wait_for("size", "107 × 80 × 76 mm")
        window.key("v")  # A section is only a way of looking.
        window.click("Export mesh")
        self.export(window, "mug")

        corners = np.frombuffer((self.folder / "mug.stl").read_bytes()[84:], FACET)["corners"]
        x, y, z = corners.reshape(-1, 3).T
        radius = np.hypot(x, y)
        np.testing.assert_allclose([z.min(), z.max()], [0, 80], atol=0.01)
        np.testing.assert_allclose(z[(radius < 35) & (z < 2)], 0, atol=0.01)
        np.testing.assert_allclose(z[(radius < 27) & (z > 2)], 4, atol=0.01)
        wall = radius[(x < 0) & (z > 12) & (z < 77)]
        np.testing.assert_allclose(wall[wall < 36], 34, atol=0.02)
        np.testing.assert_allclose(wall[wall > 36], 38, atol=0.02)
        handle = x > 48
        tube = np.hypot(np.hypot(x[handle] - 42, z[handle] - 42) - 22, y[handle])
        np.testing.assert_allclose(tube, 5, atol=0.02)

    def test_a_spotted_creature_for_a_printer_and_for_a_game(self) -> None:
        window = self.new_solids()
        window.click("Add/Ellipsoid")
        window.fill_all({"Size/x": 60, "Size/y": 32, "Size/z": 34, "Position/y": 34})
        window.click("Colour/4")
        window.click("Add/Cylinder")
        window.fill_all({"Position/x": 16, "Position/y": 14, "Position/z": 9})
        window.fill_all({"Radius": 5.5, "Height": 28, "Blend": 5})
        window.click("X")
        window.click("Z")
        window.click("Add/Sphere")
        window.fill_all({"Position/x": 32, "Position/y": 50, "Position/z": 0})
        window.fill_all({"Radius": 13, "Blend": 6})
        window.key("Escape", "3", "Home")
        window.click("axis/X")
        x, y = window.centre("view")
        window.click((x, y - 30), button=3)
        window.click("Add here/Curve")
        window.fill("Blend", "3")
        window.key("1", "Home")
        window.scroll("view", 2)
        window.drag("handle/New point 3", (20, -40))
        for dx, dy in ((-40, 0), (30, -15)):
            window.click((x + dx, y + dy), button=3)
            window.click("Paint here/Sphere")
            window.click("Z")
        window.click("element/2")
        head_x, head_y = window.centre("handle/free")
        window.click((head_x + 30, head_y - 20), button=3)
        window.click("Add here/Sphere")
        window.click("Colour/1")
        window.click("Z")
        window.key("ctrl+s")
        window.enter("beast")
        tail = json.loads((self.folder / "beast.json").read_text())["elements"][3]
        self.assertEqual(len(tail["points"]), 4)
        self.assertLess(tail["position"][0] + tail["points"][2][0], -40)

        window.click("Export mesh")
        window.click("Format/3MF")
        window.fill("Samples", "128")
        self.export(window, "beast")
        with zipfile.ZipFile(self.folder / "beast.3mf") as archive:
            model = ElementTree.fromstring(archive.read("3D/3dmodel.model"))
        colours = {base.get("displaycolor", "")[:7] for base in model.iterfind(".//{*}base")}
        self.assertEqual(colours, {"#FFD22E", "#FF3B30", "#18181C"})
        self.assertEqual(len({t.get("p1") for t in model.iterfind(".//{*}triangle")}), 3)
        points = np.array(
            [[v.get(k) for k in "xyz"] for v in model.iterfind(".//{*}vertex")], float
        )
        feet = points[points[:, 2] < 0.01]
        self.assertEqual(len({(px > 0, py > 0) for px, py, _ in feet}), 4)

        window.click("Export mesh")
        window.click("Format/GLB")
        window.click("Simplify/Count")
        window.fill("At most", "5,000")
        self.export(window, "beast")
        data = (self.folder / "beast.glb").read_bytes()
        gltf = json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]])
        mesh, accessors = gltf["meshes"][0]["primitives"][0], gltf["accessors"]
        self.assertEqual(accessors[mesh["indices"]]["count"], 3 * 5000)
        self.assertIn("COLOR_0", mesh["attributes"])
        metres = accessors[mesh["attributes"]["POSITION"]]["max"][1]
        self.assertAlmostEqual(metres, points[:, 2].max() / 1000, delta=0.001)

    def test_a_loop_of_two_drops_that_fall_and_merge(self) -> None:
        window = self.new_solids()
        window.click("Add/Sphere")
        window.fill_all({"Radius": 9, "Position/x": -20, "Position/y": 70})
        window.click("Colour/2")
        window.key("k")
        window.fill_all({"Loop": 3, "Time": 3})
        window.key("k")
        window.fill_all({"Time": 1.5, "Position/x": -7, "Position/y": 9})
        window.click("key/0")
        window.click("Ease/In")
        window.key("ctrl+d")
        window.fill_all({"Position/x": 20, "Blend": 12, "Time": 3})
        window.fill("Position/x", "20")
        window.key("Escape", "1", "Home")
        window.click("Picture")
        window.click("Kind/Animation")
        window.fill_all({"Width": 96, "Height": 96, "Samples": 48})
        window.click("Render…")
        window.enter("drops")
        window.wait_for("dialog", "")

        decode = ["ffmpeg", "-v", "error", "-i", "drops.mp4", "-f", "rawvideo", "-pix_fmt", "rgb24"]
        video = np.frombuffer(subprocess.check_output([*decode, "-"], cwd=self.folder), np.uint8)
        frames = video.reshape(-1, 96, 96, 3).astype(int)
        self.assertEqual(len(frames), 90)
        red = frames[..., 0] > frames[..., 2] + 40
        drops = [np.count_nonzero(np.diff(frame.any(0).astype(int)) == 1) for frame in red]
        self.assertEqual((drops[0], drops[45], drops[-1]), (2, 1, 2))
        rows = [np.nonzero(frame)[0].mean() for frame in red]
        self.assertAlmostEqual((rows[22] - rows[0]) / (rows[45] - rows[0]), 0.24, delta=0.04)
        self.assertAlmostEqual(rows[-1], rows[0], delta=1)


if __name__ == "__main__":
    unittest.main()
