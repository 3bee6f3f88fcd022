// Half-edge collapses (Kobbelt, Campagna and Seidel, "A general framework for mesh decimation",
// 1998), made in rounds in place of a priority queue. Each round takes the cheaper vertices, picks
// some of them that are not neighbours (Luby, "A simple parallel algorithm for the maximal
// independent set problem", 1986), and removes those all at once. No step reads what another thread
// writes in the same step, so the result does not depend on the threads.
#include "mesh/simplify/collapse.hpp"

#include <algorithm>
#include <utility>

#include "mesh/simplify/collision.hpp"
#include "mesh/simplify/cost.hpp"

namespace metamarch::simplify {
namespace {

constexpr std::size_t kLightRun = 1 << 10;
constexpr float kUnknown = -1;

using Vertices = Array<std::uint32_t>;

template <class Wanted>
Vertices filter(const Vertices& vertices, const Wanted& wanted) {
  return indicesWhere(vertices.size(), wanted, [&](std::size_t i) { return vertices[i]; });
}

/// One to one, and with no pattern.
std::uint32_t scramble(std::uint32_t x) {
  x = (x ^ x >> 16) * 0x9e3779b1;
  return (x ^ x >> 15) * 0x85ebca6b;
}

Surface copyOf(const Surface& input, Meter& meter) {
  Surface copy{input.positions, Array<Face>(input.faces.size()),
               Array<std::uint32_t>(input.leaving.size()), input.parts};
  forEach(copy.faces.size(), kLightRun, meter,
          [&](std::size_t i) { copy.faces[i] = input.faces[i]; });
  forEach(copy.leaving.size(), kLightRun, meter,
          [&](std::size_t i) { copy.leaving[i] = input.leaving[i]; });
  return copy;
}

class Collapser {
 public:
  Collapser(CollapseJob& job, Meter& meter)
      : job_(job),
        meter_(meter),
        surface_(copyOf(job.input, meter)),
        costs_(job.input, job.colors, surface_, job.gap),
        states_(surface_.positions.size(), {kUnknown, 0, 0, false, false}),
        targets_(surface_.positions.size(), kNone),
        makers_(surface_.faces.size(), kNone),
        movable_(indicesWhere(surface_.positions.size(), [&](std::uint32_t vertex) {
          return surface_.leaving[vertex] != kNone &&
                 !std::ranges::binary_search(job.fixed, vertex);
        })) {}

  /// Returns whether another round is worth making.
  bool round(std::size_t number) {
    if (surface_.faces.size() <= job_.faces || movable_.size() == 0) return false;
    const std::size_t wanted = (surface_.faces.size() - job_.faces + 1) / 2;
    guessCosts();
    if (number == job_.thresholds.size()) job_.thresholds.push_back(thresholdFor(wanted));
    const float threshold = std::min(job_.thresholds[number], costLimit());
    allowed_ = std::max(allowed_, threshold);
    const auto is_cheap = [&](std::uint32_t vertex) { return states_[vertex].cost <= threshold; };
    const Vertices candidates = filter(movable_, is_cheap);
    plan(candidates, threshold);
    const Vertices batch = cheapest(dropCollisions(candidates), wanted);
    if (batch.size() > 0) {
      forEachFan(batch, [&](std::uint32_t vertex) { collapse(vertex); });
      dropVanishedFaces();
      movable_ = filter(movable_, [&](std::uint32_t v) { return surface_.leaving[v] != kNone; });
      meter_.add(2 * batch.size());
    }
    // A round takes time for every face, so the last few candidates in a thousand are left, unless
    // they may lead to the count.
    return threshold < costLimit() ||
           1000 * candidates.size() > std::min(movable_.size(), 10 * wanted) || forgetRefusals();
  }

