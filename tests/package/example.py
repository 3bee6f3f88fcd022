"""Builds examples/ as a project of its own, and runs it."""

import os
import re
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["METAMARCH_PROGRAM"]).parent


class PackageTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory(prefix="metamarch-")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def stand_in(self, name: str, script: str) -> None:
        """Writes a shell script to the folder's bin, for a test to put first on its PATH."""
        file = self.folder / "bin" / name
        file.parent.mkdir(exist_ok=True)
        file.write_text(f"#!/bin/sh\n{script}\n")
        file.chmod(0o755)

    def stand_in_driver(self, *cards: str, banner: str = "") -> None:
        """An nvidia-smi that knows GPUs of these compute capabilities."""
        query = "--query-gpu=compute_cap --format=csv,noheader"
        listing = "printf '%s\\n' " + shlex.join(cards)
        self.stand_in(
            "nvidia-smi", f'if [ "$*" = "{query}" ]; then {listing}; else echo "| {banner} |"; fi'
        )

    def call(self, *command: str | Path) -> str:
        """Runs a command that must succeed, and returns its standard output."""
        run = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(run.returncode, 0, f"{command}\n{run.stdout}\n{run.stderr}")
        return run.stdout

    def check_example(self, *options: str) -> None:
        # CMake stops if the library asks for any of these.
        barred = ["SDL2", "OpenGL", "GLEW", "glm", "imgui", "GTest"]
        options += tuple(f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in barred)
        self.call("cmake", "-S", SOURCE / "examples", "-B", "example", *options)
        self.call("cmake", "--build", "example", "--parallel", str(os.cpu_count()))

        program = self.folder / "example/two_balls"
        triangles = int(self.call(program).split()[0])
        self.assertGreater(triangles, 1000)
        self.assertIn(
            b"element face %d\n" % triangles, (self.folder / "two_balls.ply").read_bytes()
        )
        self.assertNotRegex(self.call("ldd", program), "libSDL|libGL|libOpenGL")

        only_meshes = self.folder / "example/mesh_array"
        self.assertGreater(int(self.call(only_meshes).split()[0]), 1000)
        needed = re.findall(r"NEEDED +([^.\s]+)", self.call("objdump", "-p", only_meshes))
        runtime = re.compile(r"ld-linux.*|lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+)")
        libraries = {name for name in needed if not runtime.fullmatch(name)}
        self.assertEqual(libraries - {"libhwy"}, {"libtbb"})  # Highway may be static.
        # The readers' header-only libraries would come with the readers themselves.
        self.assertIn("metamarch::writeMesh", self.call("nm", "-C", program))
        self.assertNotRegex(self.call("nm", "-C", only_meshes), "metamarch::io::|nlohmann|gemmi")
