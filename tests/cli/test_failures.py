"""Exit statuses, messages and awkward names."""

import json
import unittest

from program import ProgramTest, distances


class Failures(ProgramTest):
    def assert_fails(self, status: int, message: str, *arguments: object) -> None:
        (self.folder / "old.ply").write_text("old")
        before = sorted(self.folder.iterdir())
        self.assertEqual(self.call("export", "--json", *arguments, status=status), "")
        self.assertIn(message, self.stderr)
        self.assertEqual((self.folder / "old.ply").read_text(), "old")
        self.assertEqual(sorted(self.folder.iterdir()), before)

    def test_a_misspelt_command_is_named(self) -> None:
        self.call("exprot", "classic", "-o", "a.ply", status=2)
        self.assertIn("unknown command 'exprot'", self.stderr)

    def test_a_wrong_command_line_gives_2(self) -> None:
        for message, arguments in {
            "unknown option '--sample'": "--sample 3",
            "--samples: must be from 2 to 32768": "--samples 40000",
            "not a whole number": "--samples 6.5",
            "--iso: 'nan' is not a number": "--iso nan",
            "write it like 1.5": "--time 1,5",
            "--iso needs a value": "--iso --open",
            "must be auto, cuda or cpu": "--backend metal",
            "like 64x64x93": "--dims 4x4",
            "less than N": "--shard 4/4",
            "no last frame": "--frames all",
            "cannot go with": "--frame 0 --frames 0:3",
            "unexpected argument 'more'": "more",
            "only OBJ and PLY can hold quads": "--quads -o a.stl",
            "cannot go with quads": "--quads --triangles 100",
            "only 3MF": "--one-object",
            "unknown mesh format '.fbx'": "-o a.fbx",
        }.items():
            with self.subTest(arguments):
                self.assert_fails(2, message, "classic", "-o", "old.ply", *arguments.split())
        self.assert_fails(2, "--output is required", "classic")
        self.assert_fails(2, "INPUT is required", "-o", "old.ply")
        self.assert_fails(2, "--output needs a value", "classic", "-o", "--open")

    def test_values_may_be_written_in_several_ways(self) -> None:
        volume = self.save("a.npy", distances() - 5)
        for arguments, key, value in [
            ((volume, "--iso", "-.5"), "iso", -0.5),
            ((volume, "--iso=+0.1"), "iso", 0.1),
            ((volume, "--iso", 1, "--iso", "-1e-3"), "iso", -0.001),
            ((volume, "--iso", 0, "--inside", "BeLow"), "inside", "below"),
            (("classic", "--samples", "020"), "samples", 20),
            (("classic", "--samples", "2e1"), "samples", 20),
        ]:
            with self.subTest(arguments):
                output = self.call("export", "--json", "-o", "a.ply", *arguments)
                self.assertEqual(json.loads(output)[key], value)

    def test_other_failures_give_1(self) -> None:
        (self.folder / "bad.json").write_text('{"elements":\n[{"radius": }]}')
        (self.folder / "p.ply").write_text(
            "ply\nformat ascii 1.0\nelement vertex 1\n"
            + "".join(f"property float {axis}\n" for axis in "xyz")
            + "end_header\n0 0 0\n"
        )
        (self.folder / "link.ply").symlink_to("p.ply")
        self.save("a.npy", distances().round())
        (self.folder / "a.raw").write_text("12345678")
        self.save_scene("s.json", {"position": [0, 0, 0], "radius": 1, "strength": 2})
        for message, arguments in {
            "gone.npy: cannot open: No such file": "gone.npy -o old.ply",
            "no such file or built-in scene; those are classic": "clasic -o old.ply",
            "bad.json: line 2, column 13": "bad.json -o old.ply",
            "give both (--dims 64x64x93, --dtype int16)": "a.raw -o old.ply",
            "the values range from 1 to 20": "a.npy -o old.ply --iso 99",
            "range from about 0 to 2": "s.json -o old.ply --iso 3",
            "there is no frame 1": "a.npy -o old.ply --frame 1",
            "the folder no does not exist": "classic -o no/a.ply",
            "it is the input": "p.ply -o link.ply",
        }.items():
            with self.subTest(arguments):
                self.assert_fails(1, message, *arguments.split())

    def test_a_back_end_is_never_swapped_silently(self) -> None:
        cuda = self.info()["cuda"]
        result = self.export("classic", "a.ply", "--samples", 16)
        self.assertEqual(result["backend"], "cpu")
        self.assertIn("using the CPU: ", self.stderr)
        if not cuda["available"]:
            self.assertEqual(self.stderr.count(cuda["description"]), 1)
            self.assert_fails(
                1, cuda["description"], "classic", "-o", "old.ply", "--backend", "cuda"
            )
        else:
            self.assertEqual(self.export("classic", "a.ply", "--backend=cuda")["backend"], "cuda")
        self.assertEqual(self.export("classic", "a.ply", "--backend", "cpu")["backend"], "cpu")
        self.assertEqual(self.stderr, "")

    def test_warnings_leave_the_json_clean(self) -> None:
        self.export(self.save("a.npy", distances()), "a.ply", "--samples", 64)
        self.assertIn("--samples is ignored", self.stderr)
        self.export(self.save_scene("s.json", {"position": [0, 0, 0], "radius": 1, "scael": 2}))
        self.assertIn("line 1: elements[0]: ignored the unknown key 'scael'", self.stderr)

    def test_any_name_is_only_a_name(self) -> None:
        for stem in ("-dash", 'a "b" é 表', "line\nbreak", "100%done#1", "%s{}####"):
            with self.subTest(stem):
                source = self.save_scene(f"{stem}.JSON", {"position": [0, 0, 0], "radius": 1})
                output = self.call("export", "--json", "-o", f"{stem}.PLY", "--", source)
                self.assertEqual(json.loads(output)["output"], f"{stem}.PLY")
                self.assertTrue((self.folder / f"{stem}.PLY").exists())
        self.assertEqual(self.info("-dash.JSON")["count"], 1)


if __name__ == "__main__":
    unittest.main()
