"""Runs the program in a scratch folder, and reads its meshes without any of its code."""

import json
import os
import re
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

import numpy as np

PROGRAM = str(Path(os.environ.get("METAMARCH_PROGRAM", "build/metamarch")).resolve())
ROOT = Path(__file__).resolve().parents[2]


class ProgramTest(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory(prefix="metamarch-test-")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.stderr = ""

    def call(self, *arguments: object, status: int = 0) -> str:
        """Returns standard output, and leaves standard error in self.stderr."""
        done = subprocess.run(
            [PROGRAM, *map(str, arguments)],
            cwd=self.folder,
            capture_output=True,
            text=True,
            errors="replace",
        )
        self.stderr = done.stderr
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stdout

    def info(self, *arguments: object) -> Any:
        return json.loads(self.call("info", "--json", *arguments))

    def export(self, source: object, output: str = "out.ply", *arguments: object) -> Any:
        return json.loads(self.call("export", source, "-o", output, "--json", *arguments))

    def save(self, name: str, array: Any) -> str:
        np.save(self.folder / name, array)
        return name

    def save_scene(self, name: str, *elements: dict[str, Any]) -> str:
        (self.folder / name).write_text(json.dumps({"version": 1, "elements": elements}))
        return name

    def assert_near(self, actual: Any, expected: Any, tolerance: float) -> None:
        np.testing.assert_allclose(actual, expected, rtol=0, atol=tolerance)

    def assert_nothing_to_repair(self, name: str) -> None:
        report = subprocess.check_output(["admesh", name], cwd=self.folder, errors="replace")
        for fault in (
            "Total disconnected facets",
            "Degenerate facets",
            "Edges fixed",
            "Facets removed",
            "Facets added",
            "Facets reversed",
            "Backwards edges",
            "Normals fixed",
        ):
            self.assertEqual(re.findall(rf"{fault}\s*:\s*(\d+)", report), ["0"], fault)


def distances(size: int = 24) -> Any:
    """A cube of each sample's distance from its centre."""
    return np.sqrt(((np.indices((size,) * 3) - (size - 1) / 2) ** 2).sum(0))


def read_ply(path: Path) -> tuple[Any, Any]:
    """The vertex records and the triangles."""
    header, body = path.read_bytes().split(b"end_header\n", 1)
    text = header.decode()
    types = {"float": "<f4", "double": "<f8", "uchar": "u1", "int": "<i4"}
    fields = [(name, types[t]) for t, name in re.findall(r"property (\w+) (\w+)\n", text)]
    vertices = np.frombuffer(body, fields, int(re.findall(r"vertex (\d+)", text)[0]))
    faces = np.frombuffer(body[vertices.nbytes :], [("n", "u1"), ("indices", "<i4", 3)])
    return vertices, faces["indices"]


def columns(records: Any, names: str = "x y z") -> Any:
    return np.stack([records[name] for name in names.split()], 1)


def read_obj(path: Path, keyword: str) -> Any:
    rows = [line.split() for line in path.read_text().splitlines()]
    return np.array([row[1:] for row in rows if row[0] == keyword], float)


def read_glb(path: Path) -> tuple[Any, dict[str, Any]]:
    """The JSON, and the vertex attributes."""
    data = path.read_bytes()
    length = struct.unpack_from("<I", data, 12)[0]
    gltf = json.loads(data[20 : 20 + length])
    arrays = {}
    for name, index in gltf["meshes"][0]["primitives"][0]["attributes"].items():
        accessor = gltf["accessors"][index]
        start = 28 + length + gltf["bufferViews"][accessor["bufferView"]]["byteOffset"]
        width = 1 if accessor["type"] == "SCALAR" else int(accessor["type"][-1])
        kind = {5126: "<f4", 5123: "<u2"}[accessor["componentType"]]
        arrays[name] = np.frombuffer(data, kind, accessor["count"] * width, start).reshape(
            -1, width
        )
    return gltf, arrays
