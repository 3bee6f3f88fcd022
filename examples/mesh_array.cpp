// Meshes a ball's distance field from an array, with no file read or written.
#include <cmath>
#include <iostream>
#include <vector>

#include <metamarch/mesher.hpp>

int main() try {
  constexpr int kSize = 64;
  std::vector<float> distances;
  for (int z = 0; z < kSize; ++z) {
    for (int y = 0; y < kSize; ++y) {
      for (int x = 0; x < kSize; ++x) distances.push_back(std::hypot(x - 32, y - 32, z - 32) - 25);
    }
  }
  const metamarch::Volume volume{.data = distances.data(), .dims = {kSize, kSize, kSize}};

  metamarch::Mesher mesher;
  metamarch::Mesh mesh;
  mesher.mesh(volume, {.level = 0, .inside = metamarch::Inside::kBelow}, mesh);
  std::cout << mesh.triangles.size() << " triangles\n";
} catch (const metamarch::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