  Collapsed finish() {
    Array<std::uint32_t> near_faces = costs_.nearFaces(meter_);
    // A vertex that is left takes the lowest of its faces.
    forEach(surface_.faces.size(), kLightRun, meter_, [&](std::uint32_t face) {
      for (const std::uint32_t vertex : surface_.faces[face].corners) {
        const std::atomic_ref near(near_faces[vertex]);
        for (std::uint32_t other = near;
             face < other && !near.compare_exchange_weak(other, face);) {
        }
      }
    });
    return {std::move(surface_), std::move(near_faces), std::move(makers_)};
  }

 private:
  struct State {
    float cost;             ///< Unknown when its fan changes, then guessed, and then measured.
    std::uint32_t refused;  ///< A bit for each slot that it could not move onto for a collision.
    std::uint8_t onto;      ///< The slot that it plans to move onto.
    bool waiting;           ///< It is a candidate, and neither it nor a neighbour has had its turn.
    bool leads;             ///< It outranks its waiting neighbours.
  };

  template <class Body>
  void forEachOf(const Vertices& vertices, const Body& body) {
    forEach(vertices.size(), kLightRun, meter_, [&](std::size_t i) { body(vertices[i]); });
  }

  /// Calls body(vertex) for the vertices that pass choose(vertex). A walk round a fan is a chain of
  /// cache misses, so a task first chooses all its vertices, and prefetches a few fans ahead.
  /// expect(vertex) may prefetch more.
  template <class Choose, class Expect, class Body>
  void forEachFan(const Vertices& vertices, const Choose& choose, const Expect& expect,
                  const Body& body) {
    constexpr std::size_t kAhead = 2;
    constexpr std::size_t kLongestRun = 256;
    // Where few vertices are left, each is more work, and short runs keep all the threads busy.
    const std::size_t run = std::clamp<std::size_t>(vertices.size() / 512, 8, kLongestRun);
    forEach((vertices.size() + run - 1) / run, 1, meter_, [&](std::size_t index) {
      std::array<std::uint32_t, kLongestRun> chosen;
      std::size_t count = 0;
      for (std::size_t i = index * run; i < std::min(vertices.size(), (index + 1) * run); ++i) {
        chosen[count] = vertices[i];
        count += choose(vertices[i]) ? 1 : 0;
      }
      for (std::size_t i = 0; i < count + kAhead; ++i) {
        if (i < count) {
          surface_.prefetchAround(chosen[i]);
          expect(chosen[i]);
        }
        if (i >= kAhead) body(chosen[i - kAhead]);
      }
    });
  }

  template <class Body>
  void forEachFan(const Vertices& vertices, const Body& body) {
    forEachFan(
        vertices, [](std::uint32_t) { return true; }, [](std::uint32_t) {}, body);
  }

  float costLimit() const {
    return static_cast<float>(std::min<double>(job_.cost, std::numeric_limits<float>::max()));
  }

  /// A guess never rules a vertex out.
  void guessCosts() {
    const auto is_unknown = [&](std::uint32_t vertex) { return states_[vertex].cost == kUnknown; };
    const auto expect = [&](std::uint32_t vertex) { prefetch(surface_.positions.data(), vertex); };
    forEachFan(movable_, is_unknown, expect, [&](std::uint32_t vertex) {
      State& state = states_[vertex];
      const Fan fan(surface_, vertex);
      state.cost = fan.size == 0 ? kNever : std::min(guessCost(surface_, fan), costLimit());
      state.refused = 0;
    });
  }

  /// The cost below which a round looks for its collapses. Its share of the vertices narrows as the
  /// end comes near, since the dearest collapse of all sets the deviation.
  float thresholdFor(std::size_t wanted) const {
    constexpr std::size_t kSamples = 1024;
    constexpr double kLeastShare = 0.03;
    constexpr double kMostShare = 0.6;  // 0.8 is a tenth faster, and deviates up to 30% more.
    const std::size_t count = movable_.size();
    std::vector<float> costs;
    for (std::size_t i = 0; i < std::min(count, kSamples); ++i) {
      const float cost = states_[movable_[count <= kSamples ? i : scramble(i) % count]].cost;
      if (cost != kNever) costs.push_back(cost);
    }
    if (costs.empty()) return costLimit();
    const double share = std::clamp(static_cast<double>(wanted) / static_cast<double>(count),
                                    kLeastShare, kMostShare);
    const auto nth = costs.begin() + static_cast<int>(share * static_cast<double>(costs.size()));
    std::ranges::nth_element(costs, nth);
    return *nth;
  }

