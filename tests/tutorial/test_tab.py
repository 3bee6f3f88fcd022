"""The tutorial tab, worked with a real mouse under Xvfb."""

import unittest

from driver import Window, WindowTest


class TabTest(WindowTest):
    def open_page(self, name: str) -> Window:
        window = self.start("view", "--samples", "32")
        window.click("tab/tutorial")
        window.click(f"tutorial/page/{name}")
        return window

    def reveal(self, window: Window, name: str) -> None:
        for _ in range(40):
            if window.shows(name):
                return
            window.scroll("tutorial/text", 1)
        self.fail(f"{name} is not on the page")

    def run_lesson(self, window: Window) -> None:
        window.click("Run")
        window.wait_until(
            "the run", lambda: window.value("tutorial/state") not in (None, "running")
        )
        self.assertEqual(window.value("tutorial/state"), "done", window.value("tutorial/failure"))

    def test_vector_add(self) -> None:
        window = self.open_page("vector-add")
        self.assertIsNone(window.value("tutorial/host/ms"))
        self.run_lesson(window)
        self.assertGreater(window.value("tutorial/host/ms"), 0)
        self.assertEqual(window.value("tutorial/output").count(" + "), 10)
        if window.value("tutorial/device/ms") is None:
            self.assertEqual(window.value("tutorial/emulator/verified"), 1)

    def test_the_launch_diagram_follows_the_controls(self) -> None:
        window = self.open_page("vector-add")
        self.assertIn("1 * 256 + 37 = 293", window.value("tutorial/launch"))
        window.click("tutorial/block-size/less")
        self.assertIn("1 * 128 + 37 = 165", window.value("tutorial/launch"))
        window.fill("tutorial/block-size", "1025")
        self.assertIn("cannot be launched", window.value("tutorial/launch"))

    def test_complex_computation(self) -> None:
        window = self.open_page("complex-computation")
        self.run_lesson(window)
        self.assertRegex(window.value("tutorial/output"), r"Host processing took [\d.]+ seconds")
        window.click("tutorial/exponent/less")
        window.click("Run")
        window.wait_for("tutorial/host/points", 2)

    def test_the_window_stays_live_through_a_long_run_and_cancels_it(self) -> None:
        window = self.open_page("complex-computation")
        window.fill("tutorial/exponent", "18")
        window.click("Run")
        window.wait_for("tutorial/state", "running")
        window.click("tutorial/page/hello")
        window.wait_for("tutorial/page", "hello")
        window.click("tutorial/page/complex-computation")
        window.click("Cancel")
        window.wait_for("tutorial/state", "cancelled")
        self.assertIsNone(window.value("tutorial/host/ms"))

    def test_pointing_at_a_pixel_shows_its_indices(self) -> None:
        window = self.open_page("grid-2d")
        left, top, right, bottom = window.rectangle("tutorial/image")
        window.click((left + 5, bottom - 5))
        self.assertIn("(0, 1)", window.value("tutorial/pixel"))
        window.click((right - 5, top + 5))
        self.assertIn("(1, 0)", window.value("tutorial/pixel"))

    def test_marching_cubes(self) -> None:
        window = self.open_page("marching-cubes")
        self.reveal(window, "tutorial/depth")
        for pixels, z in ((-200, "0"), (200, "46")):  # To each end of the 47 layers of cells.
            window.drag("tutorial/depth", (pixels, 0))
            self.assertEqual(window.value("tutorial/slice").split()[0], z)

        self.reveal(window, "tutorial/corner/0")
        for corner in (1, 2, 4):  # The cube starts with these and corner 0 inside.
            self.reveal(window, f"tutorial/corner/{corner}")
            window.click(f"tutorial/corner/{corner}")
        self.assertEqual(window.value("tutorial/case"), 1)
        self.assertEqual(window.value("tutorial/case/triangles"), 1)
        self.run_lesson(window)

    def test_saves_a_lesson(self) -> None:
        window = self.open_page("hello")
        window.click("Save .cu…")
        window.click("Save")
        self.assertIn(window.value("tutorial/save/command"), (self.folder / "hello.cu").read_text())

    def test_asks_before_saving_over_a_file(self) -> None:
        taken = self.folder / "mine.cu"
        taken.write_text("precious")
        window = self.open_page("hello")
        window.click("Save .cu…")
        window.enter("mine")
        self.assertEqual(taken.read_text(), "precious")
        window.click("Replace")
        window.wait_for("dialog", "Saved mine.cu")
        self.assertIn("__global__", taken.read_text())
        window.click("Close")
        window.wait_for("dialog", "")


if __name__ == "__main__":
    unittest.main()
