// Where two colours blend, a print should change from one to the other, and not pass through a
// third. So this does not minimise the error, as k-means would. It finds the shades that cover the
// most area, and then leaves out those that are only a mix of two others.
#include "io/write/filaments.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/progress.hpp"
#include "mesh/geometry.hpp"

namespace metamarch::io {
namespace {

constexpr std::size_t kMostForParts = 15;
constexpr std::size_t kMostPainted = 8;
// Distances in sRGB, whose channels run to 255.
constexpr double kAlike = 56;
constexpr double kNearMix = 40;

struct Shade {
  Color color{};
  double flat_area = 0;  ///< Of triangles whose corners all have one colour.
  double area = 0;       ///< With that of the shades that are like it.

  /// Much of it is one colour, as in no blend.
  bool isPlain() const { return flat_area > area / 4; }
};

Vec3 channelsOf(Color color) {
  return {static_cast<double>(color.r), static_cast<double>(color.g), static_cast<double>(color.b)};
}

double distanceBetween(Color a, Color b) {
  return length(difference(channelsOf(a), channelsOf(b)));
}

/// The colours that the mesh has, in bins of 8 levels a channel, the largest first.
std::vector<Shade> shadesOf(const Mesh& mesh, const Progress& progress) {
  constexpr std::size_t kRun = 1 << 14;
  std::vector<Shade> bins(1 << 15);
  std::vector<double> leads(bins.size());
  Meter meter(progress, mesh.triangles.size());
  for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
    if (i % kRun == kRun - 1) meter.add(kRun);
    const double area = length(areaVector(mesh.positions, mesh.triangles[i]));
    if (!std::isfinite(area)) continue;
    const auto [a, b, c] = mesh.triangles[i];
    const Color color = mesh.colors[a];
    const int bin = color.r >> 3 << 10 | color.g >> 3 << 5 | color.b >> 3;
    bins[bin].area += area;
    if (mesh.colors[b] == color && mesh.colors[c] == color) bins[bin].flat_area += area;
    // Boyer and Moore's vote, which finds the exact colour that fills most of a bin, if one does.
    leads[bin] += bins[bin].color == color ? area : -area;
    if (leads[bin] < 0) bins[bin].color = color;
    leads[bin] = std::abs(leads[bin]);
  }
  std::erase_if(bins, [](const Shade& shade) { return shade.area == 0; });
  std::ranges::stable_sort(bins, std::greater(), &Shade::area);
  return bins;
}

/// Each shade joins the nearest larger one that is like it.
std::vector<Shade> mergeAlike(const std::vector<Shade>& shades) {
  std::vector<Shade> merged;
  for (const Shade& shade : shades) {
    const auto distance = [&](const Shade& other) {
      return distanceBetween(shade.color, other.color);
    };
    const auto nearest = std::ranges::min_element(merged, {}, distance);
    if (nearest != merged.end() && distance(*nearest) < kAlike) {
      nearest->area += shade.area;
    } else {
      merged.push_back(shade);
    }
  }
  std::ranges::stable_sort(merged, std::greater(), &Shade::area);
  return merged;
}

/// Colours blend in linear light, which is about the square of sRGB.
bool isMixOf(Color color, Color a, Color b) {
  constexpr int kSteps = 32;
  for (int step = 1; step < kSteps; ++step) {
    Vec3 mixed{};
    const double t = static_cast<double>(step) / kSteps;
    for (int i = 0; i < 3; ++i) {
      mixed[i] =
          std::sqrt(std::lerp(std::pow(channelsOf(a)[i], 2), std::pow(channelsOf(b)[i], 2), t));
    }
    if (length(difference(mixed, channelsOf(color))) < kNearMix) return true;
  }
  return false;
}

void dropMixes(std::vector<Shade>& shades) {
  for (std::size_t i = shades.size(); i-- > 0;) {
    if (shades[i].isPlain()) continue;
    bool mixed = false;
    for (std::size_t a = 0; a < shades.size() && !mixed; ++a) {
      for (std::size_t b = 0; b < a && !mixed; ++b) {
        mixed = a != i && b != i && isMixOf(shades[i].color, shades[a].color, shades[b].color);
      }
    }
    if (mixed) shades.erase(shades.begin() + static_cast<std::ptrdiff_t>(i));
  }
}

std::vector<Color> largestOf(const std::vector<Shade>& shades, std::size_t most) {
  std::vector<Color> colors;
  for (std::size_t i = 0; i < std::min(most, shades.size()); ++i) colors.push_back(shades[i].color);
  return colors;
}

std::vector<Color> filamentsOfParts(const std::vector<Part>& parts) {
  std::vector<Shade> shades;
  std::map<Vec3, std::size_t> places;
  for (const Part& part : parts) {
    const auto [place, is_new] = places.try_emplace(channelsOf(part.color), shades.size());
    if (is_new) shades.push_back({part.color});
    shades[place->second].area += static_cast<double>(part.triangles);
  }
  if (shades.size() > kMostForParts) {
    std::ranges::stable_sort(shades, std::greater(), &Shade::area);
    shades = mergeAlike(shades);
  }
  return largestOf(shades, kMostForParts);
}

}  // namespace

std::vector<Color> chooseFilaments(const Mesh& mesh, const Progress& progress) {
  if (!mesh.parts.empty()) return filamentsOfParts(mesh.parts);
  if (mesh.colors.empty()) return {};
  std::vector<Shade> shades = mergeAlike(shadesOf(mesh, progress));
  dropMixes(shades);
  return largestOf(shades, kMostPainted);
}

std::size_t nearestFilament(const std::vector<Color>& filaments, Color color) {
  const auto squared_distance = [&](Color other) {
    const Vec3 step = difference(channelsOf(color), channelsOf(other));
    return dot(step, step);
  };
  return std::ranges::min_element(filaments, {}, squared_distance) - filaments.begin();
}

}  // namespace metamarch::io
