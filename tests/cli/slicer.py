"""3MF files as Python's own zip and XML readers see them, and as PrusaSlicer does."""

import re
import subprocess
import zipfile
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

CORE = {"": "http://schemas.microsoft.com/3dmanufacturing/core/2015/02"}


def read_3mf(path: Path, entry: str = "3D/3dmodel.model") -> Any:
    with zipfile.ZipFile(path) as archive:
        return ElementTree.fromstring(archive.read(entry))


def prusa(path: Path, *arguments: str) -> str:
    command = ["prusa-slicer", "--datadir", "prusa", *arguments, path.name]
    return subprocess.check_output(command, cwd=path.parent, text=True, errors="replace")


def prusa_objects(path: Path, *arguments: str) -> list[dict[str, str]]:
    """What it says of each object: size_x, manifold, and the repairs that it had to make."""
    blocks = prusa(path, "--info", *arguments).split(f"[{path.name}]")[1:]
    return [dict(re.findall(r"(\w+) = +(\S+)", block)) for block in blocks]


def heights_by_tool(path: Path, tools: int) -> dict[int, tuple[float, float]]:
    """Slices, and gives the lowest and the highest layer whose outer wall each tool prints."""
    nozzles = ",".join(["0.4"] * tools)
    prusa(path, "-g", "--nozzle-diameter", nozzles, "--skirts", "0", "-o", "print.gcode")
    layers: dict[int, list[float]] = {}
    tool, height, kind = 0, 0.0, ""
    for line in (path.parent / "print.gcode").read_text().splitlines():
        if re.fullmatch(r"T\d+", line):
            tool = int(line[1:])
        elif line.startswith(";Z:"):
            height = float(line[3:])
        elif line.startswith(";TYPE:"):
            kind = line[6:]
        elif kind == "External perimeter" and re.match(r"G1 X.* E", line):
            layers.setdefault(tool, []).append(height)
    return {tool: (min(heights), max(heights)) for tool, heights in layers.items()}