  /// Gives targets to some of the candidates, no two of them neighbours. In each turn, those that
  /// outrank their waiting neighbours are measured.
  void plan(const Vertices& candidates, float threshold) {
    constexpr int kTurns = 4;
    // Ranking by cost alone would leave few local minima on a smooth surface, so there are only
    // two classes of cost, each in a random order.
    const auto rank = [&](std::uint32_t vertex) {
      return std::uint64_t{states_[vertex].cost > threshold / 2} << 32 | scramble(vertex);
    };
    const auto leads = [&](std::uint32_t vertex) {
      const std::uint32_t first = surface_.leaving[vertex];
      const std::uint64_t own = rank(vertex);
      for (std::uint32_t edge = first;;) {
        const std::uint32_t neighbour = surface_.end(edge);
        if (states_[neighbour].waiting && rank(neighbour) < own) return false;
        edge = surface_.twin(previousEdge(edge));
        if (edge == first) return true;
      }
    };
    const auto is_waiting = [&](std::uint32_t vertex) { return states_[vertex].waiting; };
    forEachOf(candidates, [&](std::uint32_t vertex) { states_[vertex].waiting = true; });
    Vertices waiting = filter(candidates, is_waiting);
    for (int turn = 0; turn < kTurns && waiting.size() > 0; ++turn) {
      forEachFan(waiting, [&](std::uint32_t v) { states_[v].leads = leads(v); });
      forEachFan(
          waiting, [&](std::uint32_t v) { return states_[v].leads; },
          [&](std::uint32_t v) { costs_.expect(v); }, [&](std::uint32_t v) { measure(v); });
      waiting = filter(waiting, is_waiting);
    }
    forEachOf(waiting, [&](std::uint32_t vertex) { states_[vertex].waiting = false; });
  }

  void measure(std::uint32_t vertex) {
    State& state = states_[vertex];
    const Fan fan(surface_, vertex);
    const Choice choice = costs_.choose(fan, state.refused, allowed_);
    state.cost = choice.cost;
    state.waiting = false;
    if (choice.cost > allowed_) return;
    state.onto = choice.onto;
    targets_[vertex] = fan.ring[choice.onto];
    for (int i = 0; i < fan.size; ++i) storeShared(states_[fan.ring[i]].waiting, false);
  }

  Vertices dropCollisions(const Vertices& candidates) {
    const Vertices planned =
        filter(candidates, [&](std::uint32_t v) { return targets_[v] != kNone; });
    if (planned.size() == 0) return {};
    const Collisions collisions(surface_, job_.closed, targets_, job_.gap, meter_);
    forEachFan(planned, [&](std::uint32_t vertex) {
      State& state = states_[vertex];
      if (!collisions.allow(Fan(surface_, vertex), state.onto)) state.refused |= 1U << state.onto;
    });
    forEachOf(planned, [&](std::uint32_t vertex) { targets_[vertex] = kNone; });
    return filter(planned, [&](std::uint32_t vertex) {
      return (states_[vertex].refused >> states_[vertex].onto & 1) == 0;
    });
  }

  /// What was in a collapse's way may have gone since, if the surface has lost a hundredth of its
  /// faces. Returns whether there is any to try again.
  bool forgetRefusals() {
    const std::size_t faces = surface_.faces.size();
    if (100 * faces > 99 * std::exchange(faces_when_forgotten_, faces)) return false;
    const Vertices refused =
        filter(movable_, [&](std::uint32_t vertex) { return states_[vertex].refused != 0; });
    forEachOf(refused, [&](std::uint32_t vertex) { states_[vertex].cost = kUnknown; });
    return refused.size() > 0;
  }

