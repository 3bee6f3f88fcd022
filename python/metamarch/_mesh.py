"""The Mesh class."""

import math
import operator
import os
import sys
import warnings
from collections.abc import Iterable
from typing import Any

import numpy as np

from . import _core, _files
from ._kinds import (
    NUMPY,
    Array,
    Kind,
    Record,
    check_rows,
    check_shape,
    kind_of,
    origin_for,
    to_numpy,
    to_rgba,
)

_CHANNELS = ("vertices", "faces", "normals", "colors")
_MOST_FOR_INT32 = 2**31


class MeshWarning(UserWarning):
    """Something that you should know of, though the work went on."""


def warn(messages: Iterable[str]) -> None:
    """Warns at the line that called into this package."""
    for message in messages:
        frame, level = sys._getframe(), 1
        while frame.f_back and frame.f_code.co_filename.startswith(os.path.dirname(__file__)):
            frame, level = frame.f_back, level + 1
        warnings.warn(message, MeshWarning, stacklevel=level)


class Mesh:
    """A triangle mesh. Its arrays are of its input's kind, on its input's device, and are yours.

    Attributes:
        vertices: N x 3 float32, or float64 so far from zero that float32 would lose detail.
        faces: M x 3 indices, counter-clockwise seen from outside. int32, or int64 if it must be.
        normals: N x 3 float32 of unit length, pointing outward, or None.
        colors: N x 4 uint8, sRGB with an alpha of 255, or None if the source has no colours.
        attributes: By name, N or N x 3 float32 values that were carried over from particles.

    The methods leave the mesh as it is. They work on the CPU, and carry no gradients.
    """

    def __init__(
        self,
        vertices: Array,
        faces: Array,
        normals: Array | None = None,
        colors: Array | None = None,
        attributes: dict[str, Array] | None = None,
    ) -> None:
        self.vertices = vertices
        self.faces = faces
        self.normals = normals
        self.colors = colors
        self.attributes = attributes or {}
        self._facts: Record = {}  # The rest of its record.

    @property
    def chosen(self) -> dict[str, Any]:
        """The keywords that were chosen from the data. Give them to get the same mesh again."""
        return self._facts.get("chosen", {})

    @property
    def max_error(self) -> float | None:
        """After `simplify`, the largest distance either way between this and the original."""
        return self._facts.get("max_error")

    @property
    def area(self) -> float:
        """The area of the surface."""
        return _core.measure(self._record())["area"]

    @property
    def volume(self) -> float:
        """The volume within the surface. It means little unless that is closed."""
        return _core.measure(self._record())["volume"]

    @property
    def closed(self) -> bool:
        """Whether the surface has no border, is 2-manifold and is consistently oriented."""
        return _core.measure(self._record())["closed"]

    @property
    def parts(self) -> list["Mesh"]:
        """A mesh for each label, or for each sign of `inside="both"`. Otherwise there are none."""
        kind = kind_of(self.vertices)[0]
        whole = self if kind.can_shrink else self.numpy()
        parts = []
        vertices = faces = slice(0, 0)
        for part in self._facts.get("parts", ()):
            vertices = slice(vertices.stop, vertices.stop + part[-2])
            faces = slice(faces.stop, faces.stop + part[-1])
            piece = whole._map(operator.itemgetter(vertices))
            piece.faces = whole.faces[faces] - vertices.start
            piece._facts["parts"] = [part]
            parts.append(piece if whole is self else piece._map(kind.from_numpy))
        return parts

    @property
    def label(self) -> int | None:
        """The label of a mesh that is one part. The parts of `inside="both"` are 1 and -1."""
        parts = self._facts.get("parts", ())
        return parts[0][0] if len(parts) == 1 else None

    @property
    def name(self) -> str:
        """The name that a segmentation gives to a mesh that is one part, or else ""."""
        parts = self._facts.get("parts", ())
        return parts[0][2] if len(parts) == 1 else ""

    def numpy(self) -> "Mesh":
        """The same mesh in NumPy's arrays, which are copies only if these are on a GPU."""
        return self._map(to_numpy)

    def simplify(
        self,
        share: float | None = None,
        *,
        triangles: int | None = None,
        max_error: float | None = None,
    ) -> "Mesh":
        """A mesh with fewer triangles, which is still closed and never crosses itself.

        Args:
            share: Keeps about this share of the triangles, or more if its shape needs them.
            triangles: Keeps at most this many, unless its shells and handles need more.
            max_error: Moves the surface by at most this. It overrules the other two.
        """
        record, error = _core.simplify(self._record(), *_target(share, triangles, max_error))
        simpler = self._changed({**record, "max_error": error})
        if triangles is not None and max_error is None and len(simpler.faces) > triangles:
            kept = f"kept {len(simpler.faces):,} triangles"
            warn([f"{kept}, since every part and handle needs some; drop small parts first"])
        return simpler

    def drop(self, *, inner: bool = False, small: float = 0) -> "Mesh":
        """A mesh without some of its shells.

        Args:
            inner: Fills cavities, and drops whatever floats in them.
            small: Drops each droplet or bubble with less than this share of the largest's volume.
        """
        return self._changed(_core.drop(self._record(), bool(inner), _share("small", small)))

    def save(
        self,
        path: _files.Path,
        *,
        drop_inner: bool = False,
        drop_small: float = 0,
        z_up: bool = False,
        size_mm: float | None = None,
        height_mm: float | None = None,
        simplify: float | None = None,
        triangles: int | None = None,
        max_error: float | None = None,
        quads: bool = False,
        one_object: bool = False,
    ) -> dict[str, Any]:
        """Writes a .ply, .stl, .obj, .glb or .3mf file, as `metamarch export` does.

        A failure leaves any old file whole. "{part}" in the name gives a file for each part.

        Args:
            drop_inner, drop_small: As in `drop`.
            z_up: Turns y, which is up in a scene, into z, which is up in a slicer.
            size_mm: Scales the longest side to this many millimetres.
            height_mm: Scales to this height instead, and stands the mesh on the bed.
            simplify, triangles, max_error: As in `simplify`, after scaling.
            quads: Writes the dual method's quads to OBJ or PLY.
            one_object: Makes the parts of a 3MF the bodies of one object, for PrusaSlicer.

        Returns:
            The file's `vertices`, `triangles`, `area`, `volume`, `closed` and `dropped_parts`,
            and after simplifying, `max_error`.
        """
        simplify, triangles, max_error = _target(simplify, triangles, max_error)
        how = {
            "drop_inner": bool(drop_inner),
            "drop_small": _share("drop_small", drop_small),
            "z_up": bool(z_up),
            "size_mm": _length("size_mm", size_mm),
            "height_mm": _length("height_mm", height_mm),
            "simplify": simplify,
            "triangles": triangles,
            "max_error": max_error,
            "quads": bool(quads),
            "one_object": bool(one_object),
        }
        with _files.encoded(path, writing=True) as name:
            report = _core.save(self._record(quads=bool(quads)), name, how)
        warn(report.pop("warnings"))
        return report

    def to_trimesh(self) -> Any:
        """A `trimesh.Trimesh` with the same vertices and faces. It needs the package trimesh."""
        import trimesh

        host = self._map(lambda array: np.array(to_numpy(array)))
        return trimesh.Trimesh(
            host.vertices,
            host.faces,
            vertex_normals=host.normals if len(host.vertices) else None,
            vertex_colors=host.colors,
            vertex_attributes=host.attributes,
            process=False,
        )

    def to_pyvista(self) -> Any:
        """A `pyvista.PolyData` with "Normals", "RGBA" and the attributes. It needs PyVista."""
        import pyvista

        host = self._map(lambda array: np.array(to_numpy(array)))
        data = pyvista.PolyData.from_regular_faces(host.vertices, host.faces, deep=True)
        data.point_data.update(host.attributes)
        if host.colors is not None:
            data.point_data["RGBA"] = host.colors
        if host.normals is not None and len(host.normals):
            data.point_data.active_normals = host.normals
        return data

    def __repr__(self) -> str:
        parts = len(self._facts.get("parts", ()))
        which = f", {parts:,} parts" if parts > 1 else f", label {self.label}" if parts else ""
        return f"<Mesh: {len(self.vertices):,} vertices, {len(self.faces):,} faces{which}>"

    def _repr_png_(self) -> bytes | None:
        """The picture that a notebook shows."""
        return _core.picture(self._record(), "scene" in self._facts) if len(self.faces) else None

    def _map(self, change: Any) -> "Mesh":
        """The same facts, with change(array) for each array."""
        arrays = (getattr(self, channel) for channel in _CHANNELS)
        vertices, faces, normals, colors = (None if a is None else change(a) for a in arrays)
        attributes = {name: change(values) for name, values in self.attributes.items()}
        mapped = Mesh(vertices, faces, normals, colors, attributes)
        mapped._facts = dict(self._facts)
        return mapped

    def _changed(self, record: Record) -> "Mesh":
        """The mesh that the library has made of this one."""
        kept = {k: v for k, v in self._facts.items() if k not in ("origin", "parts", "quads")}
        return from_numpy_record({**kept, **record}, kind_of(self.vertices)[0])

    def _record(self, quads: bool = False) -> Record:
        """What the library takes. The arrays are checked, since they may have been changed."""
        host = self.numpy()
        count = len(check_rows("vertices", host.vertices))
        faces = check_rows("faces", host.faces)
        if faces.dtype.kind not in "iu":
            raise TypeError(f"faces must be integers, not {faces.dtype}")
        if faces.size and not 0 <= faces.min() <= faces.max() < count:
            raise ValueError(f"faces must be indices from 0 to {count - 1}")
        record = {**self._facts, "faces": NUMPY.dense(faces, "uint32")}
        record["quads"] = quads and "quads" in self._facts
        record["origin"], record["vertices"] = _narrowed(host.vertices, record.get("origin"))
        if host.normals is not None:
            normals = check_shape("normals", host.normals, (count, 3))
            record["normals"] = NUMPY.dense(normals, "float32")
        if host.colors is not None:
            record["colors"] = to_rgba(host.colors, count)
        record["attributes"] = {
            str(name): NUMPY.dense(check_shape(name, values, (count,), (count, 3)), "float32")
            for name, values in host.attributes.items()
        }
        return record


