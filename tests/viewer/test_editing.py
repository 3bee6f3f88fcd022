"""Sculpting with the mouse, and never losing the result. Each test asserts on the files written."""

import json
import struct
import unittest
from pathlib import Path
from typing import Any

from desktop import close, drop
from driver import Window, WindowTest
from PIL import Image

BALL = {"position": [0, 0, 0], "radius": 1, "strength": 4}
FRONT = {"camera": {"distance": 6, "yaw": 0, "pitch": 0}}


class EditingTest(WindowTest):
    def open_scene(self, *elements: dict[str, Any], **more: Any) -> Window:
        self.path = self.folder / "scene.json"
        self.path.write_text(json.dumps({"version": 1, "elements": elements, "view": FRONT} | more))
        return self.start("scene.json", "--samples", "48")

    def save(self, window: Window) -> Any:
        window.key("ctrl+s")
        self.assertEqual(window.value("modified"), 0)
        return json.loads(self.path.read_text())["elements"]

    def test_adds_drags_undoes_redoes_saves_is_killed_and_recovers(self) -> None:
        window = self.start()
        window.key("ctrl+n")
        window.click("Add/Box")
        window.key("ctrl+s")
        window.enter("my work")
        self.path = self.folder / "my work.json"
        added = self.save(window)
        self.assertEqual(len(added), 2)
        self.assertGreater(min(added[1]["extent"]), 0)

        window.drag("handle/x", (80, 30))
        dragged = self.save(window)
        self.assertGreater(dragged[1]["position"][0], added[1]["position"][0] + 0.2)
        self.assertEqual(dragged[1]["position"][1:], added[1]["position"][1:])
        window.key("ctrl+z")
        self.assertEqual(self.save(window), added)
        window.key("ctrl+shift+z")
        self.assertEqual(self.save(window), dragged)

        window.click("Effect/Carve")
        window.kill()
        self.assertEqual(json.loads(self.path.read_text())["elements"], dragged)
        window = self.start()
        window.click("Recover")
        dragged[1]["strength"] *= -1
        self.assertEqual(self.save(window), dragged)
        window.kill()
        window = self.start()
        window.key("space")
        self.assertEqual(window.value("dialog"), "")

    def test_a_snowman_is_made_saved_reopened_and_printed(self) -> None:
        window = self.start()
        window.key("ctrl+n", "a", "a")
        x, y = window.centre("handle/free")
        window.click((x + 18, y - 10), button=3)
        window.click("Add here/Ball")
        window.click("Colour/1")
        window.click("X")
        window.click((x, y + 30), button=3)
        window.click("Carve here/Capsule")
        window.click("Material/Clay")
        window.drag((320, 500), (-40, 0))
        window.key("Escape", "ctrl+s")
        window.enter("snowman")
        self.path = self.folder / "snowman.json"
        text = self.path.read_text()
        eye, mouth = json.loads(text)["elements"][3:]
        self.assertEqual((eye["color"], eye["mirror"]), ("#18181c", [True, False, False]))
        self.assertLess(mouth["strength"], 0)
        self.assertEqual(json.loads(text)["view"]["material"], "clay")
        self.assertEqual(json.loads(text)["view"]["camera"]["yaw"], 16)
        window.kill()

        window = self.start()
        for item in ("menu/File", "menu/Open recent", "recent/0"):
            window.click(item)
        window.wait_for("title", "snowman.json")
        self.path.unlink()
        self.save(window)
        self.assertEqual(self.path.read_text(), text)

        window.click("Export mesh")
        window.fill("Size", "80")
        window.click("Export…")
        window.key("Return")
        window.wait_for("closed", 1)
        facets = struct.iter_unpack("<12fH", (self.folder / "snowman.stl").read_bytes()[84:])
        heights = [facet[5] for facet in facets]
        self.assertAlmostEqual(max(heights) - min(heights), 80, delta=0.05)

    def test_picks_solids_hollows_and_buried_carvers(self) -> None:
        hollow = {"position": [0, 0, 0.7], "radius": 0.3, "strength": -8}
        buried = {"position": [0.3, 0.3, 0], "radius": 0.1, "strength": -8}
        window = self.open_scene(BALL, hollow, buried)
        x, y = window.centre("view")
        for target, element in [((x - 70, y), 0), ((x - 14, y), 1), ((x - 200, y), -1)]:
            window.click(target)
            self.assertEqual(window.value("selected"), element)
        window.click("carver/2")
        self.assertEqual(window.value("selected"), 2)

    def test_a_mirror_image_follows_the_mouse(self) -> None:
        window = self.open_scene(BALL | {"position": [1, 0, 0], "mirror": [True, False, False]})
        x, y = window.centre("view")
        window.click((x - 150, y))
        window.drag((x - 150, y), (-40, 0))
        self.assertGreater(self.save(window)[0]["position"][0], 1.2)

    def test_a_dropped_file_closes_the_menu_of_the_scene_before(self) -> None:
        window = self.open_scene(BALL)
        (self.folder / "empty.json").write_text('{"elements": []}')
        window.click("view", button=3)
        window.rectangle("Add here/Ball")
        drop(window, self.folder / "empty.json")
        window.wait_for("title", "empty.json")
        window.wait_idle()
        self.assertFalse(window.shows("Add here/Ball"))

    def test_a_scene_saved_on_quitting_is_among_the_recent_files(self) -> None:
        window = self.start()
        window.key("ctrl+n", "a", "ctrl+q", "Return")
        window.type("last")
        window.xdotool("key", "Return")
        self.assertEqual(window.process.wait(timeout=60), 0)
        self.assertIn("last.json", (self.folder / "config/metamarch/settings.json").read_text())

    def test_handles_and_typed_values_rotate_and_resize(self) -> None:
        window = self.open_scene(BALL | {"extent": [0.3, 0, 0]})
        window.click("element/0")
        window.fill("Position/y", "0,25")
        window.key("r")
        window.drag("handle/x", (40, 0))
        window.key("e")
        window.drag("handle/z", (-40, 0))
        (element,) = self.save(window)
        self.assertEqual(element["position"], [0, 0.25, 0])
        self.assertAlmostEqual(element["extent"][0], 0.3 + 40 * 6 * 0.54 / 484, delta=0.02)
        self.assertEqual(element["rotation"][:2], [0, 0])
        self.assertGreater(abs(element["rotation"][2]), 0.1)

    def test_the_list_duplicates_hides_renames_and_deletes(self) -> None:
        window = self.open_scene(BALL)
        window.click("element/0")
        window.click("Duplicate")
        window.click("Name")
        window.enter("100%s ##hand")
        window.click("Motion")
        window.click("hide/0")
        first, second = self.save(window)
        self.assertTrue(first["hidden"])
        self.assertEqual(second["name"], "100%s ##hand")
        self.assertGreater(second["motion"]["amplitude"][1], 0)
        window.key("Delete")
        self.assertEqual(self.save(window), [first])

    def test_asks_before_quitting_or_replacing_unsaved_work(self) -> None:
        window = self.open_scene(BALL)
        other = self.folder / "other.json"
        other.write_text(self.path.read_text())
        window.key("a")
        for threat in (lambda: window.key("ctrl+n"), lambda: drop(window, other)):
            threat()
            window.wait_for("dialog", "Save your changes?")
            window.click("Cancel")
            self.assertEqual(window.value("elements"), 2)
        window.key("ctrl+q")
        window.xdotool("key", "Return")
        self.assertEqual(window.process.wait(timeout=60), 0)
        self.assertEqual(len(json.loads(self.path.read_text())["elements"]), 2)
        self.assertEqual(list((self.folder / "config/metamarch/autosave").iterdir()), [])

    def test_a_bad_file_gives_an_error_and_keeps_the_scene(self) -> None:
        window = self.open_scene(BALL)
        (self.folder / "broken.json").write_text('{"elements": [')
        window.key("ctrl+o")
        window.click("entry/broken.json")
        window.click("Open")
        self.assertIn("broken.json", window.wait_until("an error", lambda: window.value("error")))
        self.assertEqual((window.value("title"), window.value("elements")), ("scene.json", 1))

    def test_asks_before_writing_over_a_file(self) -> None:
        window = self.open_scene(BALL)
        taken = self.folder / "taken.json"
        taken.write_text("precious")
        window.key("ctrl+shift+s")
        window.enter("taken")
        self.assertEqual(taken.read_text(), "precious")
        window.click("Replace")
        self.assertIn("elements", taken.read_text())

    def test_asks_before_writing_over_any_numbered_picture(self) -> None:
        window = self.open_scene(BALL)
        (self.folder / "shot_00.png").write_text("precious")
        window.click("Picture")
        window.click("Render…")
        window.enter("shot_##")
        self.assertTrue(window.shows("Replace"))

    def test_renders_a_picture_and_cancels_a_long_film(self) -> None:
        window = self.open_scene(BALL)
        window.click("Picture")
        window.fill("Width", "90")
        window.fill("Height", "60")
        window.click("Render…")
        window.key("Return")
        picture = self.folder / "scene.png"
        window.wait_until("the picture", picture.exists)
        with Image.open(picture) as image:
            self.assertEqual(image.size, (90, 60))
        window.wait_for("dialog", "")

        window.click("Picture")
        window.click("Kind/Turntable")
        window.fill("Length", "300")
        window.click("Render…")
        window.enter("film")
        window.wait_for("dialog", "Rendering")
        close(window)
        window.wait_until("a warning", lambda: "abandon" in (window.value("message") or ""))
        window.click("Cancel")
        window.wait_idle()
        self.assertFalse([path for path in self.folder.iterdir() if is_video_or_part(path)])


def is_video_or_part(path: Path) -> bool:
    return path.suffix == ".mp4" or path.name.startswith(".")


if __name__ == "__main__":
    unittest.main()
