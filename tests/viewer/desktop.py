"""What the desktop does to a window: drops a file on it, by the XDND protocol, or closes it."""

from collections.abc import Callable
from ctypes import CDLL, c_char_p, c_long, c_void_p
from pathlib import Path

from driver import Window

SELECTION_REQUEST, SELECTION_NOTIFY, CLIENT_MESSAGE = 30, 31, 33
XDND_VERSION = 5

# On 64-bit Linux each member of the events used here takes up one long.
Event = c_long * 24


def connect(window: Window) -> tuple[Callable[..., int], Callable[[str], int]]:
    """Functions that call Xlib on the window's display, and that look up an atom there."""
    x11 = CDLL("libX11.so.6")
    x11.XOpenDisplay.restype = c_void_p
    display = c_void_p(x11.XOpenDisplay(window.display.name.encode()))

    def call(name: str, *arguments: object) -> int:
        values = [c_long(value) if isinstance(value, int) else value for value in arguments]
        return int(getattr(x11, name)(display, *values))

    def atom(name: str) -> int:
        return call("XInternAtom", c_char_p(name.encode()), 0)

    return call, atom


def close(window: Window) -> None:
    call, atom = connect(window)
    target = int(window.id)
    message = (atom("WM_PROTOCOLS"), 32, atom("WM_DELETE_WINDOW"))
    call("XSendEvent", target, 0, 0, Event(CLIENT_MESSAGE, 0, 0, 0, target, *message))
    call("XCloseDisplay")


def drop(window: Window, path: Path) -> None:
    call, atom = connect(window)
    target = int(window.id)
    source = call("XCreateSimpleWindow", call("XDefaultRootWindow"), 0, 0, 1, 1, 0, 0, 0)
    call("XSetSelectionOwner", atom("XdndSelection"), source, 0)
    for message, data in [
        ("XdndEnter", [XDND_VERSION << 24, atom("text/uri-list")]),
        ("XdndPosition", [0, 500 << 16 | 300, 0, atom("XdndActionCopy")]),
        ("XdndDrop", []),
    ]:
        event = Event(CLIENT_MESSAGE, 0, 0, 0, target, atom(message), 32, source, *data)
        call("XSendEvent", target, 0, 0, event)

    request = Event()
    window.wait_until("a request", lambda: call("XCheckTypedEvent", SELECTION_REQUEST, request))
    asker, selection, kind, place, time = request[5:10]
    text = (path.as_uri() + "\r\n").encode()
    call("XChangeProperty", asker, place, kind, 8, 0, c_char_p(text), len(text))
    reply = Event(SELECTION_NOTIFY, 0, 0, 0, asker, selection, kind, place, time)
    call("XSendEvent", asker, 0, 0, reply)
    # The source must outlast the drop, since the window reports back to it.
    while request[0] & 0xFF != CLIENT_MESSAGE or request[5] != atom("XdndFinished"):
        window.wait_until("a reply", lambda: call("XCheckTypedEvent", CLIENT_MESSAGE, request))
    call("XCloseDisplay")
