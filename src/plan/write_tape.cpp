#include "plan/write_tape.hpp"

#include <algorithm>
#include <cmath>

#include "core/color.hpp"
#include "plan/curve.hpp"
#include "plan/pose.hpp"

namespace metamarch {
namespace {

/// Lengths are held within this many cells, so that absurd ones cannot make the field NaN.
constexpr double kLongest = 1e9;
constexpr double kShortest = 1e-4;

/// Covers the rounding in a distance, as a share of the largest number that went into it.
constexpr double kDistanceRounding = 4e-6;

float asLength(double cells) {
  return std::isnan(cells) ? 0 : static_cast<float>(std::clamp(cells, -kLongest, kLongest));
}

Float3 asLengths(const Vec3& cells) {
  return {asLength(cells[0]), asLength(cells[1]), asLength(cells[2])};
}

/// Where a shape's core is in its frame, and its sizes. Lengths are in cells.
struct CoreShape {
  Core core;
  std::array<double, 4> sizes;
  double rounding;
  double lift = 0;  ///< Of the core's middle, along y.
};

/// The core is what is left when every face is moved in by the rounding, which may blunt a tip.
CoreShape frustumOf(double bottom, double top, double height, double round) {
  const double side = std::hypot(height, bottom - top);
  const double nx = height / side;
  const double ny = (bottom - top) / side;
  round = std::min({round, height / 2, std::max(bottom, top) * nx / (1 + std::abs(ny))});
  const double waist = (bottom + top) / 2 - round / nx;
  double low = round - height / 2;
  double high = -low;
  if (ny > 0) high = std::clamp(waist * nx / ny, low, high);
  if (ny < 0) low = std::clamp(waist * nx / ny, low, high);
  const double lift = (low + high) / 2;
  return {Core::kFrustum, {waist - lift * ny / nx, (high - low) / 2 / nx, nx, ny}, round, lift};
}

CoreShape coreOf(const Element& element, double scale) {
  const auto size = [scale](double own) { return std::clamp(own * scale, kShortest, kLongest); };
  const Vec3 half{size(element.size[0] / 2), size(element.size[1] / 2), size(element.size[2] / 2)};
  const double least = std::ranges::min(half);
  const double round = element.round * scale;
  switch (element.shape) {
    case ShapeKind::kEllipsoid:
      return {Core::kEllipsoid, {half[0], half[1], half[2], least}, 0};
    case ShapeKind::kBox: {
      const double edge = std::min(round, least);
      return {Core::kBox, {half[0] - edge, half[1] - edge, half[2] - edge}, edge};
    }
    case ShapeKind::kCylinder:
      return frustumOf(size(element.radius), size(element.radius), size(element.height), round);
    case ShapeKind::kCone:
      return frustumOf(size(element.radius), size(element.top_radius), size(element.height), round);
    case ShapeKind::kTorus:
      return {Core::kCircle, {size(element.radius)}, size(element.tube)};
    default:
      return {Core::kPoint, {}, size(element.radius)};
  }
}

/// How a shape or a group joins the result so far.
struct Joint {
  Operation op = Operation::kAdd;
  double blend = 0;
  double shell = 0;
  bool keeps_color = false;
};

/// What a list of elements has from the groups round it.
struct Context {
  Similarity to_cells;
  std::optional<Color> color;
  double growth;
};

class TapeWriter {
 public:
  TapeWriter(const SampleFrame& frame, const TapeOptions& options, std::vector<Step>& out)
      : options_(options),
        furthest_(length(absolute(frame.samples.min)) + length(absolute(frame.samples.max))),
        out_(out) {}

  void writeList(std::span<const Element> elements, const Context& context) {
    const std::size_t start = out_.size();
    std::optional<Color> last_added;
    for (const Element& element : elements) {
      const bool adds = element.op == Operation::kAdd;
      if (element.hidden || (!adds && out_.size() == start)) continue;
      if (element.op == Operation::kPaint && !options_.colored) continue;
      const Pose pose = poseAt(element, options_.time);
      Context own = context;
      own.color = pose.color ? pose.color : context.color || !adds ? context.color : last_added;
      if (adds && pose.color) last_added = pose.color;
      if (element.op == Operation::kSubtract) own.growth += options_.growth;

      const std::size_t before = out_.size();
      writeCopies(element, pose, own);
      // Nothing is left of what meets an empty group.
      if (out_.size() == before && element.op == Operation::kIntersect) out_.resize(start);
    }
  }

 private:
  /// The copies are united before they are joined to the rest, so they do not blend with each
  /// other.
  void writeCopies(const Element& element, const Pose& pose, const Context& context) {
    const bool cuts = element.op == Operation::kSubtract || element.op == Operation::kIntersect;
    const Joint joint{element.op, element.blend * context.to_cells.scale, 0,
                      options_.colored && cuts && !hasColors({&element, 1})};
    const int copies = copiesOf(element);
    const bool united = copies > 1 && (joint.blend > 0 || element.op == Operation::kIntersect);
    const Similarity placed = Similarity::of(pose);
    const auto write_all = [&] {
      forEachCopy(element, [&](const Similarity& copy) {
        const Context inner{
            copies > 1 ? context.to_cells * copy * placed : context.to_cells * placed,
            context.color, context.growth};
        Joint own = united ? Joint{} : joint;
        own.shell = element.shell * inner.to_cells.scale;
        writeOne(element, inner, own);
      });
    };
    united ? writeGroup(joint, write_all) : write_all();
  }

  void writeOne(const Element& element, const Context& context, const Joint& joint) {
    if (element.shape == ShapeKind::kGroup) {
      writeGroup(joint, [&] { writeList(element.elements, context); });
    } else if (element.shape == ShapeKind::kCurve) {
      writeGroup(joint, [&] {
        for (const CurvePiece& piece : piecesOf(element.points)) writePiece(piece, context);
      });
    } else {
      writeShape(coreOf(element, context.to_cells.scale), context, joint);
    }
  }

