// Meshes two metaballs, on the GPU if there is one, and writes them as two_balls.ply.
#include <iostream>

#include <metamarch/io.hpp>
#include <metamarch/mesher.hpp>

int main() try {
  metamarch::Scene scene;
  scene.elements = {{.position = {-0.5, 0, 0}, .color = metamarch::Color{255, 85, 51}},
                    {.position = {0.5, 0, 0}, .color = metamarch::Color{51, 119, 255}}};

  metamarch::Mesher mesher;
  metamarch::Mesh mesh;
  mesher.mesh(scene, {.samples = 96}, mesh);

  metamarch::writeMesh("two_balls.ply", mesh);
  std::cout << mesh.triangles.size() << " triangles\n";
} catch (const metamarch::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
