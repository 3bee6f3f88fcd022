"""Gradients in PyTorch, from a mesh's vertices to its volume's values."""

from typing import Any

import torch

from . import _core
from ._kinds import Array, Kind
from ._mesh import Mesh, from_record


class _Vertices(torch.autograd.Function):
    """Ties vertices that are already made to their volume. Each moves along its own grid edge."""

    @staticmethod
    def forward(ctx: Any, volume: Array, made: tuple[Array, Array, dict[str, Any], Kind]) -> Array:
        vertices, edges, ctx.keywords, ctx.kind = made
        ctx.save_for_backward(volume, edges)
        return vertices

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(ctx: Any, gradients: Array) -> tuple[Array, None]:
        volume, edges = ctx.saved_tensors
        kind = ctx.kind
        sums = torch.zeros_like(volume, dtype=torch.float32)
        _core.add_gradient(
            kind.volume(volume),
            ctx.keywords,
            kind.view(edges),
            kind.view(kind.dense(gradients, "float32")),
            kind.view(sums),
            kind.stream(),
        )
        return sums, None


def _require_gradients(keywords: dict[str, Any]) -> None:
    if (
        keywords.get("method") == "dual"
        or keywords.get("smooth")
        or keywords.get("labels") is not None
    ):
        raise ValueError(
            'only method="cubes" at a level, with no smoothing, has gradients; '
            "ask for that, or detach() the tensor"
        )


def mesh(volume: Array, keywords: dict[str, Any], kind: Kind) -> Mesh:
    _require_gradients(keywords)
    record = _core.mesh(kind.volume(volume), keywords, kind, kind.stream(), True)
    edges = record.pop("edges")
    result = from_record(record, kind)
    _require_gradients(result.chosen)
    result.vertices = _Vertices.apply(volume, (result.vertices, edges, keywords, kind))
    return result