  template <class WriteMembers>
  void writeGroup(const Joint& joint, const WriteMembers& write_members) {
    const std::size_t start = out_.size();
    join(append(kOpens), {});
    write_members();
    if (out_.size() == start + 1) return out_.pop_back();
    join(append(kCloses), joint);
  }

  void writeShape(const CoreShape& shape, const Context& context, const Joint& joint) {
    Step& step = append(0);
    step.core = shape.core;
    const Matrix rows = transposed(context.to_cells.turn);
    Vec3 offset{0, -shape.lift, 0};
    for (int i = 0; i < 3; ++i) {
      step.rows[i] = asLengths(rows[i]);
      offset[i] -= dot(rows[i], context.to_cells.position);
    }
    step.offset = asLengths(offset);
    std::ranges::transform(shape.sizes, step.sizes, asLength);
    const double largest = length(offset) + std::ranges::max(shape.sizes) + shape.rounding;
    finishLeaf(step, shape.rounding, kDistanceRounding * largest, context, joint);
  }

  void writePiece(const CurvePiece& piece, const Context& context) {
    const auto& [start, control, end] = piece;
    const Similarity& to_cells = context.to_cells;
    const Vec3 first = to_cells(start.position);
    const Vec3 pace = scaled(difference(to_cells(control.position), first), 2);
    const Vec3 chord = difference(to_cells(end.position), first);
    const Vec3 bend = difference(chord, pace);
    const Vec3 radius = scaled({start.radius, 2 * (control.radius - start.radius),
                                start.radius - 2 * control.radius + end.radius},
                               to_cells.scale);
    Step& step = append(0);
    step.core = Core::kPiece;
    step.rows[0] = asLengths(first);
    step.rows[1] = asLengths(pace);
    step.rows[2] = asLengths(bend);
    step.offset = asLengths(radius);
    const double chord2 = dot(chord, chord);
    const double taper = radius[1] + radius[2];
    if (chord2 - taper * taper > 1e-6 * chord2 + kShortest * kShortest) {
      step.sizes[0] = asLength(1 / chord2);
      step.sizes[1] = asLength(taper / std::sqrt(chord2 * (chord2 - taper * taper)));
    } else {
      step.sizes[2] = taper > 0 ? 1 : 0;  // The sphere at one end holds all the others.
    }
    // Whatever the search finds is within a quarter of the bend of the straight piece's distance.
    const double largest = length(first) + length(pace) + length(radius);
    finishLeaf(step, 0, (length(bend) + std::abs(radius[2])) / 4 + kDistanceRounding * largest,
               context, {});
  }

  void finishLeaf(Step& step, double rounding, double error, const Context& context,
                  const Joint& joint) {
    step.rounding = asLength(rounding + context.growth);
    step.color = linearColor(context.color.value_or(Color{}));
    const double slack = error + kDistanceRounding * (furthest_ + joint.blend + joint.shell);
    step.slack = std::isfinite(slack) ? asLength(slack) : static_cast<float>(kLongest);
    join(step, joint);
  }

  Step& append(Entry flags) {
    out_.emplace_back();
    out_.back().entry = static_cast<Entry>(out_.size() - 1) | flags;
    return out_.back();
  }

  static void join(Step& step, const Joint& joint) {
    step.entry |=
        (joint.keeps_color ? kKeepsColor : 0) | (joint.op == Operation::kPaint ? kPaints : 0);
    step.shell = asLength(joint.shell);
    step.outer = joint.op == Operation::kAdd || joint.op == Operation::kPaint ? 1 : -1;
    step.inner = joint.op == Operation::kIntersect ? -1 : 1;
    step.entry |= (step.outer < 0 ? kCuts : 0) | (step.inner < 0 ? kIntersects : 0) |
                  (step.shell > 0 ? kHollows : 0);
    if (joint.blend >= kShortest) {
      step.blend = asLength(joint.blend);
      step.blend_slope = 0.5F / step.blend;
    }
  }

  TapeOptions options_;
  double furthest_;  ///< No sample is further from zero.
  std::vector<Step>& out_;
};

}  // namespace

void writeTape(std::span<const Element> elements, const SampleFrame& frame,
               const TapeOptions& options, std::vector<Step>& out) {
  out.clear();
  const Similarity to_cells{.scale = 1 / frame.cell,
                            .position = scaled(frame.zero, -1 / frame.cell)};
  TapeWriter(frame, options, out).writeList(elements, {to_cells, std::nullopt, options.growth});
}

bool mayJumpInColor(std::span<const Step> steps) {
  struct Colors {
    const Float3* first = nullptr;
    bool several = false;
  };
  std::vector<Colors> groups(1);  // What each open group has so far.
  for (const Step& step : steps) {
    if ((step.entry & kOpens) != 0) {
      groups.emplace_back();
      continue;
    }
    Colors own{&step.color};
    if ((step.entry & kCloses) != 0) {
      own = groups.back();
      groups.pop_back();
    }
    Colors& so_far = groups.back();
    if (so_far.first == nullptr) {
      so_far = own;
    } else if ((step.entry & kKeepsColor) == 0) {
      so_far.several = so_far.several || own.several || *so_far.first != *own.first;
      if (so_far.several && step.blend == 0) return true;
    }
  }
  return false;
}

std::vector<Entry> entriesOf(std::span<const Step> steps) {
  std::vector<Entry> entries(steps.size());
  std::ranges::transform(steps, entries.begin(), &Step::entry);
  return entries;
}

}  // namespace metamarch
