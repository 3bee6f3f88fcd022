#!/usr/bin/env python3
"""Writes the particles of a drop's splash as a table, one unit apart, with their velocities.

examples/splash.py > splash.csv && metamarch splash.csv
"""

import itertools
import math
import random

RADIUS, DEPTH, JETS = 62, 6, 17


def emit(reach: float, turn: float, y: float, speed: float) -> None:
    """A particle at a distance and an angle round the axis, which flies up and outward."""
    x, z = math.cos(turn), math.sin(turn)
    place = [at + random.uniform(-0.15, 0.15) for at in (reach * x, y, reach * z)]
    print(*(f"{value:.3f}" for value in (*place, speed * x / 2, speed, speed * z / 2)), sep=",")


def wall(y: float) -> float:
    return 20 + 0.1 * y + 0.012 * y * y


random.seed(1)
print("x,y,z,vx,vy,vz")
side = range(-RADIUS, RADIUS + 1)
for i, layer, k in itertools.product(side, range(DEPTH), side):
    reach = math.hypot(i, k)
    ripple = 1.3 * math.cos((reach - 20) / 2.4) * math.exp(-abs(reach - 20) / 22)
    if reach < RADIUS:
        emit(reach, math.atan2(k, i), ripple - layer, abs(ripple) / 4)

# The crown is a sheet one particle thick. Its rim draws out into jets, which break into drops.
heights = [random.uniform(3, 8) for _ in range(JETS)]
for y in (1.5 + 0.88 * ring for ring in range(36)):
    count = round(math.tau * wall(y) * 1.05)
    for step in range(count):
        jet, across = divmod(step / count * JETS, 1)
        if y < 17 + (heights[int(jet)] + 3) * (2 * min(across, 1 - across)) ** 3:
            emit(wall(y), math.tau * step / count, y, y / 10)
for number, height in enumerate(heights):
    y = 21 + height
    for gap in (0, 0.7, 0.7, 0.7, 3.2, 0.5, 0.5, 4.5)[: random.randint(4, 8)]:
        y += gap
        emit(wall(y), math.tau * (number + 0.5) / JETS, y, y / 10)
