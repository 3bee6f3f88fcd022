"""Label maps and segmentations: reading them, telling them from fields, and picking their parts."""

import gzip
import os
import unittest
from pathlib import Path
from typing import Any

import numpy as np
from program import ProgramTest, distances

BIG = 720575940600000001  # Its neighbours are the same number as doubles.
REAL = Path(os.environ.get("METAMARCH_REAL_FILES", "../shared/data/files")).resolve().parent


def cells(count: int, size: int) -> Any:
    """Each sample has the number, from 1, of the nearest of some random points."""
    points = np.random.default_rng(count).random((count, 3)).astype("f4") * size
    places = np.indices((size,) * 3, "f4").reshape(3, size, -1).transpose(1, 2, 0)
    squares = (points**2).sum(1)
    slices = [(squares - 2 * part @ points.T).argmin(1) for part in places]
    return 1 + np.reshape(slices, (size,) * 3)


def three_boxes(labels: list[int], dtype: str) -> Any:
    """Of 8, 12 and 16 voxels."""
    array = np.zeros((10, 6, 4), dtype)
    for i, label in enumerate(labels):
        array[3 * i + 1 : 3 * i + 3, 1 : 3 + i, 1:3] = np.array(label, dtype)
    return array


def nrrd(array: Any, encoding: str, *keys: bytes) -> bytes:
    """With four axes, the first counts layers."""
    flat = array.ravel("F")
    body = " ".join(map(str, flat.tolist())).encode() if encoding == "ascii" else flat.tobytes()
    lines = [
        "NRRD0004",
        f"type: {array.dtype.name}",
        f"dimension: {array.ndim}",
        "sizes: " + " ".join(map(str, array.shape)),
        "space directions: " + "none " * (array.ndim - 3) + "(1,0,0) (0,1,0) (0,0,1)",
        "endian: " + ("big" if array.dtype.byteorder == ">" else "little"),
        f"encoding: {encoding}",
    ]
    header = b"\n".join([*(line.encode() for line in lines), *keys]) + b"\n\n"
    return header + (gzip.compress(body) if encoding == "gzip" else body)


class LabelTest(ProgramTest):
    def write(self, name: str, data: bytes) -> str:
        (self.folder / name).write_bytes(data)
        return name

    def listed(self, keys: str, *arguments: object) -> list[Any]:
        labels = self.info(*arguments)["labels"]
        return [tuple(label[key] for key in keys.split()) for label in labels]

    def parts(self, source: str, *arguments: object) -> list[Any]:
        parts = self.export(source, "a.ply", *arguments)["parts"]
        return [part["name"] or part["label"] for part in parts]


