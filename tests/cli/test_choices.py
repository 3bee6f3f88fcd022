"""`info`, and the level, radius and grid that are chosen when none is given."""

import unittest
from typing import Any

import numpy as np
from program import ProgramTest, distances


class Info(ProgramTest):
    def test_scene(self) -> None:
        balls = [{"position": p, "radius": 1} for p in ([1, 2, 3], [-1, 5, 0])]
        info = self.info(self.save_scene("s.json", *balls))
        self.assertEqual((info["kind"], info["frames"], info["count"]), ("scene", 1, 2))
        self.assertEqual((info["bbox_min"], info["bbox_max"]), ([-1, 2, 0], [1, 5, 3]))

    def test_volume_range_leaves_out_what_is_not_finite(self) -> None:
        array = np.arange(4 * 5 * 60.0).reshape(4, 5, 60) - 7
        array[1, 1, 1:4] = np.nan, np.inf, -np.inf
        info = self.info(self.save("a.npy", array))
        self.assertEqual((info["kind"], info["dims"]), ("volume", [4, 5, 60]))
        self.assertEqual((info["bbox_max"], info["value_range"]), ([3, 4, 59], [-7, 1192]))


class Level(ProgramTest):
    def test_each_kind_of_volume_gets_its_object(self) -> None:
        r = distances(48)
        x = np.indices(r.shape)[0] - 23.5
        noise = np.random.default_rng(1).normal(size=r.shape)
        ct = np.where(r < 12, 40, -1000) + 20 * noise
        hot = 100.0 * (r < 12) + 5 * noise
        hot[0, 0, 0] = 1e9
        speck = np.zeros((90, 90, 90), "u1")
        speck[40, 41, 43] = 8
        bead = (
            100 + 5 * np.random.default_rng(2).normal(size=(96,) * 3) + 1000 * (distances(96) < 3)
        )
        labels = (r < 15) * (1 + (np.indices(r.shape) // 6).T @ [1, 8, 64])
        smooth = np.exp(-((r / 9) ** 2))
        energy = 4 * ((9 / r) ** 12 - (9 / r) ** 6)
        energy[23, 23, 23] = np.inf
        tissue = np.where(x < -12, 10, 125) + 8 * noise
        for name, (array, low, high) in {
            "mask": (r < 12, 0.5, 0.5),
            "labels": ((r < 12) + 5 * (r < 9), 0.5, 0.5),
            "many labels": (labels.astype("i2"), 0.5, labels[labels > 0].min()),
            "smooth, in few bits": ((40 * smooth).astype("u1"), 8, 25),
            "soft-edged solid": (np.clip(255 * (15 - r), 0, 255).astype("u1"), 90, 165),
            "bead in noise": (bead.astype("u2"), 400, 800),
            "no data": (np.where(r > 23, -9999, smooth), 0.1, 0.7),
            "netCDF's fill": (np.where(r > 23, 9.97e36, smooth), 0.1, 0.7),
            "speck": (speck, 1, 7),
            "ramp": ((1000 * (x + 23.5)).astype("u2"), 20000, 27000),
            "scan": (ct.astype("i2"), -800, -200),
            "float scan": (ct, -800, -200),
            "padded scan": (np.where(r > 23, -3024, ct).astype("i2"), -800, -200),
            "hot pixel": (hot, 25, 75),
            "implicit function": (12 - r, 0, 0),
            "orbital": (x * np.exp(-r / 3), 0.05, 0.5),
            "electron density": (np.exp(-r / 1.2), 1e-5, 1e-2),
            "probability": (1 / (1 + np.exp(r - 10)), 0.5, 0.5),
            "energy": (energy, 0, 0),
            "vessel in a block": (tissue + 250 * np.exp(-((r / 7) ** 4)), 170, 300),
            "tiny values": (np.exp(-((r / 12) ** 2)) * 1e-25, 1e-26, 7e-26),
        }.items():
            with self.subTest(name):
                level = self.info(self.save("a.npy", array))["iso"]
                self.assertTrue(low <= level <= high, level)

    def test_a_distance_field_is_cut_at_zero(self) -> None:
        source = self.save("a.npy", distances() - 8)
        ball = 4 / 3 * np.pi * 8**3
        for side, volume in (
            ("", ball),
            ("--inside=below", ball),
            ("--inside=above", 23**3 - ball),
        ):
            result = self.export(source, "a.ply", *side.split())
            self.assertIn("chose level 0 ", self.stderr)
            self.assertEqual("--inside" in self.stderr, not side)
            self.assert_near(result["volume"] / volume, 1, 0.02)

    def test_a_given_level_that_leaves_a_box_with_a_hole_gets_a_warning(self) -> None:
        field = self.save("a.npy", distances() - 8)
        self.assertGreater(self.export(field, "a.ply", "--iso", 0)["volume"], 9000)
        self.assertIn("--inside below", self.stderr)
        self.export(field, "a.ply", "--iso", 0, "--inside", "above")
        self.assertNotIn("warning", self.stderr)

    def test_a_truncated_distance_field_is_cut_at_zero(self) -> None:
        for low in (-1, -3):
            info = self.info(self.save("a.npy", np.clip(distances(48) - 15, low, 3)))
            self.assertEqual((info["iso"], info["inside"]), (0, "below"))


def waves(size: int, width: float) -> Any:
    """Noise with a standard deviation of 1, blurred over about `width` samples."""
    frequencies = np.meshgrid(*[np.fft.fftfreq(size)] * 3)
    damping = np.exp(-sum((2 * np.pi * width * f) ** 2 for f in frequencies) / 2)
    white = np.random.default_rng(3).normal(size=(size,) * 3)
    field = np.fft.ifftn(np.fft.fftn(white) * damping).real
    return field / field.std()


class BothSigns(ProgramTest):
    def test_only_orbitals_get_both_sides(self) -> None:
        r = distances(48)
        x, y, z = np.indices(r.shape) - 23.5
        noise = np.random.default_rng(1).normal(size=r.shape)
        density = 8 * np.exp(-((r / 7) ** 2)) + 0.5 * waves(48, 1)
        for name, (array, expected) in {
            "p": (x * np.exp(-r / 3), True),
            "p in a tight box": (x * np.exp(-r / 4.8), True),
            "d": ((2 * z * z - x * x - y * y) * np.exp(-r / 2.5), True),
            "2s": ((2 - r / 1.5) * np.exp(-r / 3), True),
            "noisy map": (density, False),
            "masked map": (density * (r < 14), False),
            "masked noise": (noise * (r < 12), False),
            "waves": (waves(48, 3), False),
            "distances": (r - 15, False),
            "a band on zeros": (np.where(abs(r - 10) < 3, r - 10, 0), False),
        }.items():
            with self.subTest(name):
                info = self.info(self.save("a.npy", array))
                self.assertEqual(info["inside"] == "both", expected)

    def test_a_level_or_a_side_overrules_that(self) -> None:
        r = distances(48)
        source = self.save("a.npy", (np.indices(r.shape)[0] - 23.5) * np.exp(-r / 3))
        for flag in ("--iso=0.1", "--inside=above"):
            self.assertEqual(self.info(source, flag)["inside"], "above")

    def test_both_sides_get_a_level_that_is_not_zero(self) -> None:
        for array in (waves(24, 2), -np.exp(-distances() / 5), np.sign(waves(24, 2))):
            level = self.info(self.save("a.npy", array), "--inside=both")["iso"]
            self.assertTrue(0.1 < level < abs(array).max(), level)

    def test_only_a_distance_field_in_a_band_skips_what_is_unknown(self) -> None:
        r = distances(48)
        d = r - 14
        x = np.indices(r.shape)[0]
        noise = np.random.default_rng(1).normal(size=r.shape)
        for name, (array, known, side) in {
            "band": (d, abs(d) < 3, "below"),
            "thin band": (d, abs(d) < 1.5, "below"),
            "unseen inside": (d.clip(-3, 3) / 3, d > -3, "below"),
            "room": ((-d).clip(-3, 3), d < 3, "below"),
            "fused, with noise": (d * (1 + x / 20) + 0.1 * noise, abs(d) < 3, "below"),
            "occupancy": (-5 * d * (1 + x / 20), abs(d) < 3, "above"),
            "a few NaN": (d, noise < 3, None),
            "masked statistics": (waves(48, 3), r < 20, None),
            "padded scan": (np.where(r < 12, 40, -1000) + 20 * noise, r < 22, None),
        }.items():
            with self.subTest(name):
                source = self.save("a.npy", np.where(known, array, np.nan))
                info = self.info(source)
                self.assertEqual(info["unknown"], "skip" if side else "outside")
                if side:
                    self.assertEqual((info["iso"], info["inside"]), (0, side))
                    for flag in ("--iso=0", "--unknown=outside"):
                        self.assertEqual(self.info(source, flag)["unknown"], "outside")


class Radius(ProgramTest):
    def test_it_follows_the_spacing_and_makes_one_body(self) -> None:
        lattice = np.random.default_rng(1).permutation(np.indices((24, 24, 24)).reshape(3, -1).T)
        for spacing in (1e-4, 250):
            result = self.export(
                self.save("a.npy", lattice * spacing), "a.ply", "--surface", "blobs"
            )
            self.assertRegex(self.stderr, r"chose radius .*\n.*chose cells of")
            self.assert_near(result["radius"] / spacing, 0.7, 1e-6)
            self.assertEqual(result["vertices"] - result["triangles"] // 2, 2)  # Euler: a sphere.

    def test_radii_that_dwarf_the_cloud_get_a_warning(self) -> None:
        points = 50 + np.random.default_rng(1).random((30, 3))
        self.export(self.save("a.npy", np.c_[points, np.linalg.norm(points, axis=1)]))
        self.assertIn("larger than the whole cloud", self.stderr)

    def test_repeated_particles_do_not_count_as_neighbours(self) -> None:
        self.assertEqual(self.info(self.save("a.npy", [[0, 0, 0], [10, 0, 0]] * 9))["radius"], 7)

    def test_a_given_radius_is_that_of_the_surface(self) -> None:
        source = self.save("a.npy", [[0, 0, 0, 2]])
        self.assert_near(self.export(source)["bbox_max"], [2] * 3, 0.01)
        self.assert_near(self.export(source, "a.ply", "--radius", 0.5)["bbox_max"], [0.5] * 3, 0.01)

    def test_the_grid_catches_small_particles_far_apart(self) -> None:
        points = np.c_[np.random.default_rng(1).random((20, 3)) * 400, np.ones(20)]
        result = self.export(self.save("a.npy", points))
        self.assertEqual(result["vertices"] - result["triangles"] // 2, 2 * 20)


if __name__ == "__main__":
    unittest.main()
