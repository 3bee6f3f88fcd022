"""Drop-ins for other packages' `marching_cubes`: change the import, and nothing else.

Each has its original's arguments, axis order, winding, types and errors, and like the original
leaves the surface open at the border of the grid. They all differ from it in these ways:

- Vertices and faces come in another order, and a cell's polygon may be cut along other diagonals.
- A vertex stays 1/256 of a cell from the ends of its edge, so no triangle has zero area.
- Every vertex is on an edge of the grid. Where the corners of a cell can be joined in two ways,
  those above the level are joined across its faces.
"""
