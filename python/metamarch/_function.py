"""Meshing a function. The library chooses the points, and this carries them there and back."""

from __future__ import annotations

import contextlib
import operator
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from . import _core
from ._kinds import NUMPY, Array, Kind, Torch, check_shape, is_a, kind_of, to_numpy
from ._mesh import Mesh, from_numpy_record, warn

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._options import FunctionOptions

_SLOPE_TOLERANCE = 1.05  # For a function's own rounding.


def mesh_function(
    function: Callable[[Array], Array],
    bounds: Any,
    samples: int | None = None,
    *,
    level: float = 0.0,
    slope: float = 1.0,
    batch: int = 2**18,
    **options: Unpack[FunctionOptions],
) -> Mesh:
    """Meshes a function, such as a neural distance field, evaluating it only near its surface.

    If the function keeps to `slope`, the mesh is the one that a volume of all the samples gives.

    Args:
        function: Takes N x 3 points and returns N or N x 1 values, which are negative inside.
        bounds: (low, high), each a point or one number. If they are arrays, the points and the mesh
            are of their kind and on their device. For a torch.nn.Module, they go by its parameters.
            Otherwise they are NumPy's, and the points are float64.
        samples: Along the longest side: 128 unless you say. Cells are cubes.
        level: The value at the surface.
        slope: The most that the value changes over a unit of distance. You get a warning if it is
            seen to change faster. With `math.inf`, every sample is evaluated.
        batch: The most points in one call.
        **options: `cell`, `inside`, `method`, `smooth`, `open`, `unknown`, `normals` and
            `threads`, as in `mesh`. `inside` is "below" unless you say.
    """
    if not callable(function):
        raise TypeError(f"expected a function, not {type(function).__name__}")
    kind, dtype = _kind_of_points(function, bounds)

    def evaluate(points: Array) -> Array:
        values = to_numpy(function(kind.convert(points, dtype)))
        check_shape("the function's result", values, (len(points),), (len(points), 1))
        if values.dtype.kind in "bcOSU":
            raise TypeError(f"the function must return real numbers, not {values.dtype}")
        return NUMPY.dense(values.reshape(-1), "float64")

    keywords = {"bounds": bounds, "samples": samples, "level": level, **options}
    keywords["inside"] = options.get("inside") or "below"
    with kind.torch.no_grad() if isinstance(kind, Torch) else contextlib.nullcontext():
        record = _core.mesh_function(
            evaluate, keywords, float(slope), max(operator.index(batch), 0)
        )
    if (steepest := record.pop("steepest")) > _SLOPE_TOLERANCE * slope:
        seen = f"the function has a slope of {steepest:.3g}, above the bound of {slope:g}"
        warn([f"{seen}, so the mesh may be blocky or lack small parts (slope=...)"])
    return from_numpy_record(record, kind)


def _kind_of_points(function: Any, bounds: Any) -> tuple[Kind, str]:
    like = bounds[0] if isinstance(bounds, (tuple, list)) and bounds else bounds
    if is_a(function, "torch.nn", "Module"):
        tensors = [*function.parameters(), *function.buffers(), sys.modules["torch"].empty(0)]
        like = next(tensor for tensor in tensors if tensor.is_floating_point())
    kind, array = kind_of(like)
    dtype = str(array.dtype).removeprefix("torch.")
    if isinstance(kind, Torch) and "float" in dtype or dtype in ("float32", "float64"):
        return kind, dtype
    return kind, "float64" if kind is NUMPY else "float32"
