"""Selecting, arranging, measuring and animating, with the mouse and the keys."""

import json
import unittest
from typing import Any

from desktop import drop
from driver import Window, WindowTest, changed_share
from PIL import Image

VIEW = {"camera": {"distance": 100, "yaw": 0, "pitch": 0, "orthographic": True}}
ROW: list[dict[str, Any]] = [
    {"shape": "sphere", "position": [-16, 0, 0], "radius": 5, "name": "a"},
    {"shape": "box", "size": [10, 10, 10], "name": "b"},
    {"shape": "cylinder", "position": [16, 0, 0], "radius": 5, "height": 10, "name": "c"},
]


class SolidsTest(WindowTest):
    screen_size = (1100, 760)

    def open_row(self) -> Window:
        self.path = self.folder / "row.json"
        scene = {"version": 2, "kind": "solids", "units": "mm", "view": VIEW, "elements": ROW}
        self.path.write_text(json.dumps(scene))
        window = self.start("row.json", "--samples", "48")
        left, _, right, _ = window.rectangle("view")
        self.pixels_per_mm = (right - left) / 54
        return window

    def at(self, window: Window, x: float, y: float) -> tuple[float, float]:
        middle = window.centre("view")
        return middle[0] + x * self.pixels_per_mm, middle[1] - y * self.pixels_per_mm

    def save(self, window: Window) -> Any:
        window.key("ctrl+s")
        return json.loads(self.path.read_text())["elements"]

    def names(self, window: Window) -> Any:
        def of(element: Any) -> Any:
            return element.get("name") or [of(member) for member in element["elements"]]

        return [of(element) for element in self.save(window)]

    def test_several_are_selected_in_the_view_and_in_the_list(self) -> None:
        window = self.open_row()
        window.click(self.at(window, -16, -2))
        for modifier, target, expected in (
            ("shift", self.at(window, 16, -2), "0 2 "),
            ("ctrl", self.at(window, -16, -2), "2 "),
            ("shift", "element/0", "0 1 2 "),
            ("ctrl", "element/1", "0 2 "),
        ):
            with window.holding(modifier):
                window.click(target)
            self.assertEqual(window.value("selection"), expected)
        window.key("Escape")
        with window.holding("ctrl"):
            window.drag_to(self.at(window, -24, 9), self.at(window, 7, -9))
        self.assertEqual(window.value("selection"), "0 1 ")
        window.key("ctrl+a")
        window.click("Colour/6")
        self.assertEqual({element["color"] for element in self.save(window)}, {"#1f7bff"})

    def test_a_group_moves_as_one_and_rows_are_dragged(self) -> None:
        window = self.open_row()
        window.click("element/0")
        with window.holding("shift"):
            window.click("element/1")
        window.key("ctrl+g")
        self.assertEqual(self.names(window), [["a", "b"], "c"])
        window.drag_to(self.at(window, 3, -3), self.at(window, 3, 7))
        window.click(self.at(window, 3, 7))
        self.assertEqual(window.value("selection"), "0/1 ")
        window.drag_to("element/1", "element/0")
        self.assertEqual(self.names(window), [["a", "b", "c"]])
        x, y = window.centre("element/0/0")
        window.drag_to("element/0/2", (x, y - 8))
        self.assertEqual(self.names(window), [["c", "a", "b"]])
        window.click("fold/0")
        self.assertFalse(window.shows("element/0/0"))
        window.click("element/0")
        window.key("ctrl+shift+g")
        heights = [element.get("position", [0, 0, 0])[1] for element in self.save(window)]
        self.assertEqual([round(height) for height in heights], [0, 10, 10])

    def test_a_mirrored_scene_is_moved_in_one_piece(self) -> None:
        window = self.open_row()
        window.click("element/0")
        window.key("m", "ctrl+a")
        window.wait_for("size", "42 × 10 × 10 mm")
        window.drag("handle/x", (60, 0))
        window.wait_idle()
        self.assertEqual(window.value("size"), "42 × 10 × 10 mm")
        self.assertEqual(self.names(window), [["a", "b", "c"]])

    def test_copies_go_between_windows(self) -> None:
        first = self.open_row()
        first.click("element/2")
        first.key("ctrl+c")
        first.xdotool("windowunmap", "--sync", first.id, "set_window", "--name", "away", first.id)
        (self.folder / "other").mkdir()
        second = Window(self.display, self.folder / "other", "--samples", "32")
        self.addCleanup(second.kill)
        second.key("ctrl+v")
        self.assertIn("Solids cannot", second.wait_until("an error", lambda: second.value("error")))
        second.key("ctrl+shift+n", "ctrl+v", "ctrl+s")
        second.enter("copy")
        self.assertEqual(
            json.loads((self.folder / "other/copy.json").read_text())["elements"], ROW[2:]
        )

    def test_handles_set_sizes_and_snap_to_the_grid(self) -> None:
        window = self.open_row()
        window.click("element/2")
        window.key("r", "s")
        window.drag("handle/Top", (0, -6.3 * self.pixels_per_mm))
        window.key("s")
        window.drag("handle/Radius", (1.5 * self.pixels_per_mm, 0))
        cylinder = self.save(window)[2]
        self.assertEqual((cylinder["height"], cylinder["position"]), (16, [16, 3, 0]))
        self.assertAlmostEqual(cylinder["radius"], 6.5, delta=0.1)
        window.key("w")
        with window.holding("ctrl"):
            window.drag("handle/x", (3.6 * self.pixels_per_mm, 0))
        self.assertEqual(self.save(window)[2]["position"], [20, 3, 0])

    def test_numbers_are_worked_out_or_refused(self) -> None:
        window = self.open_row()
        window.click("element/0")
        window.click("Position/x")
        window.type("80/3")
        window.key("Tab")
        window.enter("1/3")
        window.fill("Rotation/z", "0.42")
        for mistake in ("7 apples", "-3"):
            window.fill("Radius", mistake)
            self.assertIn("Not changed", window.value("refusal"))
        window.click("Radius")
        window.type("9")
        window.key("Escape")
        window.click("Position/x")  # Looking at the rounded text changes nothing.
        window.key("Return")
        sphere = self.save(window)[0]
        self.assertEqual((sphere["position"], sphere["radius"]), ([80 / 3, 1 / 3, 0], 5))
        self.assertAlmostEqual(sphere["rotation"][2], 0.003665, 6)

    def test_a_key_is_dragged_no_further_than_the_next(self) -> None:
        window = self.open_row()
        window.click("element/0")
        window.click("Add or remove a key")
        window.fill_all({"Time": 1, "Position/y": 9})
        window.fill("Time", "0.5")
        window.click("Position/y")
        window.type("7")
        window.key("Escape")  # That must leave no key.
        window.drag("key/0", (300, 0))
        keys = self.save(window)[0]["keys"]
        self.assertEqual([(key["time"], key["position"][1]) for key in keys], [(0.99, 0), (1, 9)])

    def test_a_section_shows_its_cut_and_an_axis_view_ends_with_an_orbit(self) -> None:
        window = self.open_row()
        x, y = self.at(window, 2, 2)

        def is_hatched() -> bool:
            window.wait_idle()
            pixels = self.display.pixels([x, y, x + 16, y + 1])
            return sum(pixels[2::4]) > 1.8 * sum(pixels[0::4])

        self.assertFalse(is_hatched())
        window.key("v")
        self.assertTrue(is_hatched())
        window.key("5")
        window.click("axis/Y")
        self.assertEqual(window.value("orthographic"), 1)
        window.drag(self.at(window, 0, -20), (30, 0))
        self.assertEqual(window.value("orthographic"), 0)

    def test_a_reference_picture_is_shown_kept_and_missed(self) -> None:
        window = self.open_row()
        plain = window.picture()
        (self.folder / "bad.png").write_text("no picture")
        drop(window, self.folder / "bad.png")
        self.assertIn("bad.png", window.wait_until("an error", lambda: window.value("error")))
        window.click("Dismiss")
        Image.new("RGB", (40, 20), "lime").save(self.folder / "side.png")
        window.key("i")
        window.enter("side.png")
        window.fill("Height", "20")
        left, top, right, bottom = window.rectangle("view")
        share = 40 * 20 * self.pixels_per_mm**2 / (right - left) / (bottom - top)
        self.assertAlmostEqual(changed_share(plain, window.picture()), share, delta=0.06)
        self.save(window)
        stored = json.loads(self.path.read_text())["view"]["reference_picture"]
        self.assertEqual((stored["file"], stored["height"]), ("side.png", 20))
        window.kill()
        (self.folder / "side.png").unlink()
        window = self.start("row.json", "--samples", "48")
        self.assertIn("side.png", window.wait_until("an error", lambda: window.value("error")))
        self.assertTrue(window.shows("Remove the picture"))

    def test_the_scenes_menu_opens_a_scene_by_its_picture(self) -> None:
        window = self.open_row()
        window.click("menu/Scenes")
        window.wait_idle()
        pictures = set()
        for name in ("teapot", "gears", "dinosaur", "robot"):
            left, top, _, _ = window.rectangle(f"menu/{name}")
            pictures.add(self.display.pixels([left + 20, top + 20, left + 80, top + 80]))
        self.assertEqual(len(pictures), 4)
        window.click("menu/teapot")
        window.wait_for("title", "teapot")


if __name__ == "__main__":
    unittest.main()
