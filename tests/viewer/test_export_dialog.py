"""The export dialog. Each test holds what it foretells against the file that it writes."""

import json
import re
import unittest
import zipfile

import numpy as np
from desktop import drop
from driver import Window, WindowTest

BALLS = [{"position": [x, 0, 0], "radius": 1} for x in (-3, 3)]


def forecast(window: Window) -> tuple[list[float], int]:
    """X, Y and Z, and the triangles."""
    size = window.wait_until("the forecast", lambda: window.value("export size"))
    return [float(side) for side in size.split()[::2]], window.value("export triangles")


class ExportTest(WindowTest):
    def open_dialog(self, *elements: object) -> Window:
        (self.folder / "a.json").write_text(json.dumps({"version": 1, "elements": elements}))
        window = self.start("a.json", "--samples", "32")
        window.key("ctrl+e")
        return window

    def test_foretells_the_print_and_forgets_simplifying_with_the_document(self) -> None:
        window = self.open_dialog(*BALLS)
        sides, whole = forecast(window)
        self.assertEqual(sides[0], 100)
        for button in ("Format/3MF", "By its/Height", "Simplify/Count"):
            window.click(button)
        window.fill("Size", "20")
        window.fill("At most", "300")
        sides, triangles = forecast(window)
        self.assertEqual((sides[2], triangles), (20, 300))
        self.assertEqual(list(self.folder.glob("*.3mf")), [])

        window.click("Export…")
        window.key("Return")
        window.wait_for("closed", 1)
        with zipfile.ZipFile(self.folder / "a.3mf") as archive:
            model = archive.read("3D/3dmodel.model").decode()
        self.assertEqual(model.count("<triangle "), triangles)
        for axis, side in zip("xyz", sides, strict=True):
            places = [float(place) for place in re.findall(f' {axis}="([^"]+)"', model)]
            self.assertAlmostEqual(max(places) - min(places), side, delta=0.06)

        window.key("Return", "ctrl+e")
        self.assertEqual(forecast(window)[1], 300)
        window.click("Simplify/Error")
        window.fill("Within", "0.1")
        self.assertTrue(300 < forecast(window)[1] < whole / 2)
        window.key("Escape")
        (self.folder / "b.json").write_text((self.folder / "a.json").read_text())
        drop(window, self.folder / "b.json")
        window.wait_for("title", "b.json")
        window.key("ctrl+e")
        self.assertEqual(forecast(window)[1], whole)

    def test_writes_a_file_for_each_part_and_asks_before_replacing_one(self) -> None:
        labels = np.zeros((12, 12, 12), "u1")
        labels[2:6, 2:10, 2:10], labels[6:10, 2:10, 2:10] = 3, 5
        np.save(self.folder / "a.npy", labels)
        (self.folder / "a_5.obj").write_text("old")
        window = self.start("a.npy", "--labels", "all", "--method", "dual")
        window.key("ctrl+e")
        self.assertFalse(window.shows("Quads"))
        for button in ("Format/OBJ", "Quads", "A file for each part"):
            window.click(button)
        triangles = forecast(window)[1]
        window.click("Export…")
        window.key("Return")
        self.assertEqual(window.value("dialog"), "Export to")
        window.key("Return")
        window.wait_for("closed", 1)
        text = "".join((self.folder / f"a_{label}.obj").read_text() for label in (3, 5))
        self.assertEqual(2 * len(re.findall(r"\nf(?: \S+){4}", text)), triangles)

    def test_says_beforehand_that_there_is_nothing_to_write(self) -> None:
        window = self.open_dialog()
        window.wait_until("the problem", lambda: window.value("export problem"))
        self.assertIsNone(window.value("export triangles"))


if __name__ == "__main__":
    unittest.main()
