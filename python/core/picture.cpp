// A z-buffer with edge functions (Pineda, 1988), in a parallel projection. Each pixel is the mean
// of a square of samples, which smooths the outline.
#include "python/core/picture.hpp"

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#include <stb/stb_image_write.h>

#include <algorithm>
#include <cmath>

#include "base/matrix.hpp"

namespace metamarch::python {
namespace {

constexpr int kWidth = 560;
constexpr int kHeight = 420;
constexpr int kFine = 3;  // Samples along a pixel's side.
constexpr int kFineWidth = kWidth * kFine;
constexpr int kFineHeight = kHeight * kFine;
constexpr Color kClay{138, 170, 214};

Vec3 widened(const Vec3f& v) {
  return {v[0], v[1], v[2]};
}

Vec3 unit(const Vec3& v) {
  return scaled(v, 1 / length(v));
}

/// Rows that point right, down and towards the viewer.
Matrix viewFor(UpAxis axis) {
  const Vec3 up = axis == UpAxis::kY ? Vec3{0, 1, 0} : Vec3{0, 0, 1};
  const Vec3 back = unit(axis == UpAxis::kY ? Vec3{0.5, 0.45, 1} : Vec3{0.5, -1, 0.45});
  const Vec3 right = unit(cross(up, back));
  return {right, cross(right, back), back};
}

/// The vertices in samples from the top left corner, scaled to fill most of the picture.
std::vector<Vec3> project(const Mesh& mesh, const Matrix& view) {
  std::vector<Vec3> points;
  points.reserve(mesh.positions.size());
  Box box{{HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL}};
  for (const Vec3f& position : mesh.positions) {
    const Vec3& point = points.emplace_back(product(view, widened(position)));
    for (int i = 0; i < 2; ++i) {
      box.min[i] = std::min(box.min[i], point[i]);
      box.max[i] = std::max(box.max[i], point[i]);
    }
  }
  const Vec3 size = difference(box.max, box.min);
  const Vec3 middle = scaled(sum(box.min, box.max), 0.5);
  const double zoom = 0.94 / std::max({size[0] / kFineWidth, size[1] / kFineHeight, 1e-60});
  for (Vec3& point : points)
    point = sum(scaled(difference(point, middle), zoom), {kFineWidth / 2.0, kFineHeight / 2.0, 0});
  return points;
}

/// Twice the area of a, b and the sample, with a sign.
double edgeFunction(const Vec3& a, const Vec3& b, double x, double y) {
  return (b[0] - a[0]) * (y - a[1]) - (b[1] - a[1]) * (x - a[0]);
}

/// How much of each corner there is at a sample. One is negative if that is outside.
Vec3 weightsAt(const std::vector<Vec3>& points, const Triangle& triangle, int x, int y) {
  const Vec3& a = points[triangle[0]];
  const Vec3& b = points[triangle[1]];
  const Vec3& c = points[triangle[2]];
  const Vec3 areas{edgeFunction(b, c, x, y), edgeFunction(c, a, x, y), edgeFunction(a, b, x, y)};
  return scaled(areas, 1 / (areas[0] + areas[1] + areas[2]));
}

/// The nearest triangle at each sample, or null.
std::vector<const Triangle*> findVisible(const Mesh& mesh, const std::vector<Vec3>& points,
                                         const Progress& progress) {
  std::vector<const Triangle*> visible(std::size_t{kFineWidth} * kFineHeight);
  std::vector<double> nearest(visible.size(), -HUGE_VAL);
  for (const Triangle& triangle : mesh.triangles) {
    if ((&triangle - mesh.triangles.data()) % 1024 == 0) progress(0);
    const auto along = [&](int axis) {
      return Vec3{points[triangle[0]][axis], points[triangle[1]][axis], points[triangle[2]][axis]};
    };
    const auto [left, right] = std::ranges::minmax(along(0));
    const auto [top, bottom] = std::ranges::minmax(along(1));
    for (int y = static_cast<int>(std::ceil(top)); y <= bottom; ++y) {
      for (int x = static_cast<int>(std::ceil(left)); x <= right; ++x) {
        const Vec3 weights = weightsAt(points, triangle, x, y);
        const double depth = dot(weights, along(2));
        const int sample = y * kFineWidth + x;
        if (std::ranges::min(weights) < -1e-9 || !(depth > nearest[sample])) continue;
        nearest[sample] = depth;
        visible[sample] = &triangle;
      }
    }
  }
  return visible;
}

/// A key light from the upper left and a fill from the viewer, on either side of the surface.
Vec3 shade(const Mesh& mesh, const Matrix& view, const Triangle& triangle, const Vec3& weights) {
  const auto corner = [&](int i) { return widened(mesh.positions[triangle[i]]); };
  const Vec3 flat = unit(cross(difference(corner(1), corner(0)), difference(corner(2), corner(0))));
  Vec3 normal = scaled(flat, 1e-3);
  Vec3 color{};
  for (int i = 0; i < 3; ++i) {
    const Color own = mesh.colors.empty() ? kClay : mesh.colors[triangle[i]];
    color = sum(color, scaled({1.0 * own.r, 1.0 * own.g, 1.0 * own.b}, weights[i]));
    if (!mesh.normals.empty())
      normal = sum(normal, scaled(widened(mesh.normals[triangle[i]]), weights[i]));
  }
  normal = scaled(unit(product(view, normal)), dot(view[2], flat) < 0 ? -1 : 1);
  const double key = std::fmax(dot(normal, unit({-0.5, -0.65, 0.57})), 0);
  const double gleam = 45 * std::pow(std::fmax(dot(normal, unit({-0.5, -0.65, 1.57})), 0), 40);
  const double light = 0.3 + 0.52 * key + 0.22 * std::fmax(normal[2], 0);
  return sum(scaled(color, light), {gleam, gleam, gleam});
}

}  // namespace

std::string drawPng(const Mesh& mesh, UpAxis up, const Progress& progress) {
  const Matrix view = viewFor(up);
  const std::vector<Vec3> points = project(mesh, view);
  const std::vector<const Triangle*> visible = findVisible(mesh, points, progress);
  std::vector<Color> pixels;
  for (int pixel = 0; pixel < kWidth * kHeight; ++pixel) {
    Vec3 total{};
    int covered = 0;
    for (int i = 0; i < kFine * kFine; ++i) {
      const int x = pixel % kWidth * kFine + i % kFine;
      const int y = pixel / kWidth * kFine + i / kFine;
      const Triangle* triangle = visible[y * kFineWidth + x];
      if (triangle == nullptr) continue;
      total = sum(total, shade(mesh, view, *triangle, weightsAt(points, *triangle, x, y)));
      ++covered;
    }
    const auto mean = [&](int i) {
      return static_cast<std::uint8_t>(std::fmin(total[i] / std::max(covered, 1), 255));
    };
    pixels.push_back(
        {mean(0), mean(1), mean(2), static_cast<std::uint8_t>(255 * covered / (kFine * kFine))});
  }
  std::string png;
  const auto append = [](void* to, void* bytes, int size) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(bytes), size);
  };
  stbi_write_png_to_func(append, &png, kWidth, kHeight, 4, pixels.data(), 0);
  return png;
}

}  // namespace metamarch::python
