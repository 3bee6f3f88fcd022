"""Runs `metamarch lab`."""

import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

PROGRAM = os.environ["METAMARCH_PROGRAM"]


def lab(*arguments: str | Path, **variables: str) -> subprocess.CompletedProcess[str]:
    command = [PROGRAM, "lab", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | variables)


def check(exercise: str, source: str, backend: str = "cpu") -> Any:
    """The report on this answer. By default it keeps to the emulator."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "answer.cu")
        file.write_text(source)
        run = lab(exercise, file, "--json", "--backend", backend)
    assert run.stdout, run.stderr
    report = json.loads(run.stdout)
    assert run.returncode == (0 if report["passed"] else 1), run.stderr
    return report


def exercises() -> list[str]:
    return [entry["name"] for entry in json.loads(lab("--json").stdout)["exercises"]]
