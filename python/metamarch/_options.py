"""The keywords and their types, for editors and type checkers. python/core parses them."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, TypedDict


class SurfaceOptions(TypedDict, total=False):
    inside: Literal["above", "below", "both"] | None
    method: Literal["cubes", "dual"] | None
    smooth: int | None
    open: bool
    normals: bool
    threads: int


class FunctionOptions(SurfaceOptions, total=False):
    cell: float | None
    unknown: Literal["outside", "skip"] | None


class SourceOptions(SurfaceOptions, total=False):
    bounds: Any
    backend: Literal["auto", "cuda", "cpu"]


class ParticleOptions(SourceOptions, total=False):
    level: float | None
    samples: int | None
    cell: float | None
    surface: Literal["blobs", "fluid", "molecular"] | None
    probe: float | None


class ReadOptions(TypedDict, total=False):
    spacing: Any
    origin: Any
    frame: int
    array: str | None
    world: Literal["ras", "lps"] | None
    dims: Sequence[int] | None
    dtype: Any
    columns: Sequence[str | int] | None
    decimal: Literal["point", "comma"] | None


class VolumeOptions(SourceOptions, ReadOptions, total=False):
    affine: Any
    unknown: Literal["outside", "skip"] | None


class Options(VolumeOptions, total=False):
    labels: str | int | Iterable[str | int] | None
    samples: int | None
    cell: float | None
    time: float
    fps: float
    surface: Literal["blobs", "fluid", "molecular"] | None
    radius: float | None
    probe: float | None
    attributes: str | Iterable[str] | None
