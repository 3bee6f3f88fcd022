"""Fast, closed meshes from any array, on the GPU that it is already on.

    import metamarch as mm

    m = mm.mesh(distances, level=0, inside="below")
    m.vertices, m.faces, m.normals      # arrays of the input's kind, on its device
    m.simplify(triangles=5000).save("shape.glb")

Start with `mesh`. `metamarch.compat` has drop-ins for other packages' `marching_cubes`.
"""

from . import _core
from ._function import mesh_function
from ._mesh import Mesh, MeshWarning
from ._meshing import backends, mesh, mesh_labels, mesh_particles, release_memory
from ._reading import Particles, Volume, read

__version__ = _core.version

__all__ = [
    "Mesh",
    "MeshWarning",
    "Particles",
    "Volume",
    "backends",
    "mesh",
    "mesh_function",
    "mesh_labels",
    "mesh_particles",
    "read",
    "release_memory",
]
