"""Runs the real window on a display of its own, and works it with a real mouse and keyboard.

The window says where its widgets are and what they show in the file that METAMARCH_UI_REPORT names
(see app/ui/test_report.hpp). All input goes through the X server, by xdotool.
METAMARCH_PROGRAM names the program; ctest sets it.
"""

import json
import os
import struct
import subprocess
import tempfile
import time
import unittest
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

PROGRAM = os.environ.get("METAMARCH_PROGRAM", str(Path("build/metamarch").resolve()))
PATIENCE_S = 120

Point = tuple[float, float]


def changed_share(before: bytes, after: bytes) -> float:
    """The share of two pictures' pixels whose green differs clearly."""
    greens = list(zip(before[1::4], after[1::4], strict=True))
    return sum(abs(a - b) > 8 for a, b in greens) / len(greens)


class Display:
    """An Xvfb server, whose screen is mirrored in a file."""

    def __init__(self, folder: Path, size: tuple[int, int]) -> None:
        self.screen_file = folder / "Xvfb_screen0"
        screen = f"{size[0]}x{size[1]}x24"
        self.server = subprocess.Popen(
            ["Xvfb", "-displayfd", "1", "-screen", "0", screen, "-fbdir", str(folder), "-noreset"],
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        )
        assert self.server.stdout is not None
        self.name = ":" + self.server.stdout.readline().strip()
        self.server.stdout.close()

    def pixels(self, rectangle: list[float]) -> bytes:
        """The blue, green, red and padding bytes of a part of the screen, row by row."""
        data = self.screen_file.read_bytes()
        header = struct.unpack(">20I", data[:80])  # An XWD file, with a palette after its header.
        start, stride = header[0] + 12 * header[19], header[12]
        left, top, right, bottom = (int(edge) for edge in rectangle)
        rows = (start + y * stride for y in range(top, bottom))
        return b"".join(data[row + 4 * left : row + 4 * right] for row in rows)

    def close(self) -> None:
        self.server.terminate()
        self.server.wait()


class Window:
    """The program, with its settings and its working directory in `folder`."""

    def __init__(self, display: Display, folder: Path, *arguments: str, **variables: str) -> None:
        self.display = display
        self.report_file = folder / "report.json"
        self.report_file.unlink(missing_ok=True)
        self.environment = os.environ | {
            "DISPLAY": display.name,
            "SDL_VIDEODRIVER": "x11",
            "XDG_CONFIG_HOME": str(folder / "config"),
            "METAMARCH_UI_REPORT": str(self.report_file),
            "METAMARCH_SCALE": "1",
            **variables,
        }
        self.process = subprocess.Popen([PROGRAM, *arguments], env=self.environment, cwd=folder)
        try:
            self.wait_until("the first frame", self.report_file.exists)
            search = ["xdotool", "search", "--sync", "--name", "metamarch$"]
            self.id = subprocess.check_output(search, env=self.environment, text=True).split()[-1]
            self.xdotool("windowmove", self.id, "0", "0", "windowfocus", "--sync", self.id)
        except BaseException:
            self.kill()
            raise

    def report(self) -> Any:
        return json.loads(self.report_file.read_text(encoding="utf-8"))

    def value(self, name: str) -> Any:
        """What the last frame reported under this name, or None."""
        return self.report()["values"].get(name)

    def shows(self, name: str) -> bool:
        return name in self.report()["widgets"]

    def wait_until(self, what: str, condition: Callable[[], Any]) -> Any:
        """Returns the condition's first true result."""
        deadline = time.monotonic() + PATIENCE_S
        while not (result := condition()):
            if self.process.poll() is not None:
                raise AssertionError(f"the program ended ({self.process.returncode}) before {what}")
            if time.monotonic() > deadline:
                raise AssertionError(f"gave up waiting for {what}: {self.report()['values']}")
            time.sleep(0.02)
        return result

    def wait_for(self, name: str, expected: Any) -> None:
        self.wait_until(f"{name} to be {expected!r}", lambda: self.value(name) == expected)

    def wait_idle(self) -> None:
        """Waits until the window has nothing left to mesh or draw. The scene must be paused."""
        self.wait_for("idle", 1)

    def rectangle(self, name: str) -> list[float]:
        """Left, top, right and bottom of a widget, once it is shown."""
        return list(self.wait_until(name, lambda: self.report()["widgets"].get(name)))

    def centre(self, target: str | Point) -> Point:
        if not isinstance(target, str):
            return target
        left, top, right, bottom = self.rectangle(target)
        return (left + right) / 2, (top + bottom) / 2

    def xdotool(self, *arguments: str) -> None:
        subprocess.run(["xdotool", *arguments], env=self.environment, check=True)

    def act(self, releases: int, *arguments: str) -> None:
        """Sends input, and waits until the window has taken it and laid itself out again."""
        expected = self.value("releases") + releases
        self.xdotool(*arguments)
        self.wait_until(f"{arguments}", lambda: self.value("settled_releases") >= expected)

    def move_to(self, target: str | Point) -> list[str]:
        x, y = self.centre(target)
        return ["mousemove", "--window", self.id, str(round(x)), str(round(y))]

    def click(self, target: str | Point, button: int = 1) -> None:
        self.act(1, *self.move_to(target), "click", str(button))

    def drag(self, target: str | Point, by: Point, button: int = 1) -> None:
        x, y = self.centre(target)
        path = [self.move_to((x + by[0] * step / 4, y + by[1] * step / 4)) for step in range(5)]
        self.xdotool(*path[0], "mousedown", str(button))
        for step in path[1:]:
            self.xdotool(*step)
        self.act(1, "mouseup", str(button))

    def drag_to(self, target: str | Point, end: str | Point) -> None:
        (x, y), (end_x, end_y) = self.centre(target), self.centre(end)
        self.drag((x, y), (end_x - x, end_y - y))

    @contextmanager
    def holding(self, modifier: str) -> Iterator[None]:
        self.xdotool("keydown", modifier)
        yield
        self.xdotool("keyup", modifier)

    def scroll(self, target: str | Point, notches: int) -> None:
        """Turns the wheel: down for positive notches."""
        wheel = [
            "click",
            "--repeat",
            str(abs(notches)),
            "--delay",
            "1",
            "5" if notches > 0 else "4",
        ]
        self.act(1, *self.move_to(target), *wheel, "key", "Pause")

    def key(self, *keys: str) -> None:
        """Presses keys by xdotool's names, such as "ctrl+z" and "Return"."""
        for key in keys:
            self.act(1, "key", key)

    def type(self, text: str) -> None:
        self.act(len(text), "type", "--", text)

    def fill(self, field: str, text: str) -> None:
        """Clicks a number, types over it and presses Return."""
        self.click(field)
        self.enter(text)

    def fill_all(self, fields: dict[str, object]) -> None:
        for field, value in fields.items():
            self.fill(field, str(value))

    def enter(self, text: str) -> None:
        self.type(text)
        self.key("Return")

    def picture(self) -> bytes:
        """The view between the panels, once it is at rest."""
        self.wait_idle()
        return self.display.pixels(self.rectangle("view"))

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()


class WindowTest(unittest.TestCase):
    """Gives each test an empty folder and a display, and ends what it starts."""

    screen_size = (1024, 640)

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory(prefix="metamarch test ")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.display = Display(self.folder, self.screen_size)
        self.addCleanup(self.display.close)

    def start(self, *arguments: str, **variables: str) -> Window:
        window = Window(self.display, self.folder, *arguments, **variables)
        self.addCleanup(window.kill)
        return window
