#!/usr/bin/env python3
"""Turns a ball into a rounded box by gradient descent on a grid of distances.

The loss is on the mesh's vertices, and its gradient reaches the grid through marching cubes.

    python examples/fit_shape.py [OUTPUT.ply]
"""

import sys

import metamarch as mm
import torch
from torch.nn.functional import interpolate

SAMPLES = 48
device = "cuda" if torch.cuda.is_available() else "cpu"


def distance_to_box(points: torch.Tensor) -> torch.Tensor:
    beyond = points.abs() - points.new_tensor([0.55, 0.35, 0.2])
    return beyond.clamp(min=0).norm(dim=-1) + beyond.amax(dim=-1).clamp(max=0) - 0.15


axis = torch.linspace(-1, 1, SAMPLES, device=device)
ball = torch.stack(torch.meshgrid(axis, axis, axis, indexing="ij"), dim=-1).norm(dim=-1) - 0.5

# Only the samples beside the surface get a gradient. A coarser grid of changes spreads it to their
# neighbours, so that the field stays smooth as the surface moves through it.
changes = torch.zeros(1, 1, 20, 20, 20, device=device, requires_grad=True)
optimizer = torch.optim.Adam([changes], lr=0.005)

for step in range(201):
    grid = ball + interpolate(changes, ball.shape, mode="trilinear", align_corners=True)[0, 0]
    mesh = mm.mesh(grid, level=0, inside="below", spacing=2 / (SAMPLES - 1), origin=-1)
    error = distance_to_box(mesh.vertices).square().mean()
    roughness = sum(changes.diff(n=2, dim=dim).square().mean() for dim in (2, 3, 4))
    optimizer.zero_grad()
    (error + 0.1 * roughness).backward()
    optimizer.step()
    if step % 50 == 0:
        print(f"step {step:3}: the vertices are {error.item() ** 0.5:.4f} from the box")

mesh.save(sys.argv[1] if len(sys.argv) > 1 else "fitted.ply")
