"""What differs between NumPy, PyTorch, JAX and CuPy. None but NumPy is imported here.

A mesher writes straight into arrays that the caller's library allocates, on the caller's stream,
and has finished when it returns. So results are ordinary arrays of that library.
"""

import functools
import itertools
import math
import sys
from typing import Any

import numpy as np

from . import _core

Array = Any
"""An array of NumPy, PyTorch, JAX or CuPy."""

Record = dict[str, Any]
"""A mesh as python/core has it: `vertices`, `faces` and `attributes`, and whichever it has of
`normals`, `colors`, `edges`, `origin`, `parts`, `quads`, `affine`, `units`, `scene`, `inputs`,
`chosen` and `warnings`."""

Layout = tuple[tuple[int, ...], str]
"""A shape, and the name of a type."""

_DLPACK_CPU = (1, 3)  # Pageable and page-locked.


class Kind:
    """An array library, and one of its devices. This one is NumPy."""

    can_shrink = False
    """Whether it is cheap to take the first rows of an array, whatever their number."""

    def stream(self) -> int:
        """The caller's cudaStream_t."""
        return 0

    def view(self, array: Array) -> Array:
        """Something for python/core to read the array through, once `stream` has reached it."""
        return array

    def volume(self, array: Array) -> _core.Source:
        if isinstance(array, np.ma.MaskedArray):
            array = array.astype(np.result_type(array.dtype, np.float32)).filled(np.nan)
        dtype = array.dtype
        is_bfloat16 = dtype.name == "bfloat16"  # From ml_dtypes, which NumPy cannot export.
        if dtype.kind not in "biuf" and not is_bfloat16:
            raise TypeError(f"samples must be real numbers, not {dtype}")
        if dtype.itemsize > 8:
            array = array.astype(np.float64)
        elif not (dtype.isnative and array.flags.aligned):
            array = array.astype(dtype.newbyteorder("="))
        return _core.Source.volume(array.view(np.uint16) if is_bfloat16 else array, is_bfloat16)

    def allocate(self, layouts: list[Layout]) -> list[tuple[Array, int]]:
        """Arrays to write to, and their addresses."""
        # They share one block. Several would each go back to the system when freed, and faulting
        # their pages in again takes a quarter of the next call.
        sizes = [math.prod(shape) * np.dtype(dtype).itemsize for shape, dtype in layouts]
        block = np.empty(sum(sizes), np.uint8)
        starts = itertools.accumulate(sizes[:-1], initial=0)
        return [
            (np.ndarray(shape, dtype, block, start), block.ctypes.data + start)
            for (shape, dtype), start in zip(layouts, starts, strict=True)
        ]

    def finish(self, array: Array, rows: int) -> Array:
        """The first rows of what `allocate` gave. Without `can_shrink`, those are all of them."""
        return array

    def to_numpy(self, array: Array) -> Array:
        return np.asarray(array)

    def from_numpy(self, array: Array) -> Array:
        return array

    def dense(self, array: Array, dtype: str) -> Array:
        """One of this kind, in C order and of this type. It is copied only if it must be."""
        return np.require(array, dtype, "CAE")

    def convert(self, value: Any, dtype: str) -> Array:
        """Like `dense`, from an array of any kind."""
        kind, array = kind_of(value)
        if kind is not self:
            array = self.from_numpy(NUMPY.dense(kind.to_numpy(array), dtype))
        return self.dense(array, dtype)


NUMPY = Kind()


class _Foreign(Kind):
    def volume(self, array: Array) -> _core.Source:
        return _core.Source.volume(self.view(array), False)


def _wastes_memory(array: Array, rows: int) -> bool:
    return 4 * rows < 3 * array.shape[0]


class Torch(_Foreign):
    can_shrink = True

    def __init__(self, device: Any) -> None:
        if device.type not in ("cpu", "cuda"):
            raise TypeError(f"a tensor must be on the CPU or on a CUDA GPU, not on {device}")
        self.torch = sys.modules["torch"]
        self.device = device
        self.gpu = device.index if device.type == "cuda" else None

    def stream(self) -> int:
        # What torch.cuda.current_stream wraps, and what Triton calls, in a twentieth of the time.
        return 0 if self.gpu is None else self.torch._C._cuda_getCurrentRawStream(self.gpu)

    def view(self, array: Array) -> Array:
        if array.requires_grad or array.is_neg():
            array = array.detach().resolve_neg()
        return self.torch.utils.dlpack.to_dlpack(array)

    def allocate(self, layouts: list[Layout]) -> list[tuple[Array, int]]:
        torch, device = self.torch, self.device
        return [
            (
                array := torch.empty(shape, dtype=getattr(torch, dtype), device=device),
                array.data_ptr(),
            )
            for shape, dtype in layouts
        ]

    def finish(self, array: Array, rows: int) -> Array:
        if _wastes_memory(array, rows):
            return array[:rows].clone()
        # Unlike a slice this is no view, so autograd lets it be changed in place.
        return array.resize_(rows, array.shape[1]) if array.ndim == 2 else array.resize_(rows)

    def to_numpy(self, array: Array) -> Array:
        return (array.float() if array.dtype == self.torch.bfloat16 else array).numpy(force=True)

    def from_numpy(self, array: Array) -> Array:
        return self.torch.from_numpy(np.require(array, None, "W")).to(self.device)

    def dense(self, array: Array, dtype: str) -> Array:
        return array.detach().to(getattr(self.torch, dtype)).contiguous()


