"""Label maps, orbitals and unknown samples in the window, and its method and smoothing."""

import itertools
import math
import struct
import unittest
from collections.abc import Callable

from driver import Window, WindowTest, changed_share


class PartsTest(WindowTest):
    screen_size = (1024, 768)

    def open_volume(self, side: int, value: Callable[..., float], *flags: str) -> Window:
        """`value` takes x, y and z."""
        places = itertools.product(range(side), repeat=3)
        name = f"a_{side}x{side}x{side}_float32.raw"
        values = [value(x, y, z) for z, y, x in places]
        (self.folder / name).write_bytes(struct.pack(f"<{len(values)}f", *values))
        window = self.start(name, *flags)
        window.wait_idle()
        return window

    def test_a_segmentation_lists_its_parts_to_hide_isolate_and_export(self) -> None:
        names = ["50% ##left", "middle", "right"]
        keys = "".join(
            f"Segment{i}_Name:={name}\nSegment{i}_LabelValue:={i + 1}\nSegment{i}_Layer:=0\n"
            for i, name in enumerate(names)
        )
        header = f"NRRD0004\ntype: uint8\ndimension: 3\nsizes: 12 4 4\nencoding: raw\n{keys}\n"
        row = bytes([1] * 4 + [2] * 4 + [3] * 4)
        (self.folder / "a.seg.nrrd").write_bytes(header.encode() + row * 16)
        window = self.start("a.seg.nrrd")
        window.wait_for("parts", 3)
        self.assertEqual([window.value(f"part/{i}") for i in range(3)], names)
        self.assertFalse(window.shows("Histogram") or window.shows("Find a part"))

        window.click("hide part/0")
        window.wait_for("parts", 2)
        window.click("part/0")
        window.wait_for("parts", 1)
        window.click("hide part/0")
        window.wait_for("triangles", 0)
        window.key("ctrl+z", "ctrl+z")
        window.wait_for("parts", 2)

        window.click("export part/1")
        window.click("Format/OBJ")
        window.click("Export…")
        window.key("Return")
        window.wait_for("closed", 1)
        lines = (self.folder / "a.seg_middle.obj").read_text().splitlines()
        self.assertEqual([line for line in lines if line.startswith("o ")], ["o middle"])
        window.click("Done")
        window.wait_for("parts", 2)

        window.click("Surface/Level")
        window.wait_for("parts", 0)
        self.assertTrue(window.shows("Histogram"))
        window.key("ctrl+l")
        window.wait_for("parts", 3)

    def test_thousands_of_parts_are_searched_and_clipped(self) -> None:
        window = self.open_volume(39, lambda x, y, z: 1 + x // 3 + 13 * (y // 3) + 169 * (z // 3))
        self.assertEqual(window.value("parts"), 13**3)
        self.assertFalse(window.shows("part/50"))
        window.fill("Find a part", "219")
        self.assertEqual([window.value(f"part/{i}") for i in (0, 1)], ["Label 219", "Label 1219"])
        window.click("All parts")
        window.wait_for("parts", 13**3 - 10)
        window.click("Clip/Axis 3")
        window.wait_until("the cut", lambda: 900 < window.value("parts") < 1300)

    def test_the_flags_reach_the_window(self) -> None:
        window = self.open_volume(12, lambda x, y, z: 1 + x // 4, "--labels=1,3", "--smooth=7")
        self.assertEqual((window.value("parts"), window.value("meshed_smooth")), (2, 7))
        window.click("hide part/1")
        window.wait_for("parts", 3)

    def test_an_orbital_shows_both_lobes_or_either(self) -> None:
        window = self.open_volume(
            32, lambda *p: (p[0] - 15.5) * math.exp(-math.dist(p, [15.5] * 3) / 2)
        )
        both = window.value("triangles")
        self.assertEqual(window.value("parts"), 2)
        window.click("hide part/0")
        window.wait_for("triangles", both / 2)
        negative = window.picture()
        window.click("hide part/1")
        window.wait_for("triangles", 0)
        window.click("part/0")
        window.wait_for("triangles", both / 2)
        self.assertGreater(changed_share(negative, window.picture()), 0.02)
        window.click("Solid/Below")
        window.wait_idle()
        self.assertLess(window.value("level"), 0)
        self.assertFalse(window.shows("part/0"))

        window.key("ctrl+l")
        self.assertIn("whole numbers", window.value("error"))
        self.assertTrue(window.shows("Histogram"))

    def test_unknown_samples_can_be_skipped(self) -> None:
        window = self.open_volume(16, lambda x, y, z: z - 8.3 if z > 4 else math.nan)
        self.assertEqual(window.value("triangles"), 2 * 15 * 15)
        window.click("Skip unknown samples")
        window.wait_until("a second wall", lambda: window.value("triangles") >= 4 * 15 * 15)

    def test_method_and_smoothing_work_on_a_scene(self) -> None:
        window = self.start("classic", "--samples=24", "--time=1", "--wireframe")
        cubes = window.picture()
        window.click("Method/Dual")
        dual = window.picture()
        self.assertGreater(changed_share(cubes, dual), 0.01)
        window.click("Smoothing")
        self.assertGreater(changed_share(dual, window.picture()), 0.002)
        self.assertAlmostEqual(window.value("meshed_smooth"), 50, delta=2)


if __name__ == "__main__":
    unittest.main()
