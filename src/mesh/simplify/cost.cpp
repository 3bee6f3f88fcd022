// Collapses are ranked by the volume that they sweep (Lindstrom and Turk, "Fast and memory
// efficient polygonal simplification", 1998), and then measured. Two meshes that lie close together
// are furthest apart at a vertex, or where their edges pass each other. So the cost is the largest
// distance from a removed vertex to the new triangles (Klein, Liebich and Strasser, "Mesh reduction
// with error control", 1996), or from a new edge to the input.
#include "mesh/simplify/cost.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "mesh/simplify/distance.hpp"

namespace metamarch::simplify {
namespace {

/// A fan's geometry, with its centre at zero.
class FanShape {
 public:
  FanShape(const Surface& surface, const Fan& fan) : fan_(fan) {
    const Vec3 centre = surface.point(fan.centre);
    for (int i = 0; i < fan.size; ++i) ring_[i] = difference(surface.point(fan.ring[i]), centre);
    double total = 0;
    for (int i = 0; i < fan.size; ++i) {
      areas_[i] = cross(ring_[i], ring_[fan.wrap(i + 1)]);
      total += dot(areas_[i], areas_[i]);
    }
    weight_ = total > 0 ? 1 / total : 0;
  }

  /// The mean square of how far the centre moves out of its triangles' planes.
  double squaredGuess(int onto) const {
    constexpr double kLengthWeight = 1e-3;  // Favours short edges where the surface is flat.
    double swept = 0;
    for (int i = 0; i < fan_.size; ++i) swept += square(dot(areas_[i], ring_[onto]));
    return swept * weight_ + square(kLengthWeight) * dot(ring_[onto], ring_[onto]);
  }

  bool staysWellShaped(int onto, double gap) const {
    constexpr double kLeastCosine = 0.3;  // Of the angle through which a triangle turns.
    constexpr double kThin = 0.002;       // A Girth::share.
    for (int i = 0; i < fan_.keptCount(); ++i) {
      const int slot = fan_.keptSlot(onto, i);
      const Corners corners = {ring_[onto], ring_[slot], ring_[fan_.wrap(slot + 1)]};
      const Vec3 area = areaVector(corners);
      const double turn = dot(area, areas_[slot]);
      const double sizes = dot(area, area) * dot(areas_[slot], areas_[slot]);
      if (turn < 0 || square(turn) < square(kLeastCosine) * sizes) return false;
      const Girth girth = girthOf(corners);
      if (girth.share > kThin) continue;
      // Where there are slivers already, as round a cap, they must be free to change or they stay.
      if (!(girth.height > gap && girth.share > thinnest() / 4)) return false;
    }
    return true;
  }

 private:
  static double square(double x) { return x * x; }

  struct Girth {
    double height;  ///< Over a triangle's longest side.
    double share;   ///< Of that side.
  };

  static Girth girthOf(const Corners& corners) {
    double squared = 0;
    for (int i = 0; i < 3; ++i) {
      const Vec3 side = difference(corners[i], corners[(i + 1) % 3]);
      squared = std::max(squared, dot(side, side));
    }
    const double share = length(areaVector(corners)) / squared;
    return {share * std::sqrt(squared), share};
  }

  double thinnest() const {
    double least = 1;
    for (int i = 0; i < fan_.size; ++i) {
      least = std::min(least, girthOf({Vec3{}, ring_[i], ring_[fan_.wrap(i + 1)]}).share);
    }
    return least;
  }

