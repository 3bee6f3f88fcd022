"""Times Blender's metaballs on a scene of plain balls. Run by peers.py, inside Blender.

blender --background --factory-startup --python blender_balls.py -- SCENE SAMPLES
"""

import json
import statistics
import sys
import time
from pathlib import Path

import bpy

RUNS = 5


def main() -> None:
    path, samples = sys.argv[sys.argv.index("--") + 1 :]
    scene = json.loads(Path(path).read_text())
    side = scene["bounds"]["max"][0] - scene["bounds"]["min"][0]

    balls = bpy.data.metaballs.new("balls")
    balls.threshold = scene["threshold"]
    balls.resolution = side / (int(samples) - 1)
    for element in scene["elements"]:
        ball = balls.elements.new()
        ball.co = element["position"]
        ball.radius = element["radius"]
        ball.stiffness = element.get("strength", 1)
    holder = bpy.data.objects.new("balls", balls)
    bpy.context.scene.collection.objects.link(holder)
    graph = bpy.context.evaluated_depsgraph_get()

    times = []
    for _ in range(RUNS):
        balls.update_tag()
        start = time.perf_counter()
        graph.update()
        times.append(1000 * (time.perf_counter() - start))
    result = {
        "name": f"Blender {bpy.app.version_string}",
        "ms": statistics.median(times),
        "vertices": len(holder.evaluated_get(graph).to_mesh().vertices),
    }
    print("RESULT", json.dumps(result))


main()
