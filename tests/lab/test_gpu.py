"""The emulator against a real GPU, Nsight Compute and compute-sanitizer."""

import csv
import json
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from answers import FILES, MISTAKES, RIGHT, Answer, add, solution
from checking import PROGRAM, check, exercises

ON_GPU = str(Path(PROGRAM).with_name("lab_on_gpu"))
SOLUTIONS = [Answer(name, "solution", solution(name)) for name in exercises()]

# Ours, and Nsight Compute's names for them.
METRICS = {
    (ours, count): f"l1tex__{unit}_op_{op}.sum"
    for ours, op in [("loads", "ld"), ("stores", "st")]
    for count, unit in [
        ("requests", "t_requests_pipe_lsu_mem_global"),
        ("sectors", "t_sectors_pipe_lsu_mem_global"),
        ("bank_conflicts", "data_bank_conflicts_pipe_lsu_mem_shared"),
    ]
}


def under(tool: list[str], answer: Answer) -> str:
    """What the tool says of one launch of the answer."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "answer.cu").write_text(answer.source)
        command = [*tool, ON_GPU, answer.exercise, "answer.cu"]
        return subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout


def sanitize(tool: str, answer: Answer) -> set[int]:
    """The lines that compute-sanitizer blames."""
    options = ["--tool", tool, "--target-processes", "application-only", "--print-limit", "0"]
    said = under(["compute-sanitizer", *options], answer)
    assert "SUMMARY" in said, said
    return {int(line) for line in re.findall(r"kernel\.cu:(\d+)", said)}


class GpuTest(unittest.TestCase):
    def test_right_answers_give_the_same_result_on_the_gpu(self) -> None:
        play = Answer("play", "start", (FILES / "play.cu").read_text())
        plain = Answer(
            "play", "no __device__", play.source.replace("__device__ float d", "float d")
        )
        answers = [*SOLUTIONS, *RIGHT, play, plain]
        with ThreadPoolExecutor(4) as pool:
            reports = pool.map(lambda a: check(a.exercise, a.source, "cuda"), answers)
        for answer, report in zip(answers, reports, strict=True):
            with self.subTest(f"{answer.exercise}: {answer.name}"):
                self.assertEqual((report["findings"], report["ran_on"]), ([], "gpu"))
                self.assertGreater(report["kernel_ms"], 0)

    def test_what_only_nvcc_refuses_is_a_finding(self) -> None:
        source = add(
            "if (i < n) c[i] = sum(a[i], b[i]);", "float sum(float a, float b) { return a + b; }"
        )
        first = check("add", source, "cuda")["findings"][0]
        self.assertEqual((first["kind"], first["line"]), ("compile", 4))
        self.assertIn("__host__", first["message"])

    @unittest.skipUnless(shutil.which("ncu"), "Nsight Compute is not installed")
    def test_counts_agree_with_nsight_compute(self) -> None:
        for file in ["transpose.cu", "transpose.solved.cu", "banks.solved.cu"]:
            with self.subTest(file):
                answer = Answer("transpose", file, (FILES / file).read_text())
                said = under(["ncu", "--csv", "--metrics", ",".join(METRICS.values())], answer)
                rows = csv.DictReader(line for line in said.splitlines() if line.startswith('"'))
                theirs = {r["Metric Name"]: int(r["Metric Value"].replace(",", "")) for r in rows}
                report = check("transpose", answer.source)
                ours = {name: report[side][count] for (side, count), name in METRICS.items()}
                print(file, [(ours[name], theirs.get(name)) for name in ours], file=sys.stderr)
                self.assertEqual(ours, theirs)

    @unittest.skipUnless(shutil.which("compute-sanitizer"), "compute-sanitizer is not installed")
    def test_findings_agree_with_compute_sanitizer(self) -> None:
        # memcheck does not see into a thread's own arrays. racecheck sees only shared memory, and
        # does not report a plain write that races with an atomic.
        cases = [
            ("memcheck", a)
            for a in MISTAKES
            if a.kind == "out-of-bounds" and a.name != "local array"
        ]
        cases += [
            ("racecheck", a)
            for a in MISTAKES
            if a.kind == "race" and "__shared__" in a.source and "atomic" not in a.source
        ]
        cases += [("memcheck", a) for a in SOLUTIONS]
        cases += [("racecheck", a) for a in SOLUTIONS + RIGHT if "__shared__" in a.source]
        with ThreadPoolExecutor(4) as pool:
            blamed = pool.map(lambda case: sanitize(*case), cases)
        for (tool, answer), lines in zip(cases, blamed, strict=True):
            with self.subTest(f"{tool}, {answer.exercise}: {answer.name}"):
                print(tool, answer.exercise, answer.name, lines, file=sys.stderr)
                if answer.kind is None:
                    self.assertEqual(lines, set())
                else:
                    self.assertIn(answer.line, lines)


if __name__ == "__main__":
    hello = subprocess.check_output(
        [PROGRAM, "tutorial", "hello", "--json"], stderr=subprocess.DEVNULL
    )
    if json.loads(hello)["device"] is None:
        print("Skipped: there is no GPU")
        sys.exit(77)
    unittest.main()
