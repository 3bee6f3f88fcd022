"""`render`, and `view --frames`, with no display at all."""

import contextlib
import itertools
import json
import os
import shutil
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path
from typing import Any

import numpy as np
from driver import PATIENCE_S, PROGRAM
from PIL import Image

SMALL = ("--size", "96x64", "--samples", "40", "--quality", "fast")
NO_DISPLAY = {
    name: value
    for name, value in os.environ.items()
    if name not in ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER")
}


def read_png(path: Path) -> Any:
    """An array of rows, columns and channels."""
    with Image.open(path) as picture:
        return np.array(picture, int)


def difference(first: Path, second: Path) -> float:
    """The mean difference between two pictures' bytes."""
    return float(np.abs(read_png(first) - read_png(second)).mean())


def is_encoding(process: int, folder: Path) -> bool:
    """Whether the process holds a nameless file in the test's folder that has begun to fill."""
    for descriptor in Path(f"/proc/{process}/fd").iterdir():
        with contextlib.suppress(FileNotFoundError):
            if descriptor.readlink().parent == folder.resolve() and descriptor.stat().st_size > 0:
                return True
    return False


class RenderTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def run_program(self, *arguments: str, **variables: str) -> subprocess.CompletedProcess[str]:
        environment = NO_DISPLAY | {"XDG_CONFIG_HOME": str(self.folder)} | variables
        command = [PROGRAM, *arguments]
        return subprocess.run(
            command, cwd=self.folder, env=environment, text=True, capture_output=True, check=False
        )

    def report(self, *arguments: str) -> Any:
        result = self.run_program(*arguments, "--json")
        self.assertEqual(result.returncode, 0, result.stderr)
        return json.loads(result.stdout)

    def render(self, scene: str, name: str, *arguments: str) -> Path:
        self.report("render", scene, f"--output={name}", *SMALL, *arguments)
        return self.folder / name

    def names(self) -> list[str]:
        return sorted(path.name for path in self.folder.iterdir())

    def test_classic_shows_red_green_and_blue(self) -> None:
        pixels = read_png(self.render("classic", "a.png"))
        self.assertEqual(pixels.shape, (64, 96, 3))
        for channel in range(3):
            pure = 3 * pixels[..., channel] > pixels.sum(axis=2) + 120
            self.assertGreater(pure.sum(), 20)

    def test_each_material_looks_different(self) -> None:
        materials = ("glossy", "clay", "chrome", "glass", "toon", "normals")
        pictures = [self.render("coral", f"{name}.png", "--material", name) for name in materials]
        pictures.append(self.render("coral", "wire.png", "--wireframe"))
        for first, second in itertools.combinations(pictures, 2):
            self.assertGreater(difference(first, second), 0.1, (first, second))

    def test_a_transparent_picture_keeps_its_subject_and_its_shadow(self) -> None:
        pixels = read_png(self.render("robot", "a.png", "--transparent"))
        self.assertEqual((pixels[0, 0, 3], pixels[20, 48, 3]), (0, 255))
        shadow = (pixels[50:, :, :3] == 0).all(axis=2) & (pixels[50:, :, 3] > 10)
        self.assertGreater(shadow.sum(), 20)

    def test_an_animation_is_the_scene_at_each_time(self) -> None:
        self.render("classic", "f.png", "--frames", "3", "--fps", "2")
        self.assertEqual(self.names(), ["f_0000.png", "f_0001.png", "f_0002.png"])
        later = self.render("classic", "later.png", "--time", "1")
        self.assertLess(difference(later, self.folder / "f_0002.png"), 0.05)
        self.assertGreater(difference(later, self.folder / "f_0000.png"), 1)

    def test_a_turntable_turns(self) -> None:
        self.render("robot", "t##.png", "--turntable", "--frames", "4")
        self.assertGreater(difference(self.folder / "t00.png", self.folder / "t01.png"), 1)

    @unittest.skipUnless(shutil.which("ffprobe"), "ffmpeg is not installed")
    def test_a_video_may_have_any_name(self) -> None:
        video = self.render("classic", "-y pipe:$(é) 'x'.mp4", "--frames", "3", "--size", "65x33")
        self.assertEqual(self.names(), [video.name])
        probe = ["ffprobe", "-v", "error", "-show_entries", "stream=nb_frames", "-of", "csv=p=0"]
        self.assertEqual(subprocess.check_output([*probe, video], text=True).strip(), "3")

    @unittest.skipUnless(shutil.which("ffmpeg"), "ffmpeg is not installed")
    def test_an_interrupted_video_leaves_the_old_file(self) -> None:
        old = self.folder / "a.mp4"
        old.write_text("old")
        command = [PROGRAM, "render", "classic", "-o", "a.mp4", "--frames", "99999", *SMALL]
        for ending in (signal.SIGTERM, signal.SIGKILL):
            with subprocess.Popen(command, cwd=self.folder, env=NO_DISPLAY) as process:
                deadline = time.monotonic() + PATIENCE_S
                while not is_encoding(process.pid, self.folder) and time.monotonic() < deadline:
                    time.sleep(0.05)
                encoding = is_encoding(process.pid, self.folder)
                process.send_signal(ending)
            self.assertEqual((encoding, process.returncode), (True, -ending))
            self.assertEqual((self.names(), old.read_text()), (["a.mp4"], "old"))

    @unittest.skipUnless(shutil.which("ffmpeg"), "ffmpeg is not installed")
    def test_a_video_that_is_cut_short_is_an_error_and_leaves_the_old_file(self) -> None:
        for kind in ("mp4", "webm", "gif"):
            old = self.folder / f"a.{kind}"
            old.write_text("old")
            limited = ["sh", "-c", 'ulimit -f 1; exec "$@"', "sh", PROGRAM, "render", "classic"]
            command = [*limited, "-o", old.name, "--frames", "4", *SMALL]
            environment = NO_DISPLAY | {"MESA_SHADER_CACHE_DISABLE": "true"}
            done = subprocess.run(command, cwd=self.folder, env=environment, capture_output=True)
            self.assertEqual((done.returncode, old.read_text()), (1, "old"))
            self.assertIn(b"ffmpeg failed", done.stderr)

    @unittest.skipUnless(shutil.which("ffprobe"), "ffmpeg is not installed")
    def test_a_video_keeps_its_greens(self) -> None:
        scene = '{"elements": [], "view": {"backdrop": "#10c020", "ground": false}}'
        (self.folder / "green.json").write_text(scene)
        with Image.open(self.render("green.json", "a.png")) as still:
            wanted = still.convert("RGB").resize((1, 1)).tobytes()
        video = self.render("green.json", "a.mp4", "--frames", "2")
        probe = ["ffprobe", "-v", "error", "-of", "csv=p=0", "-show_entries", "stream=color_space"]
        self.assertEqual(subprocess.check_output([*probe, video], text=True).strip(), "bt709")
        subprocess.run(["ffmpeg", "-v", "error", "-i", video, self.folder / "b%d.png"], check=True)
        with Image.open(self.folder / "b1.png") as frame:
            shown = frame.convert("RGB").resize((1, 1)).tobytes()
        self.assertLessEqual(max(abs(a - b) for a, b in zip(wanted, shown, strict=True)), 3)

    @unittest.skipUnless(shutil.which("ffprobe"), "ffmpeg is not installed")
    def test_each_kind_of_video_is_written_through_a_link(self) -> None:
        probe = ["ffprobe", "-v", "error", "-count_frames", "-of", "csv=p=0", "-show_entries"]
        for kind in ("mp4", "mov", "mkv", "webm", "gif"):
            target = self.folder / f"target.{kind}"
            target.touch(0o600)
            (self.folder / f"link.{kind}").symlink_to(target)
            self.assertTrue(self.render("classic", f"link.{kind}", "--frames", "2").is_symlink())
            frames = subprocess.check_output([*probe, "stream=nb_read_frames", target], text=True)
            self.assertEqual((frames.strip(), target.stat().st_mode & 0o777), ("2", 0o600))

    def test_wrong_requests_name_their_cause(self) -> None:
        for arguments, status, words in [
            (("render", "classic", "-o", "a.jpg"), 2, ".png"),
            (("render", "classic", "-o", "a.png", "--size", "big"), 2, "--size"),
            (("render", "classic", "-o", "a.mp4", "--transparent"), 2, "transparent"),
            (("render", "classic", "-o", "a.mp4"), 1, "ffmpeg"),
            (("render", "classic", "-o", "nowhere/a.png"), 1, "nowhere"),
            (("view",), 1, "no display"),
        ]:
            result = self.run_program(*arguments, PATH="")
            self.assertEqual(result.returncode, status, arguments)
            self.assertIn(words, result.stderr)
        self.assertEqual(self.names(), [])

    def test_view_reports_the_mesh_that_export_writes(self) -> None:
        arguments = ("classic", "--time", "2", "--samples", "40")
        exported = self.report("export", *arguments, "-o", "a.ply")
        window = ("--frames", "2", "--size", "320x200", "--screenshot", "a.png")
        viewed = self.report("view", *arguments, *window)
        self.assertEqual(viewed["triangles"], exported["triangles"])
        self.assertEqual(viewed["backend"], exported["backend"])
        self.assertGreater(viewed["frame_ms"], 0)
        self.assertEqual(len(read_png(self.folder / "a.png")), 200)
        self.assertEqual(self.names(), ["a.ply", "a.png"])

    def test_the_copy_path_draws_what_interop_draws(self) -> None:
        direct = self.report("render", "classic", "-o", "a.png", *SMALL)
        if not direct["interop"]:
            self.skipTest("needs a GPU that both CUDA and OpenGL use")
        copied = self.report("render", "classic", "-o", "b.png", "--no-interop", *SMALL)
        self.assertEqual((copied["backend"], copied["interop"]), ("cuda", False))
        self.assertEqual(difference(self.folder / "a.png", self.folder / "b.png"), 0)


if __name__ == "__main__":
    unittest.main()
