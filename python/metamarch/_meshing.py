"""Meshing arrays, files, scenes and particles."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from . import _chunks, _core, _files
from ._kinds import NUMPY, Array, Torch, check_rows, check_shape, kind_of, origin_for, to_rgba
from ._mesh import Mesh, from_record
from ._reading import Particles, Volume

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._options import Options, ParticleOptions, VolumeOptions


def mesh(source: Any, level: float | None = None, **options: Unpack[Options]) -> Mesh | Any:
    """Meshes a volume, a file or a scene. Whatever you leave open is chosen from the data.

    The mesh is closed and 2-manifold, and its triangles face outward and never cross. It is empty
    if nothing is inside. The vertices of a tensor that requires gradients have them too.

    Args:
        source: A 3D array with x along axis 0, of NumPy, PyTorch, JAX or CuPy; a Zarr, HDF5 or
            Dask array, which is meshed chunk by chunk; a file's path or a built-in scene's name;
            a scene's dict; or what `read` gave.
        level: The value at the surface. Without it, an array on a GPU is copied to choose one.
        inside: The solid side: "above" the level, "below" it as in a distance field, or "both"
            for a part beyond it on each side of zero. Given a level, it is "above".
        method: "cubes", or "dual", which keeps sharp edges.
        smooth: Passes of smoothing.
        open: Leaves off the caps where the surface meets the border of the grid.
        normals: False leaves them out.
        bounds: (low, high). Meshes only this box of the world.
        spacing, origin: A volume's distance between samples, and the place of its first.
        affine: For an array, a 4 x 4 matrix from indices to the world.
        labels: "all" or a list, in place of a level: a part for each. See `mesh_labels`.
        unknown: NaN samples are "outside", or with "skip" leave a hole.
        samples, cell: For a scene or particles, the samples on the longest side, or a cell's size.
        time, fps, frame: Which frame of a file, or which moment of a scene.
        surface, radius, probe: For a file of particles, as in `mesh_particles`.
        attributes: For a file of particles: "all", "none", or the names of arrays to carry over.
        array, world, dims, dtype, columns, decimal: How to read a file, as in `read`.
        backend: "cuda" or "cpu", for data in host memory. "auto" takes the quicker.
        threads: CPU threads. 0 is every core.

    Returns:
        A Mesh, or a list of them if the array has a fourth axis in front.

    Raises:
        ValueError, TypeError: The source or a keyword is wrong.
        OSError: A file cannot be read.
        MemoryError: The job is too large for the memory, or past a limit.
        RuntimeError: The GPU cannot be used.
    """
    keywords: dict[str, Any] = {"level": level, **options}
    if isinstance(source, (str, os.PathLike)):
        with _files.encoded(source) as name:
            return _mesh_on_host(_core.Source.file(name), keywords)
    if isinstance(source, dict):
        text = json.dumps(source, default=_as_json, allow_nan=False)
        return _mesh_on_host(_core.Source.scene(text), keywords)
    if isinstance(source, (Volume, Particles)):
        return _mesh_what_was_read(source, keywords)
    if hasattr(source, "chunks"):
        return _chunks.mesh(source, keywords, _mesh_array)
    return _mesh_array(source, keywords)


def mesh_labels(
    source: Any,
    labels: str | int | Iterable[str | int] = "all",
    **options: Unpack[VolumeOptions],
) -> dict[Any, Mesh] | Any:
    """Meshes each label of a label map, so that each voxel's centre is within its own mesh alone.

    Args:
        source: A volume of whole numbers, as in `mesh`. 0 is the background.
        labels: "all", or the numbers of those that you want. A segmentation's names work too.
        smooth: Passes of smoothing, which keep each label's volume. It is 60 unless you say.
        **options: As in `mesh`.

    Returns:
        {label: Mesh}, or a list of those for a batch. If a segmentation has the same label in
        several layers, those past the first are under (layer, label). For one mesh with all the
        parts, which saves as one file, use `mesh(source, labels="all")`.
    """
    found = mesh(source, labels=labels, **options)
    return [_by_label(each) for each in found] if isinstance(found, list) else _by_label(found)


def mesh_particles(
    points: Any,
    radius: Any = None,
    *,
    colors: Any = None,
    attributes: Mapping[str, Any] | None = None,
    **options: Unpack[ParticleOptions],
) -> Mesh | Any:
    """Meshes the surface round particles. Whatever you leave open is chosen from the data.

    Args:
        points: N x 3 positions. Without one radius, and `samples` or a `cell`, points on a GPU are
            copied to choose those. The vertices have no gradients.
        radius: One number, or one for each particle. For a fluid it is half the rest spacing.
        colors: N x 3 or N x 4 in sRGB, as integers up to 255 or floats up to 1.
        attributes: By name, N or N x 3 values, such as a velocity, to carry to the vertices.
        surface: "blobs", "fluid", or "molecular" for the solvent-excluded surface of atoms.
        probe: The solvent's radius for "molecular", 1.4 unless you say.
        **options: As in `mesh`.

    Returns:
        A Mesh, or a list of them if the arrays have a batch axis in front.
    """
    attributes = {} if attributes is None else attributes
    if not isinstance(attributes, Mapping) or not all(isinstance(name, str) for name in attributes):
        raise TypeError("attributes must be a dict from names to arrays")
    kind, points = kind_of(points)
    named = {name: kind_of(values)[1] for name, values in attributes.items()}
    radii = None if radius is None else kind_of(radius)[1]
    if radii is not None and radii.ndim > 0:
        radius = None
    else:
        radii = None
    if points.ndim == 3:
        for name, values in {**named, "radius": radii, "colors": colors}.items():
            if values is not None and len(values) != len(points):
                raise ValueError(f"{name} must have the points' batch axis in front")
        return [
            mesh_particles(
                points[i],
                radius if radii is None else radii[i],
                colors=None if colors is None else colors[i],
                attributes={name: values[i] for name, values in named.items()},
                **options,
            )
            for i in range(len(points))
        ]

    count = len(check_rows("points", points))
    origin = (0.0, 0.0, 0.0)
    if str(points.dtype).endswith("float64"):
        origin = tuple(shift := origin_for(points))
        points = points - kind.from_numpy(shift) if shift.any() else points

    def floats(name: str, values: Array, *shapes: tuple[int, ...]) -> Array:
        return kind.view(kind.convert(check_shape(name, values, *shapes), "float32"))

    source = _core.Source.particles(
        floats("points", points, (count, 3)),
        origin,
        None if radii is None else floats("radius", radii, (count,)),
        None if colors is None else kind.view(kind.from_numpy(to_rgba(colors, count))),
        {name: floats(name, values, (count,), (count, 3)) for name, values in named.items()},
    )
    keywords = {"radius": radius, **options}
    return from_record(_core.mesh(source, keywords, kind, kind.stream(), False), kind)


def backends() -> dict[str, tuple[bool, str]]:
    """For "cuda" and "cpu": whether it works here, and its device or else why not."""
    return {"cuda": _core.status(True), "cpu": _core.status(False)}


def release_memory() -> None:
    """Gives back the working memory that is kept between calls, on the host and on GPUs."""
    _core.release_memory()


def _mesh_on_host(source: _core.Source, keywords: dict[str, Any]) -> Mesh:
    return from_record(_core.mesh(source, keywords, NUMPY, 0, False), NUMPY)


def _mesh_array(source: Any, keywords: dict[str, Any]) -> Mesh | list[Any]:
    kind, array = kind_of(source)
    if array.ndim == 4:
        return [_mesh_array(each, keywords) for each in array]
    if array.ndim == 0:
        raise TypeError(
            f"cannot mesh {type(source).__name__}: give an array, a path or a scene's dict"
            + ("; for a function, use mesh_function" if callable(source) else "")
        )
    if array.ndim != 3:
        raise ValueError(
            f"a volume has 3 axes, or 4 with a batch in front, not the shape {tuple(array.shape)}"
            + ("; for points, use mesh_particles" if array.shape[1:] == (3,) else "")
        )
    if isinstance(kind, Torch) and array.requires_grad and kind.torch.is_grad_enabled():
        from . import _autograd

        return _autograd.mesh(array, keywords, kind)
    return from_record(_core.mesh(kind.volume(array), keywords, kind, kind.stream(), False), kind)


def _mesh_what_was_read(source: Volume | Particles, keywords: dict[str, Any]) -> Mesh:
    if isinstance(source, Volume):
        result = mesh(source.values, **{"affine": source.affine, **keywords})
    else:
        own = {"radius": source.radii, "colors": source.colors, "attributes": source.attributes}
        result = mesh_particles(source.points, **{**own, **keywords})
    result._facts["units"] = source.units
    return result


def _by_label(whole: Mesh) -> dict[Any, Mesh]:
    meshes: dict[Any, Mesh] = {}
    for part in whole.parts:
        label, layer, *_ = part._facts["parts"][0]
        meshes[(layer, label) if label in meshes else label] = part
    return meshes


def _as_json(value: Any) -> Any:
    if not hasattr(value, "tolist"):
        raise TypeError(f"a scene cannot hold {value!r}")
    return value.tolist()
