"""`metamarch lab`, as a learner or a teacher at a terminal meets it."""

import json
import signal
import struct
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

import numpy
from answers import add, changed, solution
from checking import PROGRAM, check, exercises, lab


class CommandTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory(prefix="metamarch test ")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.file = self.folder / "my 'ånswer' $1.cu"

    def test_every_exercise_has_a_goal_and_hints(self) -> None:
        self.assertLessEqual({"add", "reduce", "transpose"}, set(exercises()))
        for name in exercises():
            with self.subTest(name):
                self.assertRegex(lab(name).stdout, r"(?s)__global__ void .{100,}\nHints\n\n- ")

    def test_a_finding_reads_like_a_compilers(self) -> None:
        self.file.write_text(changed("add", "if (i < n)", ""))
        run = lab("add", self.file)
        self.assertEqual(run.returncode, 1)
        self.assertIn(f"{self.file}:5: out-of-bounds: Thread 232 of block 3", run.stdout)
        self.assertIn("Ran in the emulator, which gives no time", run.stdout)

    def test_the_emulator_gives_no_time(self) -> None:
        report = check("add", solution("add"))
        self.assertEqual((report["ran_on"], report["kernel_ms"]), ("emulator", None))

    def test_the_data_is_fresh(self) -> None:
        source = add('if (i == 0) printf("%f %f", a[0], b[0]);')
        self.assertNotEqual(check("add", source)["output"], check("add", source)["output"])

    def test_saving_does_not_replace_work(self) -> None:
        for _ in range(2):
            self.assertEqual(lab("add", "--save", self.file).returncode, 0)
        self.assertIn("__global__ void add(", self.file.read_text())
        self.file.write_text("// precious")
        run = lab("add", "--save", self.file)
        self.assertEqual((run.returncode, self.file.read_text()), (1, "// precious"))
        self.assertIn("may hold your work", run.stderr)

    def test_a_file_reads_the_same_however_it_was_saved(self) -> None:
        source = changed("add", "if (i < n)", "", "  int", "\u00a0 int", "every", "évery")
        for encoding, line_end in [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\r")]:
            with self.subTest(encoding):
                self.file.write_bytes(source.replace("\n", line_end).encode(encoding))
                first = json.loads(lab("add", self.file, "--json").stdout)["findings"][0]
                self.assertEqual((first["kind"], first["line"]), ("out-of-bounds", 5))

    def test_bytes_that_are_not_utf8_still_give_json(self) -> None:
        self.file.write_bytes(add('if (i == 0) printf("é\\33[2J");').encode("latin-1"))
        command = [PROGRAM, "lab", "add", str(self.file), "--json"]
        run = subprocess.run(command, capture_output=True)
        self.assertEqual(json.loads(run.stdout)["output"], "\ufffd\33[2J")
        self.assertNotIn(b"\33", run.stderr)

    def test_endless_printing_is_cut_short(self) -> None:
        report = check("add", add('for (int k = 0; k < 100; ++k) printf("thread %d\\n", i);'))
        self.assertLess(len(report["output"]), 20000)
        self.assertIn("left out", report["output"])

    def test_code_that_ends_its_process_is_a_crash(self) -> None:
        first = check("add", add("_Exit(3);"))["findings"][0]
        self.assertEqual(first["kind"], "crash")
        self.assertIn("exit status 3", first["message"])

    def test_names_the_package_of_a_missing_compiler(self) -> None:
        self.file.write_text(solution("add"))
        run = lab("add", self.file, "--json", PATH=str(self.folder))
        self.assertEqual((run.returncode, run.stdout), (1, ""))
        self.assertIn("apt install g++", run.stderr)

    def test_bad_input_names_the_cause(self) -> None:
        self.file.write_bytes(b"\x7fELF\x02\x01\x01\0\0\0" * 99)
        cases: list[tuple[list[str | Path], int, str]] = [
            (["ad"], 2, "the exercises are add, stride"),
            (["add", "a.cu", "--save", "b.cu"], 2, "either"),
            (["add", "a.cu", "-o", "a.stl"], 2, "for free play"),
            (["add", self.folder / "none.cu"], 1, "No such file"),
            (["add", self.folder], 1, "Is a directory"),
            (["add", self.file], 1, "not a text file"),
        ]
        for arguments, status, cause in cases:
            with self.subTest(cause):
                run = lab(*arguments)
                self.assertEqual((run.returncode, run.stdout), (status, ""))
                self.assertIn(cause, run.stderr)

    def test_being_stopped_leaves_nothing_behind(self) -> None:
        self.file.write_text(add("", 'extern "C" int pause(); int stuck = pause();'))
        temporary = self.folder / "temporary"
        temporary.mkdir()
        command = ["env", f"TMPDIR={temporary}", PROGRAM, "lab", "add", str(self.file)]
        for stop in (signal.SIGINT, signal.SIGKILL):
            with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
                while not list(temporary.glob("*/*.so")) and process.poll() is None:
                    time.sleep(0.02)
                process.send_signal(stop)
            self.assertEqual(process.returncode, -stop)
            deadline = time.monotonic() + 30
            while any(temporary.iterdir()) and time.monotonic() < deadline:
                time.sleep(0.02)
            self.assertEqual(list(temporary.iterdir()), [])

    def test_free_play_exports_the_shape_at_the_time(self) -> None:
        self.file.write_text(
            "float density(float3 p, float t) { return t - norm3df(p.x, p.y, p.z); }"
        )
        mesh = self.folder / "ball.stl"
        run = lab("play", self.file, "-o", mesh, "--time", "0.5")
        self.assertEqual(run.returncode, 0, run.stdout + run.stderr)
        data = mesh.read_bytes()
        triangles = numpy.frombuffer(
            data, [("normal", "3f4"), ("corners", "(3,3)f4"), ("", "u2")], offset=84
        )
        self.assertEqual(len(triangles), struct.unpack_from("<I", data, 80)[0])
        corners = triangles["corners"].astype(float)
        numpy.testing.assert_allclose(numpy.linalg.norm(corners, axis=2), 0.5, atol=1e-3)
        self.assertAlmostEqual(numpy.linalg.det(corners).sum() / 6, 4 / 3 * numpy.pi / 8, 2)


if __name__ == "__main__":
    unittest.main()
