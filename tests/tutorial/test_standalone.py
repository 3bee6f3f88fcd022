"""Every lesson, saved as one file, builds with the command at its top and with nothing else."""

import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from test_command import LESSONS, tutorial


class StandaloneTest(unittest.TestCase):
    def test_every_lesson_builds_and_runs(self) -> None:
        has_gpu = json.loads(tutorial("hello", "--json").stdout)["device"] is not None
        for lesson in LESSONS:
            with self.subTest(lesson), tempfile.TemporaryDirectory() as folder:
                file = Path(folder, "my lesson.cu")
                self.assertEqual(tutorial(lesson, "--save", str(file)).returncode, 0)
                command = re.findall(r"^//   (nvcc .*)$", file.read_text(), re.MULTILINE)[0]
                run = subprocess.run(
                    command, shell=True, cwd=folder, capture_output=True, text=True
                )
                self.assertTrue(os.access(file.with_suffix(""), os.X_OK), run.stderr)
                self.assertNotRegex(run.stderr, r"\.cu\S*: warning")
                if has_gpu:
                    self.assertEqual(run.returncode, 0, run.stderr)
                    self.assertIn("verified", run.stdout)
                    self.assertNotIn("WRONG", run.stdout)
                else:
                    self.assertRegex(run.stderr, r"Failed: .*cudaError")


if __name__ == "__main__":
    unittest.main()
