"""Paths on their way to the library, and its errors on the way back."""

import contextlib
import errno
import os
from collections.abc import Iterator

Path = str | os.PathLike[str]


@contextlib.contextmanager
def encoded(path: Path, *, writing: bool = False) -> Iterator[bytes]:
    """Gives the path's bytes. An OSError that a missing file or folder explains gets that kind."""
    name = os.fsencode(path)
    if b"\0" in name:
        raise ValueError(f"{path!r} has a null byte in it")
    try:
        yield name
    except OSError as error:
        needed = os.path.dirname(name) or b"." if writing else name
        if error.errno is not None or os.path.exists(needed):
            raise
        raise FileNotFoundError(errno.ENOENT, str(error)) from None