def from_record(record: Record, kind: Kind) -> Mesh:
    """Takes over a record whose arrays are of this kind."""
    take = record.pop
    mesh = Mesh(
        take("vertices"), take("faces"), take("normals", None), take("colors", None),
        take("attributes"),
    )  # fmt: skip
    mesh._facts = record
    if "warnings" in record:
        warn(take("warnings"))
    if "origin" in record:
        mesh.vertices = kind.from_numpy(kind.to_numpy(mesh.vertices) + np.array(record["origin"]))
    if mesh.vertices.shape[0] > _MOST_FOR_INT32:
        mesh.faces = kind.from_numpy(kind.to_numpy(mesh.faces).view(np.uint32).astype(np.int64))
    return mesh


def from_numpy_record(record: Record, kind: Kind) -> Mesh:
    """Takes over a record of NumPy's arrays, and moves them to this kind."""
    return from_record(record, NUMPY)._map(kind.from_numpy)


def _narrowed(vertices: Array, origin: Any) -> tuple[tuple[float, ...], Array]:
    """An origin, and float32 offsets from it. The mesher's own is kept while it loses nothing."""
    if vertices.dtype != np.float64:
        origin = np.zeros(3)
    elif origin is None or not np.array_equal(
        (vertices - origin).astype(np.float32) + np.array(origin), vertices
    ):
        origin = origin_for(vertices)
    offsets = NUMPY.dense(vertices - origin if np.any(origin) else vertices, "float32")
    if not np.isfinite(offsets).all():
        raise ValueError("vertices must be finite")
    return tuple(origin), offsets


def _length(name: str, value: float | None) -> float | None:
    if value is not None and not 0 <= value < math.inf:
        raise ValueError(f"{name} must be finite and not negative, not {value!r}")
    return None if value is None else float(value)


def _share(name: str, value: float) -> float:
    if not 0 <= value <= 1:
        raise ValueError(f"{name} must be a share from 0 to 1, not {value!r}")
    return float(value)


def _target(
    share: float | None, triangles: int | None, max_error: float | None
) -> tuple[float | None, int | None, float | None]:
    if share is not None and not 0 < share <= 1:
        raise ValueError(f"a share is above 0 and at most 1, not {share!r}; or give triangles=")
    if triangles is not None and operator.index(triangles) < 1:
        raise ValueError(f"triangles must be positive, not {triangles!r}")
    return (
        None if share is None else float(share),
        None if triangles is None else operator.index(triangles),
        _length("max_error", max_error),
    )
