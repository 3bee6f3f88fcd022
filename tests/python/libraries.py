"""The array libraries to test with, and some shapes."""

import dataclasses
import importlib
from pathlib import Path
from typing import Any

import metamarch as mm
import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]
HAS_GPU, WHY_NO_GPU = mm.backends()["cuda"]
BELOW: dict[str, Any] = {"level": 0, "inside": "below"}


@dataclasses.dataclass(frozen=True)
class Library:
    name: str
    device: str

    def __str__(self) -> str:
        return f"{self.name}-{self.device}"

    def load(self) -> Any:
        if self.device == "cuda" and not HAS_GPU:
            pytest.skip(f"needs a GPU: {WHY_NO_GPU}")
        return pytest.importorskip(self.name)

    def array(self, values: np.ndarray, dtype: str | None = None) -> Any:
        module = self.load()
        if self.name == "torch":
            return module.tensor(values, device=self.device, dtype=dtype and getattr(module, dtype))
        if self.name == "jax":
            with module.enable_x64(True):
                return module.device_put(values, module.devices(self.device)[0]).astype(
                    dtype or values.dtype
                )
        if dtype == "bfloat16":
            if self.name == "cupy":
                pytest.skip("CuPy has no bfloat16 of its own")
            importlib.import_module("ml_dtypes")
        return module.array(values, dtype)


EVERY_LIBRARY = [
    Library("numpy", "cpu"),
    *(Library(name, device) for name in ("torch", "jax") for device in ("cpu", "cuda")),
    Library("cupy", "cuda"),
]


def host(array: Any) -> np.ndarray:
    if hasattr(array, "detach"):
        return array.detach().cpu().numpy()
    return array.get() if hasattr(array, "get") else np.asarray(array)


def ball(samples: int = 40, radius: float = 0.7) -> np.ndarray:
    """Distances on [-1, 1] cubed."""
    x, y, z = np.meshgrid(*[np.linspace(-1, 1, samples)] * 3, indexing="ij", sparse=True)
    return (np.sqrt(x * x + y * y + z * z) - radius).astype(np.float32)


def ripples(shape: tuple[int, int, int] = (37, 30, 45)) -> np.ndarray:
    """No two axes are alike, and the surface meets the border."""
    x, y, z = np.ogrid[: shape[0], : shape[1], : shape[2]]
    return (np.sin(0.31 * x) * np.cos(0.23 * y) + np.sin(0.17 * z + 0.1 * x + 1)).astype(np.float32)


def assert_same_mesh(actual: mm.Mesh, expected: mm.Mesh) -> None:
    assert len(expected.faces) > 0
    np.testing.assert_array_equal(host(actual.faces), host(expected.faces))
    np.testing.assert_allclose(host(actual.vertices), host(expected.vertices), rtol=0, atol=2e-5)
    np.testing.assert_allclose(host(actual.normals), host(expected.normals), rtol=0, atol=2e-5)