class Reading(LabelTest):
    def test_64_bits_are_exact_however_they_are_stored(self) -> None:
        for kind, labels in (("u8", [BIG, BIG + 1, 2**64 - 1]), ("i8", [-(2**63), -BIG, BIG + 1])):
            array = three_boxes(labels, kind)
            swapped = array.astype(">" + kind)
            words = " ".join(map(str, array.ravel("F").tolist()))
            sign = "U" * (kind == "u8")
            files = {
                "raw.nrrd": nrrd(array, "raw"),
                "swapped.nrrd": nrrd(swapped, "gzip"),
                "text.nrrd": nrrd(array, "ascii"),
                f"a_10x6x4_{array.dtype}.raw": array.tobytes("F"),
                "text.mha": f"NDims = 3\nDimSize = 10 6 4\nElementType = MET_{sign}LONG_LONG\n"
                f"BinaryData = False\nElementDataFile = LOCAL\n{words}".encode(),
                "text.vtk": "# vtk DataFile Version 5.1\n\nASCII\nDATASET STRUCTURED_POINTS\n"
                f"DIMENSIONS 10 6 4\nPOINT_DATA 240\nSCALARS a vtktype{array.dtype}\n"
                f"LOOKUP_TABLE default\n{words}".encode(),
            }
            runs = [[self.write(name, data)] for name, data in files.items()]
            runs += [[self.save("c.npy", array)], [self.save("swapped.npy", swapped)]]
            bare = self.write("a.bin", array.tobytes("F"))
            for run in [*runs, [bare, "--dims=10x6x4", f"--dtype={array.dtype}"]]:
                with self.subTest(kind=kind, file=run[0]):
                    found = self.listed("label voxels", *run, "--labels=all")
                    self.assertEqual(found, list(zip(labels, [8, 12, 16], strict=True)))
                    self.assertEqual(self.info(*run)["dtype"], array.dtype.name)

    def test_text_that_does_not_fit_64_bits_is_refused(self) -> None:
        text = nrrd(three_boxes([2**64 - 1], "u8"), "ascii").replace(b"615", b"616")
        self.call("info", self.write("a.nrrd", text), status=1)
        self.assertIn("does not fit", self.stderr)

    def test_nan_is_background_and_fractions_are_no_labels(self) -> None:
        array = three_boxes([1, 2, 3], "f4")
        array[0] = np.nan
        array[9] = -0.0
        self.assertEqual(self.listed("label", self.save("a.npy", array)), [(1,), (2,), (3,)])
        array[9, 5, 3] = 2.5
        self.call("info", self.save("a.npy", array), "--labels=all", status=1)
        self.assertRegex(self.stderr, r"whole numbers.* 2\.5.*--iso")


class Segmentation(LabelTest):
    KEYS = (
        b"Segment0_Name:=Lung, left",
        b"Segment0_Layer:=0",
        b"Segment0_LabelValue:=2",
        b"Segment0_Color:=1 0.5 0",
        "Segment1_Name:=Bläschen \\\\ a:=b\\n\x1b[2J".encode(),
        b"Segment1_Layer:=0",
        b"Segment1_LabelValue:=1",
        b"Segment10_Name:=H\xfcfte",
        b"Segment10_Layer:=1",
        b"Segment10_LabelValue:=1",
    )
    ODD_NAME = "Bläschen \\ a:=b\n\x1b[2J"

    def layered(self, *keys: bytes, dtype: str = "u1", encoding: str = "gzip") -> str:
        array = np.stack([three_boxes([1, 2], dtype), three_boxes([0, 0, 1], dtype)]).astype(dtype)
        return self.write("a.seg.nrrd", nrrd(array, encoding, *(keys or self.KEYS)))

    def test_its_layers_are_one_frame_with_names_and_colours(self) -> None:
        for dtype, encoding in (("u1", "gzip"), ("u1", "raw"), (">i2", "raw"), ("u2", "ascii")):
            source = self.layered(dtype=dtype, encoding=encoding)
            self.assertEqual(self.info(source)["frames"], 1)
            self.assertEqual(
                self.listed("layer label name voxels color", source),
                [
                    (0, 1, self.ODD_NAME, 8, None),
                    (0, 2, "Lung, left", 12, "#ff8000"),
                    (1, 1, "Hüfte", 16, None),
                ],
            )
        table = self.call("info", source)
        self.assertRegex(table, r"2 +12 +0 +#ff8000 +Lung, left\n")
        self.assertNotIn("\x1b", table)

    def test_a_layer_can_be_taken_alone_and_a_level_makes_frames_of_them(self) -> None:
        source = self.layered()
        self.assertEqual(self.listed("name voxels", source, "--frame=1"), [("Hüfte", 16)])
        info = self.info(source, "--iso=0.5")
        self.assertEqual((info["frames"], info["smooth"], "labels" in info), (2, 0, False))

    def test_an_older_file_has_a_layer_for_each_segment(self) -> None:
        source = self.layered(b"Segment0_Name:=a", b"Segment1_Name:=b")
        self.assertEqual(self.listed("layer name", source), [(0, "a"), (0, None), (1, "b")])

    def test_a_faulty_key_is_named_but_does_not_hinder_a_level(self) -> None:
        for key, cause in (
            (b"Segment0_Layer:=2", "last layer is 1"),
            (b"Segment0_LabelValue:=one", "Segment0_LabelValue"),
            (b"Segment0_Color:=red", "Segment0_Color"),
        ):
            self.call("info", self.layered(key), status=1)
            self.assertIn(cause, self.stderr)
            self.call("info", self.layered(key), "--iso=0.5")

    def test_a_name_picks_one_part_and_a_number_that_label_in_every_layer(self) -> None:
        source = self.layered()
        self.assertEqual(self.parts(source, "--labels=Hüfte,Lung, left"), ["Lung, left", "Hüfte"])
        self.assertEqual(self.parts(source, "--labels=1"), [self.ODD_NAME, "Hüfte"])

    def test_an_unknown_label_gets_a_list_of_those_there_are(self) -> None:
        for item in ("liver", "3", "0"):
            self.call("info", self.layered(), "--labels", f"1,{item}", status=1)
            self.assertRegex(self.stderr, rf"(?s)no label '{item}'.*2 'Lung, left', 1 'Hüfte'")