class CuPy(_Foreign):
    can_shrink = True

    def __init__(self, device: int) -> None:
        self.cupy = sys.modules["cupy"]
        self.gpu = device

    def stream(self) -> int:
        return self.cupy.cuda.get_current_stream(self.gpu).ptr

    def view(self, array: Array) -> Array:
        with array.device:
            return array.__dlpack__(stream=-1)  # No wait: the mesher takes the same stream.

    def allocate(self, layouts: list[Layout]) -> list[tuple[Array, int]]:
        with self.cupy.cuda.Device(self.gpu):
            return [(array := self.cupy.empty(*layout), array.data.ptr) for layout in layouts]

    def finish(self, array: Array, rows: int) -> Array:
        return array[:rows].copy() if _wastes_memory(array, rows) else array[:rows]

    def to_numpy(self, array: Array) -> Array:
        return array.get()

    def from_numpy(self, array: Array) -> Array:
        with self.cupy.cuda.Device(self.gpu):
            return self.cupy.asarray(array)

    def dense(self, array: Array, dtype: str) -> Array:
        with array.device:
            return self.cupy.ascontiguousarray(array, dtype)


class Jax(_Foreign):
    """Its arrays cannot be written to, so it adopts ours. It shows no stream, so we wait for it."""

    def __init__(self, device: Any) -> None:
        self.jax = sys.modules["jax"]
        self.device = device

    def view(self, array: Array) -> Array:
        return array.block_until_ready()

    def allocate(self, layouts: list[Layout]) -> list[tuple[Array, int]]:
        if self.device.platform == "cpu" or not any(shape[0] for shape, _ in layouts):
            return NUMPY.allocate(layouts)
        return [_core.device_array(*layout, self.device.local_hardware_id) for layout in layouts]

    def finish(self, array: Array, rows: int) -> Array:
        if isinstance(array, np.ndarray):
            return self.from_numpy(array)
        return self.jax.numpy.from_dlpack(array)

    def from_numpy(self, array: Array) -> Array:
        if array.dtype.itemsize < 8:
            return self.jax.device_put(array, self.device)
        with self.jax.enable_x64(True):  # Or it would be narrowed without a word.
            return self.jax.device_put(array, self.device)

    def dense(self, array: Array, dtype: str) -> Array:
        return array.astype(dtype)


def is_a(value: Any, module: str, name: str) -> bool:
    """Like isinstance, but imports nothing: a module that is not loaded has no instances."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


@functools.cache
def _on_device(library: type, device: Any) -> Kind:
    return library(device)


def kind_of(value: Any) -> tuple[Kind, Array]:
    """The value's kind, and the value as an array of it. What is of no other kind is NumPy's."""
    if isinstance(value, np.ndarray):
        return NUMPY, value
    if is_a(value, "torch", "Tensor"):
        return _on_device(Torch, value.device), value
    if is_a(value, "cupy", "ndarray"):
        return _on_device(CuPy, value.device.id), value
    if is_a(value, "jax", "Array"):
        device, *others = value.devices()
        if others:
            raise ValueError("the array is spread over several devices; put it on one")
        return _on_device(Jax, device), value
    if not hasattr(value, "__dlpack__"):
        return NUMPY, np.asarray(value)
    if value.__dlpack_device__()[0] not in _DLPACK_CPU:
        raise TypeError(
            f"cannot make results like {type(value).__name__} on its device; "
            "pass it through from_dlpack of PyTorch, CuPy or JAX, which copies nothing"
        )
    return NUMPY, np.from_dlpack(value)


def to_numpy(value: Any) -> Array:
    kind, array = kind_of(value)
    return kind.to_numpy(array)


def origin_for(points: Array) -> Array:
    """What to take off float64 points for float32 to keep their detail: zero unless far away."""
    some = to_numpy(points[:: len(points) // 1000 + 1])
    some = some[np.isfinite(some).all(axis=1)]
    if len(some) == 0:
        return np.zeros(3)
    middle = np.median(some, axis=0)
    return middle if np.abs(middle).max() > 8 * np.abs(some - middle).max() else np.zeros(3)


def to_rgba(colors: Any, count: int) -> Array:
    """sRGB colours as N x 4 bytes in NumPy, from integers up to 255 or floats up to 1."""
    given = to_numpy(colors)
    if given.shape not in ((count, 3), (count, 4)):
        raise ValueError(f"colors must have the shape ({count}, 3 or 4), not {given.shape}")
    values = np.rint(given * 255.0) if given.dtype.kind == "f" else given
    if not np.all((values >= 0) & (values <= 255)):
        raise ValueError("colors must be integers from 0 to 255, or floats from 0 to 1")
    rgba = np.full((count, 4), 255, np.uint8)
    rgba[:, :3] = values[:, :3]
    return rgba


def check_shape(name: str, array: Array, *shapes: tuple[int, ...]) -> Array:
    if tuple(array.shape) not in shapes:
        expected = " or ".join(map(str, shapes))
        raise ValueError(f"{name} must have the shape {expected}, not {tuple(array.shape)}")
    return array


def check_rows(name: str, array: Array) -> Array:
    if array.ndim != 2 or array.shape[1] != 3:
        raise ValueError(f"{name} must have the shape (N, 3), not {tuple(array.shape)}")
    return array
