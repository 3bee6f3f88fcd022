"""The live window: its panel, its camera and how it behaves when meshing is slow or fails."""

import resource
import time
import unittest
from pathlib import Path

from driver import Window, WindowTest, changed_share


class LiveTest(WindowTest):
    def paused(self) -> Window:
        window = self.start("classic", "--time", "0.5", "--samples", "32")
        window.wait_idle()
        return window

    def test_opens_on_moving_metaballs_and_pauses(self) -> None:
        window = self.start()
        self.assertEqual(window.value("title"), "classic")
        first = window.wait_until("a mesh", lambda: window.value("triangles"))
        window.wait_until("another mesh", lambda: window.value("triangles") != first)
        window.click("Play or pause")
        window.wait_idle()
        self.assertEqual(window.value("playing"), 0)
        window.click("Timeline")
        self.assertAlmostEqual(window.value("time") % 20, 10, delta=0.2)

    def test_samples_change_the_count_and_the_picture(self) -> None:
        window = self.paused()
        window.click("Wireframe")
        counts, pictures = [], []
        for samples in (64, 128, 256):
            window.click(f"Samples/{samples}")
            window.wait_for("meshed_samples", samples)
            pictures.append(window.picture())
            counts.append(window.value("triangles"))
        for coarse, fine in ((0, 1), (1, 2)):
            self.assertAlmostEqual(counts[fine] / counts[coarse], 4, delta=0.3)
            self.assertGreater(changed_share(pictures[coarse], pictures[fine]), 0.02)

    def test_threshold_and_balls_change_the_surface(self) -> None:
        window = self.paused()
        before = window.value("triangles")
        window.click("Threshold")  # The middle of the slider is 0.5.
        window.wait_idle()
        self.assertGreater(window.value("triangles"), 1.3 * before)
        window.drag("Balls", (40, 0))
        self.assertGreater(window.value("elements"), 20)

    def test_the_mouse_orbits_pans_and_zooms_without_remeshing(self) -> None:
        window = self.paused()
        meshes = window.value("meshes")
        for gesture in (
            lambda: window.drag("view", (90, 20)),
            lambda: window.drag("view", (60, 40), button=3),
            lambda: window.scroll("view", 4),
        ):
            before = window.picture()
            gesture()
            self.assertGreater(changed_share(before, window.picture()), 0.05)
        self.assertEqual(window.value("meshes"), meshes)
        self.assertEqual(window.value("modified"), 0)

    def test_draws_no_frames_while_nothing_changes(self) -> None:
        window = self.paused()

        def asleep() -> bool:
            frame = window.value("frame")
            time.sleep(1.5)
            return bool(window.value("frame") == frame)

        window.wait_until("the frames to stop", asleep)

    def test_lives_on_at_the_last_size_when_memory_runs_out(self) -> None:
        window = self.start("swarm", "--time", "1", "--samples", "64", "--backend", "cpu")
        window.wait_idle()
        triangles = window.value("triangles")
        pages = int(Path(f"/proc/{window.process.pid}/statm").read_text().split()[0])
        limit = pages * resource.getpagesize() + 100 * 2**20
        resource.prlimit(window.process.pid, resource.RLIMIT_AS, (limit, limit))
        window.click("Samples/1024")
        self.assertIn("Back at 64", window.wait_until("an error", lambda: window.value("error")))
        window.wait_idle()
        self.assertEqual((window.value("samples"), window.value("triangles")), (64, triangles))


class ScaleTest(WindowTest):
    screen_size = (2048, 1280)

    def test_the_layout_follows_the_scale_and_the_size(self) -> None:
        for scale in (1.5, 2):
            arguments = ("--time", "1", "--samples", "32", "--size", "1700x1000")
            window = self.start(*arguments, METAMARCH_SCALE=str(scale))
            left, _, right, _ = window.rectangle("view")
            self.assertEqual((left, right), (276 * scale, 1700 - 264 * scale))
            window.click("Samples/64")
            self.assertEqual(window.value("samples"), 64)
            window.xdotool("windowsize", window.id, "1800", "1000")
            window.wait_for("view_width", right - left + 100)
            window.kill()

    def test_a_window_too_small_for_the_scale_gets_a_smaller_one(self) -> None:
        window = self.start("--time", "1", "--size", "1300x760", METAMARCH_SCALE="2")
        self.assertEqual(window.rectangle("view")[0], 276 * 1.5)
        self.assertLess(window.rectangle("Speed")[2], window.rectangle("view")[2])


if __name__ == "__main__":
    unittest.main()