  Vertices cheapest(Vertices vertices, std::size_t count) const {
    if (vertices.size() <= count) return vertices;
    const auto rank = [&](std::uint32_t vertex) { return std::pair(states_[vertex].cost, vertex); };
    std::vector<std::uint32_t> order(vertices.begin(), vertices.end());
    std::ranges::nth_element(order, order.begin() + static_cast<std::ptrdiff_t>(count), {}, rank);
    return filter(vertices,
                  [&](std::uint32_t vertex) { return rank(vertex) < rank(order[count]); });
  }

  /// Writes only the fan's own faces. The outer side of a face that vanishes is taken over by the
  /// face beside it, and says so in its `twin`, which dropVanishedFaces then follows.
  void collapse(std::uint32_t vertex) {
    const Fan fan(surface_, vertex);
    const int onto = states_[vertex].onto;
    costs_.commit(fan);
    for (int i = 0; i < fan.size; ++i) {
      surface_.faces[faceOf(fan.spokes[i])].corners[fan.spokes[i] % 4] = fan.ring[onto];
      makers_[faceOf(fan.spokes[i])] = vertex;
      storeShared(states_[fan.ring[i]].cost, kUnknown);
    }
    const auto spoke = [&](int after) { return fan.spokes[fan.wrap(onto + after)]; };
    const auto hand_over = [&](std::uint32_t outer, std::uint32_t heir) {
      surface_.twin(heir) = std::exchange(surface_.twin(outer), heir);
      surface_.faces[faceOf(outer)].corners[0] = kNone;
    };
    hand_over(nextEdge(spoke(0)), spoke(1));
    hand_over(nextEdge(spoke(fan.size - 1)), previousEdge(spoke(fan.size - 2)));
    surface_.leaving[vertex] = kNone;
  }

  void dropVanishedFaces() {
    const auto is_kept = [&](std::size_t face) { return surface_.faces[face].corners[0] != kNone; };
    const Array<std::uint32_t> kept = indicesWhere(surface_.faces.size(), is_kept);
    Array<std::uint32_t> new_index(surface_.faces.size());
    forEach(kept.size(), 4 * kLightRun, meter_, [&](std::size_t i) { new_index[kept[i]] = i; });
    Array<Face> faces(kept.size());
    Array<std::uint32_t> makers(kept.size());
    forEach(kept.size(), kLightRun, meter_, [&](std::uint32_t i) {
      Face face = surface_.faces[kept[i]];
      for (std::uint32_t k = 0; k < 3; ++k) {
        storeShared(surface_.leaving[face.corners[k]], 4 * i + k);
        std::uint32_t& twin = face.twins[k];
        if (twin == kNone) continue;
        if (!is_kept(faceOf(twin))) twin = surface_.twin(twin);
        twin = 4 * new_index[faceOf(twin)] + twin % 4;
      }
      faces[i] = face;
      makers[i] = makers_[kept[i]];
    });
    surface_.faces = std::move(faces);
    makers_ = std::move(makers);
    costs_.keepFaces(kept, meter_);
  }

  CollapseJob& job_;
  Meter& meter_;
  Surface surface_;
  Costs costs_;
  Array<State> states_;
  Array<std::uint32_t> targets_;  ///< The vertex that each plans to move onto, or kNone.
  Array<std::uint32_t> makers_;
  Vertices movable_;
  float allowed_ = 0;  ///< The highest threshold so far.
  std::size_t faces_when_forgotten_ = surface_.faces.size();
};

}  // namespace

Collapsed collapseEdges(CollapseJob& job, const Progress& progress) {
  Meter meter(progress, job.input.faces.size() - job.faces);
  Collapser collapser(job, meter);
  for (std::size_t number = 0; collapser.round(number);) ++number;
  return collapser.finish();
}

}  // namespace metamarch::simplify