  const Fan& fan_;
  std::array<Vec3, Fan::kMostSlots> ring_;
  std::array<Vec3, Fan::kMostSlots> areas_;
  double weight_;
};

/// Cuts the input with the plane through two of its vertices that holds the direction `up`, and
/// follows the cut from one to the other. Returns the square of how far it strays from the straight
/// line, or any value above `cutoff`. If the cut leads elsewhere, it returns the square of half the
/// line's length, since no point of the line is further than that from an end.
double squaredSag(const Surface& input, std::uint32_t from, std::uint32_t to, const Vec3& up,
                  double cutoff) {
  const Vec3 origin = input.point(from);
  const Vec3 line = difference(input.point(to), origin);
  const Vec3 leftward = cross(up, line);
  const double at_worst = dot(line, line) / 4;
  struct End {
    Vec3 offset;
    double side;
  };
  const auto locate = [&](std::uint32_t vertex) {
    const Vec3 offset = difference(input.point(vertex), origin);
    return End{offset, dot(offset, leftward)};
  };

  std::uint32_t crossed = kNone;  // It runs from the right of the cut to its left.
  End right{};
  End left{};
  const std::uint32_t first = input.leaving[from];
  End before = locate(input.end(first));
  for (std::uint32_t spoke = first; spoke != kNone;) {
    const std::uint32_t neighbour = input.start(previousEdge(spoke));
    if (neighbour == to) return 0;
    const End after = locate(neighbour);
    if (before.side < 0 && after.side >= 0) {
      crossed = nextEdge(spoke);
      right = before;
      left = after;
    }
    before = after;
    spoke = input.twin(previousEdge(spoke));
    if (spoke == first) break;
  }

  for (double sag = 0; crossed != kNone;) {
    const Vec3 point = mix(right.offset, left.offset, right.side / (right.side - left.side));
    sag = std::max(sag, squaredDistanceToSegment(point, line));
    if (sag > std::min(cutoff, at_worst)) return std::min(sag, at_worst);
    const std::uint32_t entry = input.twin(crossed);
    if (entry == kNone) break;
    // Both ways on are fetched while the apex is, before that says which to take.
    for (const std::uint32_t twin : input.faces[faceOf(entry)].twins) {
      prefetch(input.faces.begin(), faceOf(twin));
    }
    const std::uint32_t apex = input.start(previousEdge(entry));
    if (apex == to) return sag;
    if (apex == from) break;
    const End end = locate(apex);
    (end.side < 0 ? right : left) = end;
    crossed = end.side < 0 ? previousEdge(entry) : nextEdge(entry);
  }
  return at_worst;
}

/// How much a colour differs from the blend of a triangle's at `place`, from 0 to 1.
double colorError(std::span<const Color> colors, std::uint32_t vertex, const Triangle& triangle,
                  const Vec3& place) {
  constexpr double kUnseen = 4;  // Of 255.
  const auto is_same = [&](std::uint32_t corner) { return colors[corner] == colors[vertex]; };
  if (is_same(triangle[0]) && is_same(triangle[1]) && is_same(triangle[2])) return 0;
  const double u = std::clamp(place[0], 0.0, 1.0);
  const double v = std::clamp(place[1], 0.0, 1 - u);
  double error = kUnseen;
  for (const auto channel : {&Color::r, &Color::g, &Color::b}) {
    const auto of = [&](std::uint32_t i) { return colors[i].*channel; };
    const double blend = (1 - u - v) * of(triangle[0]) + u * of(triangle[1]) + v * of(triangle[2]);
    error = std::max(error, std::abs(blend - of(vertex)));
  }
  return (error - kUnseen) / 255;
}

}  // namespace

float guessCost(const Surface& surface, const Fan& fan) {
  const FanShape shape(surface, fan);
  double least = kNever;
  for (int onto = 0; onto < fan.size; ++onto) least = std::min(least, shape.squaredGuess(onto));
  return static_cast<float>(std::sqrt(least));
}

Costs::Costs(const Surface& input, std::span<const Color> colors, const Surface& surface,
             double gap)
    : input_(input),
      colors_(colors),
      surface_(surface),
      outlines_(input, colors, surface),
      gap_(gap),
      heads_(input.faces.size(), kNone),
      removed_(input.positions.size()) {}

void Costs::prefetchVertex(std::uint32_t vertex) const {
  prefetch(removed_.begin(), vertex);
  prefetch(surface_.positions.data(), vertex);
  if (!colors_.empty()) prefetch(colors_.data(), vertex);
}

void Costs::expect(std::uint32_t vertex) const {
  input_.prefetchAround(vertex);
  prefetch(heads_.begin(), faceOf(surface_.leaving[vertex]));
  prefetchVertex(vertex);
}

template <class Visit>
void Costs::forEachRemoved(const Fan& fan, const Visit& visit) const {
  std::array<std::uint32_t, Fan::kMostSlots> heads;
  for (int slot = 0; slot < fan.size; ++slot) {
    heads[slot] = heads_[faceOf(fan.spokes[slot])];
    prefetchVertex(heads[slot] == kNone ? fan.centre : heads[slot]);
  }
  if (!visit(fan.centre)) return;
  for (int slot = 0; slot < fan.size; ++slot) {
    for (std::uint32_t at = heads[slot]; at != kNone;) {
      const std::uint32_t next = removed_[at].next;
      prefetchVertex(next == kNone ? at : next);
      if (!visit(std::exchange(at, next))) return;
    }
  }
}

double Costs::squaredCost(const Fan& fan, int onto, double cutoff) {
  // A wholly wrong colour costs this share of the size of the triangle that it is smeared over.
  constexpr double kColorWeight = 0.7;
  const int count = fan.keptCount();
  std::array<TriangleFrame, Fan::kMostSlots> frames;
  for (int i = 0; i < count; ++i) {
    frames[i] = TriangleFrame(surface_.points(fan.keptTriangle(onto, i)));
  }
  double cost = 0;
  int host = 0;
  forEachRemoved(fan, [&](std::uint32_t vertex) {
    const Vec3 point = surface_.point(vertex);
    // The triangle that it lies over will do, unless that would raise the cost.
    Vec3 place = frames[host].place(point);
    for (int tried = 1; tried < count && !TriangleFrame::isOver(place); ++tried) {
      host = host + 1 < count ? host + 1 : 0;
      place = frames[host].place(point);
    }
    double distance = TriangleFrame::isOver(place) ? place[2] * place[2] : kNever;
    for (int i = 0; i < count && distance > cost; ++i) {
      const Vec3 other_place = frames[i].place(point);
      if (other_place[2] * other_place[2] >= distance) continue;
      const double other = frames[i].squaredDistance(point);
      if (other >= distance) continue;
      distance = other;
      place = other_place;
      host = i;
    }
    cost = std::max(cost, distance);
    if (!colors_.empty() && !outlines_.isNear(vertex)) {
      const Triangle triangle = fan.keptTriangle(onto, host);
      const double error = kColorWeight * colorError(colors_, vertex, triangle, place);
      if (error > 0) {
        cost = std::max(cost, error * error * length(areaVector(surface_.positions, triangle)));
      }
    }
    removed_[vertex].planned = faceOf(fan.spokes[fan.keptSlot(onto, host)]);
    return cost <= cutoff;
  });
  for (int i = 1; i < count && cost <= cutoff; ++i) {
    const Vec3 up = mix(frames[i - 1].normal(), frames[i].normal(), 0.5);
    const std::uint32_t far_end = fan.ring[fan.keptSlot(onto, i)];
    cost = std::max(cost, squaredSag(input_, fan.ring[onto], far_end, up, cutoff));
  }
  return cost;
}

Choice Costs::choose(const Fan& fan, std::uint32_t refused, float enough) {
  constexpr int kMostTries = 3;  // With 1, a CT skull deviates 10% more.
  const FanShape shape(surface_, fan);
  const Outlines::Moves moves = outlines_.movesOf(fan);
  std::array<double, Fan::kMostSlots> guesses;
  for (int onto = 0; onto < fan.size; ++onto) {
    guesses[onto] =
        refused >> onto & 1 ? kNever : shape.squaredGuess(onto) + moves.squaredCost(onto);
  }
  Choice best;
  double least = kNever;
  for (int tries = 0; best.cost > enough && tries < kMostTries;) {
    const auto next = std::min_element(guesses.begin(), guesses.begin() + fan.size);
    if (std::exchange(*next, kNever) == kNever) break;
    const auto onto = static_cast<int>(next - guesses.begin());
    if (!shape.staysWellShaped(onto, gap_)) continue;
    ++tries;
    const double cost = std::max(squaredCost(fan, onto, least), moves.squaredCost(onto));
    if (cost >= least) continue;
    least = cost;
    best = {onto, static_cast<float>(std::sqrt(cost))};
  }
  return best;
}

void Costs::commit(const Fan& fan) {
  std::array<std::uint32_t, Fan::kMostSlots + 1> lists;
  for (int slot = 0; slot < fan.size; ++slot) {
    lists[slot] = std::exchange(heads_[faceOf(fan.spokes[slot])], kNone);
  }
  lists[fan.size] = fan.centre;
  removed_[fan.centre].next = kNone;
  for (int list = 0; list <= fan.size; ++list) {
    for (std::uint32_t vertex = lists[list]; vertex != kNone;) {
      Removed& removed = removed_[vertex];
      vertex = std::exchange(removed.next, std::exchange(heads_[removed.planned], vertex));
    }
  }
}

void Costs::keepFaces(const Array<std::uint32_t>& faces, Meter& meter) {
  Array<std::uint32_t> heads(faces.size());
  forEach(faces.size(), 1 << 12, meter, [&](std::size_t i) { heads[i] = heads_[faces[i]]; });
  heads_ = std::move(heads);
}

Array<std::uint32_t> Costs::nearFaces(Meter& meter) const {
  Array<std::uint32_t> faces(removed_.size(), kNone);
  forEach(heads_.size(), 256, meter, [&](std::uint32_t face) {
    for (std::uint32_t at = heads_[face]; at != kNone; at = removed_[at].next) faces[at] = face;
  });
  return faces;
}

}  // namespace metamarch::simplify
