"""Reading a file without meshing it."""

from __future__ import annotations

import dataclasses
import json
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _core, _files
from ._kinds import Array
from ._mesh import warn

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._options import ReadOptions


@dataclasses.dataclass(eq=False)
class Volume:
    """Samples on a grid.

    Attributes:
        values: A 3D array, with x along axis 0.
        affine: The 4 x 4 matrix from indices to the world.
        units: Such as "mm", or "" if the file does not say.
        frames: How many frames its file has.
    """

    values: Array
    affine: Array
    units: str = ""
    frames: int = 1


@dataclasses.dataclass(eq=False)
class Particles:
    """Points, and what a file says of each. The fields are as in `mesh_particles` and `Volume`."""

    points: Array
    radii: Array | None = None
    colors: Array | None = None
    attributes: dict[str, Array] = dataclasses.field(default_factory=dict)
    units: str = ""
    frames: int = 1


def read(path: _files.Path, **options: Unpack[ReadOptions]) -> Volume | Particles | dict[str, Any]:
    """Reads a file into NumPy's arrays, or a scene into a dict. `mesh` takes any of those.

    Args:
        path: A file of any format that the command line reads, a folder of DICOM slices, or the
            name of a built-in scene.
        frame: Which of the file's frames, from 0.
        array: Which of its arrays is the volume.
        spacing, origin: A volume's geometry, where the file has none or a wrong one.
        world: Converts a scan to "ras" or "lps".
        dims, dtype: Describe a raw file.
        columns: A table's x, y, z and perhaps radius, by name or by number from 1.
        decimal: A table's decimal mark, "point" or "comma", where it could be either.
    """
    with _files.encoded(path) as name:
        found = _core.read(_core.Source.file(name), options)
    warn(found.pop("warnings"))
    if "scene" in found:
        return json.loads(found["scene"])
    if "points" in found:
        if any(origin := found.pop("origin")):
            found["points"] = found["points"] + np.array(origin)
        return Particles(**found)
    scale, offset = found.pop("scaling")
    if (scale, offset) != (1, 0):
        found["values"] = found["values"] * scale + offset
    return Volume(**{**found, "affine": np.array([*found["affine"], [0, 0, 0, 1]])})