class Choosing(LabelTest):
    def test_label_maps_of_every_kind(self) -> None:
        r = distances(48)
        x = np.indices(r.shape)[0]
        many = cells(2000, 64)
        specks = np.zeros((200, 200, 200), "u1")
        for i in range(12):
            specks[15 * i : 15 * i + 3, 50:53, 9 * i : 9 * i + 3] = i + 1
        blocks = np.indices((120,) * 3).T // 4 @ [1, 30, 900]
        for name, array in {
            "mask": r < 12,
            "mask of 255": (r < 12) * np.uint8(255),
            "mask on NaN": np.where(r < 12, 1, np.nan),
            "two halves": 1 + (x > 20),
            "nested": (r < 20) * 1 + (r < 15) + (r < 10) + (r < 5),
            "slabs in order": (r < 20) * (x // 4),
            "organs in a body": np.where(r < 14, cells(12, 48) + 1, r < 22),
            "of both signs": (cells(5, 48) - 3).astype("i1"),
            "ten cells": cells(10, 48).astype("u1"),
            "2,000 cells": many.astype("u2"),
            "2,000 small cells": cells(2000, 40),
            "as floats": many.astype("f4"),
            "of 64 bits": many.astype("u8") + np.uint64(BIG),
            "27,000 blocks": blocks.astype("i4") + 1,
            "specks": specks,
        }.items():
            with self.subTest(name):
                values, counts = np.unique(array, return_counts=True)
                pairs = zip(values.tolist(), counts.tolist(), strict=True)
                expected = [(v, n) for v, n in pairs if v != 0 and v == v]
                info = self.info(self.save("a.npy", array))
                found = [(label["label"], label["voxels"]) for label in info.get("labels", [])]
                self.assertTrue(found == expected, f"{len(found)} labels of {len(expected)}")
                self.assertGreater(info["smooth"], 0)
                self.assertIsInstance(info["iso"], float)

    def test_fields_in_whole_numbers_are_no_label_maps(self) -> None:
        r = distances(64)
        smooth = np.exp(-((r / 16) ** 2))
        noise = np.random.default_rng(1).normal(size=r.shape)
        scan = (np.where(r < 20, 160, 40) + 15 * noise).clip(0, 255).astype("u1")
        bead = np.zeros((200, 200, 200), "u1")
        bead[90:100, 90:100, 90:100] = 200 * np.exp(-((distances(10) / 2.5) ** 2))
        almost = cells(10, 64).astype("f4")
        almost[5, 6, 7] = 0.5
        for name, array in {
            **{f"{n} steps": (n * smooth).astype("u1") for n in (8, 16, 64, 255)},
            "steps of 17": (15 * smooth).astype("u1") * 17,
            "ramp": np.indices(r.shape)[0],
            "distances": (r - 20).round().astype("i1"),
            "truncated distances": (r - 20).round().clip(-2, 2).astype("i1"),
            "soft-edged solid": np.clip(128 * (20 - r), 0, 255).astype("u1"),
            "scan": scan,
            "scan in 4 bits": scan // 16,
            "masked scan": scan * (r < 20),
            "enlarged scan": scan[16:48, 16:48, 16:48].repeat(2, 0).repeat(2, 1).repeat(2, 2),
            "small bead": bead,
            "one fraction": almost,
        }.items():
            with self.subTest(name):
                info = self.info(self.save("a.npy", array))
                self.assertEqual(("labels" in info, info["smooth"]), (False, 0))

    def test_other_masks_get_a_level_and_smoothing(self) -> None:
        ball = distances() < 8
        for outside, inside, side in (
            (0, 0.5, "above"),
            (-1, 1, "above"),
            (100, 200, "above"),
            (1, 0, "below"),
        ):
            info = self.info(self.save("a.npy", np.where(ball, inside, outside)))
            self.assertEqual((info["iso"], info["inside"]), ((inside + outside) / 2, side))
            self.assertEqual(("labels" in info, info["smooth"] > 0), (False, True))

    def test_a_simulation_that_starts_from_a_mask_is_a_field(self) -> None:
        r = distances()
        info = self.info(self.save("a.npy", np.stack([1.0 * (r < 8), np.exp(-r / 8)])))
        self.assertEqual(("labels" in info, info["smooth"], info["iso"]), (False, 0, 0.5))

    def test_flags_overrule_the_choices(self) -> None:
        source = self.save("a.npy", distances() < 8)
        for flag, has_labels, smooth in (("--iso=0.5", False, 0), ("--smooth=3", True, 3)):
            info = self.info(source, flag)
            self.assertEqual(("labels" in info, info["smooth"]), (has_labels, smooth))
        self.assertNotIn("labels", self.info(source, "--inside=below"))
        self.call("info", source, "--labels=all", "--iso=1", status=2)
        self.info("classic", "--labels=all")
        self.assertIn("--labels is ignored", self.stderr)

    @unittest.skipUnless((REAL / "more-files").exists(), "the real files are absent")
    def test_real_files(self) -> None:
        counts = {"example_seg.nii.gz": 41, "SegmentationOverlapping.seg.nrrd": 8}
        counts |= dict.fromkeys(
            ["brain1_label.nrrd", "surface.nii.gz", "BallBinary30x30x30.nhdr"], 1
        )
        endings = (
            ".gz",
            ".nii",
            ".nrrd",
            ".nhdr",
            ".mha",
            ".map",
            ".ccp4",
            ".cube",
            ".npy",
            ".vtk",
        )
        paths = [path for path in REAL.glob("*files/*") if path.suffix in endings]
        self.assertGreater(len(paths), 20)
        for path in [*paths, *REAL.glob("*files/*int*.raw")]:
            with self.subTest(path.name):
                info = self.info(path)
                self.assertEqual(len(info.get("labels", [])), counts.get(path.name, 0))
                self.assertEqual(info.get("inside") == "both", path.name == "benzene-homo.cube")
                self.assertNotEqual(info.get("unknown"), "skip")


class Meshing(LabelTest):
    def test_the_list_picks_parts_by_exact_number(self) -> None:
        source = self.save("a.npy", three_boxes([BIG, BIG + 1, BIG + 2], "u8"))
        self.assertEqual(self.parts(source), [BIG, BIG + 1, BIG + 2])
        self.assertRegex(self.stderr, r"chose a part for each label.*\n.*passes of smoothing")
        self.assertEqual(self.parts(source, f"--labels={BIG + 2},{BIG}"), [BIG, BIG + 2])

    def test_a_label_that_appears_later_in_a_sequence_gets_its_part(self) -> None:
        frames = np.stack([three_boxes([1], "u1"), three_boxes([1, 5], "u1")])
        self.assertEqual(self.parts(self.save("a.npy", frames), "--frame=1"), [1, 5])


if __name__ == "__main__":
    unittest.main()
