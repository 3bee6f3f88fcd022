"""Volumes and particles, dropped on the window."""

import itertools
import math
import unittest
from pathlib import Path

import numpy as np
from desktop import drop
from driver import WindowTest, changed_share


def write_ball(path: Path) -> None:
    """A volume of 24 samples a side, whose values fall from the centre."""
    points = itertools.product(range(24), repeat=3)
    path.write_bytes(bytes(max(0, round(250 - 22 * math.dist(p, [11.5] * 3))) for p in points))


def write_block(path: Path, side: int, offset: float = 0) -> None:
    points = itertools.product(range(side), range(3), range(3))
    path.write_text("x,y,z\n" + "".join(f"{x + offset},{y + offset},{z}\n" for x, y, z in points))


class DataTest(WindowTest):
    def test_a_liquid_is_smoothed_coloured_and_turned_to_blobs(self) -> None:
        points = np.indices((12, 4, 8)).reshape(3, -1).T
        table = np.c_[points + np.random.default_rng(1).uniform(-0.2, 0.2, points.shape), points]
        header = "x,y,z,heat,layer,row"
        np.savetxt(self.folder / "pool.csv", table, delimiter=",", header=header, comments="")
        window = self.start("pool.csv")
        window.wait_for("meshed_smooth", 5)
        self.assertIn("A fluid, since", window.value("choices"))
        window.wait_idle()
        plain, triangles = window.picture(), window.value("triangles")
        window.click("Colour by")
        window.click("attribute/heat")
        window.wait_for("legend", "heat 0 5.5 11")
        window.wait_idle()
        self.assertGreater(changed_share(plain, window.picture()), 0.05)
        window.drag("Smoothing", (-120, 0))
        window.wait_for("meshed_smooth", 0)
        window.drag("Detail", (-120, 0))
        window.wait_until("coarser cells", lambda: window.value("triangles") < triangles / 3)
        window.click("Surface/Molecular")
        window.wait_until("a probe", lambda: window.shows("Probe"))
        window.click("Surface/Blobs")
        window.wait_until("blobs", lambda: not window.shows("Probe"))
        self.assertEqual(window.value("legend"), "heat 0 5.5 11")

    def test_asks_for_a_raw_files_size_and_a_tables_columns(self) -> None:
        write_ball(self.folder / "ball.raw")
        (self.folder / "table.csv").write_text("a,b,c,d\n0,1,2,3\n0,2,4,3\n")
        window = self.start("--samples", "32", "--time", "1")
        drop(window, self.folder / "ball.raw")
        window.fill_all({"Samples/x": 24, "Samples/y": 24, "Samples/z": 12})
        window.click("Open")
        window.wait_until(
            "a complaint", lambda: "too long" in (window.value("reading problem") or "")
        )
        window.fill("Samples/z", "24")
        window.click("Open")
        window.wait_for("title", "ball.raw")
        drop(window, self.folder / "table.csv")
        window.fill("Columns", "b,c,d")
        window.click("Open")
        window.wait_for("title", "table.csv")

    def test_another_array_is_chosen_and_a_ct_scan_offers_skin_and_bone(self) -> None:
        radius = np.linalg.norm(np.indices((24,) * 3) - 11.5, axis=0)
        scan = np.interp(radius, [3, 5, 9, 11], [1200, 40, 40, -1000])
        np.savez(self.folder / "two.npz", ramp=radius, scan=scan.astype("i2"))
        window = self.start("two.npz")
        window.wait_idle()
        self.assertFalse(window.shows("CT/Bone"))
        window.click("Array")
        window.click("array/scan")
        counts = []
        for tissue in ("Skin", "Bone"):
            window.click(f"CT/{tissue}")
            window.wait_idle()
            counts.append(window.value("triangles"))
        self.assertAlmostEqual(counts[0] / counts[1], (10 / 4.5) ** 2, delta=0.7)

    def test_a_dropped_volume_has_a_live_level_and_a_clipping_box(self) -> None:
        path = self.folder / "-é ball_24x24x24_uint8.raw"
        write_ball(path)
        window = self.start()
        drop(window, path)
        window.wait_for("title", path.name)
        window.wait_idle()
        self.assertIn("level", window.value("choices").lower())

        left, top, right, bottom = window.rectangle("Histogram")
        counts = []
        for share in (0.6, 0.2):
            window.click((left + share * (right - left), (top + bottom) / 2))
            window.wait_idle()
            self.assertAlmostEqual(window.value("level"), share * 231, delta=2)
            counts.append(window.value("triangles"))
        self.assertGreater(counts[1], 2 * counts[0])

        window.click("Clip/Axis 1")
        window.wait_idle()
        self.assertAlmostEqual(window.value("triangles") / counts[1], 0.7, delta=0.1)
        window.key("ctrl+z")
        window.wait_for("triangles", counts[1])

    def test_a_volume_takes_a_spacing_and_bounds(self) -> None:
        write_ball(self.folder / "ball_24x24x24_uint8.raw")
        window = self.start("ball_24x24x24_uint8.raw", "--iso", "100", "--spacing", "0.5")
        window.wait_for("cell", 0.5)
        whole = window.value("triangles")
        window.fill("Spacing/x", "2")
        window.wait_for("cell", 2)
        window.click("Fixed bounds")
        window.fill("To/x", "23")
        window.wait_idle()
        self.assertAlmostEqual(window.value("triangles") / whole, 0.75, delta=0.1)
        window.click("Show all")
        window.wait_for("triangles", whole)

    def test_a_cell_stands_in_for_the_samples_until_those_are_chosen(self) -> None:
        write_block(self.folder / "block.csv", side=5)
        window = self.start("block.csv", "--cell", "0.25", "--surface", "blobs")
        window.wait_for("cell", 0.25)
        window.fill("Cell", "0.125")
        window.wait_for("cell", 0.125)
        self.assertFalse(window.value("error"))  # Although it began as 0.
        window.fill("Cell", "0.000000001")
        refusal = window.wait_until("the refusal", lambda: window.value("error"))
        self.assertIn("Back at cells of 0.125", refusal)
        window.click("Samples/64")
        window.wait_for("meshed_samples", 64)
        self.assertFalse(window.shows("Cell"))
        window.click("Fixed cell size")
        window.wait_for("cell", 0.14)  # The grid is 9 long.

    def test_one_numbered_file_brings_its_sequence_to_the_timeline(self) -> None:
        for frame in range(3):
            write_block(self.folder / f"step{frame + 9}.csv", side=3 + 3 * frame)
        window = self.start()
        drop(window, self.folder / "step10.csv")
        window.wait_for("frames", 3)
        self.assertIn("radius", window.value("choices").lower())
        middle = window.picture()
        window.drag("Timeline", (300, 0))
        self.assertAlmostEqual(window.value("time"), 2 / 30)
        self.assertGreater(changed_share(middle, window.picture()), 0.01)

    def test_a_numbered_scan_gets_its_own_level_and_stays_on_show(self) -> None:
        (self.folder / "scan1_2x2x2_uint8.raw").write_bytes(bytes(range(0, 16, 2)))
        (self.folder / "scan2_2x2x2_uint8.raw").write_bytes(bytes(range(100, 180, 10)))
        window = self.start()
        for number, level in ((2, 105), (1, 1)):
            drop(window, self.folder / f"scan{number}_2x2x2_uint8.raw")
            window.wait_for("level", level)
            self.assertEqual((window.value("frames"), window.value("playing")), (2, 0))

    def test_particles_far_from_zero_look_the_same_as_near_it(self) -> None:
        pictures = []
        for name, offset in (("near.csv", 0), ("far.csv", 6e6)):
            write_block(self.folder / name, side=5, offset=offset)
            window = self.start(name, "--samples", "64")
            pictures.append(window.picture())
            self.assertGreater(window.value("triangles"), 0)
            window.kill()
        self.assertLess(changed_share(*pictures), 0.002)


if __name__ == "__main__":
    unittest.main()
