"""`metamarch tutorial`, as a user at a terminal meets it."""

import json
import os
import re
import resource
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

PROGRAM = os.environ["METAMARCH_PROGRAM"]
LESSONS = [
    "hello",
    "vector-add",
    "pinned-memory",
    "grid-2d",
    "dot-product",
    "block-size",
    "complex-computation",
    "marching-cubes",
]


def tutorial(*arguments: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run([PROGRAM, "tutorial", *arguments], capture_output=True, text=True)


class CommandTest(unittest.TestCase):
    def test_lists_the_lessons(self) -> None:
        self.assertEqual(re.findall(r"^  (\S+)", tutorial().stdout, re.MULTILINE), LESSONS)

    def test_json_is_alone_on_standard_output(self) -> None:
        for lesson in LESSONS:
            with self.subTest(lesson):
                smaller = ["--count", "1000"] if lesson == "block-size" else []
                run = tutorial(lesson, "--json", *smaller)
                self.assertEqual(run.returncode, 0, run.stderr)
                report = json.loads(run.stdout)
                self.assertEqual(report["lesson"], lesson)
                self.assertGreaterEqual(report["host_ms"], 0)
                if report["device"] is None:
                    self.assertEqual((report["device_ms"], report["verified"]), (None, None))
                    self.assertEqual({version["side"] for version in report["versions"]}, {"host"})
                    self.assertIs(report["emulator"]["verified"], True)
                    self.assertIn("ran in the emulator", run.stderr)
                    self.assertNotRegex(
                        run.stderr, r"\[GPU\]|\[emulator\].* ms|On this GPU|Device pro"
                    )
                else:
                    self.assertIsNone(report["emulator"])
                    self.assertGreater(report["device_ms"], 0)
                    self.assertIs(report["verified"], True)

    def test_hello_says_hello_with_or_without_a_gpu(self) -> None:
        self.assertRegex(tutorial("hello").stdout, "The (GPU|emulator) says: HELLO WORLD!")

    def test_the_cpu_back_end_runs_no_kernel(self) -> None:
        run = tutorial("hello", "--backend", "cpu", "--json")
        self.assertIsNone(json.loads(run.stdout)["emulator"])
        self.assertIn("only the CPU half ran", run.stderr)

    def test_the_saved_hello_is_short(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "hello.cu")
            tutorial("hello", "--block-size", "5", "--save", str(file))
            self.assertLess(len(file.read_text().splitlines()), 60)
            self.assertIn("sayHello<<<1, 5>>>();", file.read_text())

    def test_vector_add_shows_ten_right_sums(self) -> None:
        sums = re.findall(r"^ +(\d+) \+ +(\d+) = +(\d+)$", tutorial("vector-add").stdout, re.M)
        self.assertEqual(len(sums), 10)
        for a, b, c in sums:
            self.assertTrue(1 <= int(a) <= 1000 and 1 <= int(b) <= 1000)
            self.assertEqual(int(a) + int(b), int(c))

    def test_explains_too_large_a_block(self) -> None:
        run = tutorial("vector-add", "--block-size", "2048")
        self.assertEqual(run.returncode, 0, run.stderr)
        self.assertIn("at most 1,024 threads", run.stdout)

    def test_prints_no_device_time_that_it_did_not_measure(self) -> None:
        output = tutorial("complex-computation", "--backend", "cpu").stdout
        self.assertRegex(output, r"Host processing took \d+\.\d+ seconds")
        self.assertNotIn("Device processing", output)

    def test_wrong_command_lines_name_the_cause(self) -> None:
        for arguments, cause in [
            ("vector", "the lessons are hello, vector-add"),
            ("hello --exponent 3", "hello takes --block-size"),
            ("hello --scene classic", "for marching-cubes"),
            ("dot-product --block-size 100", "a power of two"),
            ("vector-add --count 0", "from 1 to"),
            ("vector-add --count 1.5", "--count"),
            ("hello --save hello.txt", "ends in .cu"),
        ]:
            with self.subTest(arguments):
                run = tutorial(*arguments.split())
                self.assertEqual((run.returncode, run.stdout), (2, ""))
                self.assertIn(cause, run.stderr)

    def test_refuses_what_cannot_fit(self) -> None:
        run = tutorial("complex-computation", "--exponent", "45", "--json")
        self.assertEqual((run.returncode, run.stdout), (1, ""))
        self.assertIn("512 TiB of host memory", run.stderr)

    @unittest.skipIf(b"__asan_init" in Path(PROGRAM).read_bytes(), "ASan needs all address space")
    def test_refuses_what_cannot_fit_under_a_cap(self) -> None:
        run = subprocess.run(
            [PROGRAM, "tutorial", "vector-add", "--count", "200000000"],
            capture_output=True,
            text=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31)),
        )
        self.assertEqual(run.returncode, 1)
        self.assertIn("3.73 GiB of host memory", run.stderr)

    def test_ctrl_c_stops_a_long_run(self) -> None:
        command = [PROGRAM, "tutorial", "complex-computation", "--exponent", "16"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            assert process.stdout is not None
            next(line for line in process.stdout if line.startswith("n = 2^16"))
            process.send_signal(signal.SIGINT)
            self.assertNotIn("Host processing", process.stdout.read())
        self.assertEqual(process.returncode, -signal.SIGINT)

    def test_a_saved_lesson_has_the_settings(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "mine.cu")
            tutorial("vector-add", "--count", "77", "--save", str(file))
            self.assertIn("vectorAdd(lab, /*count=*/77, /*block_size=*/256);", file.read_text())


if __name__ == "__main__":
    unittest.main()
