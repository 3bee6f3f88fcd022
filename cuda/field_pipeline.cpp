#include "cuda/field_pipeline.hpp"

#include <algorithm>
#include <cmath>

#include "cuda/particles.hpp"

namespace metamarch::gpu {
namespace {

/// A multiprocessor adds some 10^10 terms in a second, so this is under half a second's work.
constexpr double kTermsForMultiprocessor = 4e9;

/// A launch with fewer warps than this for each multiprocessor would only leave the GPU idle.
constexpr std::uint32_t kLeastWarps = 8;

/// Binning costs a wait and a sort. Without it, every brick tests every element.
bool isWorthBinning(std::uint32_t elements, const Lattice& lattice) {
  return elements > 96 &&
         std::uint64_t{elements} * std::max(lattice.blockCount(), 2048U) > 1U << 22;
}

}  // namespace

template <class Element>
void FieldPipeline::setField(const Run& run, const Element* elements, std::uint32_t count,
                             Falloff falloff) {
  const Lattice& lattice = run.setting.lattice;
  const bool binned = falloff == Falloff::kCubic && isWorthBinning(count, lattice);
  const BinLists lists = binned ? bins_.fill(lattice, elements, count, run) : BinLists{};
  const bool is_crowd =
      std::holds_alternative<ParticleSource>(job_->source) && count >= lattice.blockCount();
  field_ = visitFalloff<Element>(falloff, [&]<class Field>(Field) -> AnyField {
    return FieldView<Field>{elements, count, lists, is_crowd};
  });
  element_count_ = count;
  const double pairs = binned ? bins_.entryCount() : 1.0 * count * lattice.blockCount();
  most_terms_ = pairs * kBlockCells * kBlockCells * kBlockCells;
}

void FieldPipeline::setSolids(const Run& run, std::span<const Step> steps) {
  constexpr std::uint32_t kTermsInStep = 8;
  const Step* on_device = staging_.upload(steps.data(), steps.size(), elements_, run.stream);
  field_ = tree_.grow(run, on_device, static_cast<std::uint32_t>(steps.size()));
  element_count_ = static_cast<std::uint32_t>(steps.size()) * kTermsInStep;
  most_terms_ = 1.0 * tree_.listed() * kTermsInStep * kBlockCells * kBlockCells * kBlockCells;
}

void FieldPipeline::begin(const Run& run, const Job& job, const Progress& progress) {
  job_ = &job;
  progress_ = &progress;
  terms_in_launch_ = kTermsForMultiprocessor * run.multiprocessors;
  slots_ = 0;
  done_ = 0;
  const auto upload = [&](const auto& source) {
    const auto count = static_cast<std::uint32_t>(source.elements.size());
    setField(run, staging_.upload(source.elements.data(), count, elements_, run.stream), count,
             source.falloff);
  };
  if (const auto* balls = std::get_if<ElementSource<Ball>>(&job.source)) return upload(*balls);
  if (const auto* shapes = std::get_if<ElementSource<Shape>>(&job.source)) return upload(*shapes);
  if (const auto* solids = std::get_if<SolidSource>(&job.source)) {
    return setSolids(run, solids->steps);
  }
  const auto& particles = std::get<ParticleSource>(job.source);
  Ball* balls = elements_.reserve<Ball>(particles.arrays.count);
  makeBalls(particles, balls, run.stream);
  setField<Ball>(run, balls, particles.arrays.count, Falloff::kCubic);
}

template <class Launch>
void FieldPipeline::inTurns(const Run& run, double terms, std::uint32_t items, double share,
                            const Launch& launch) {
  if (!isLong()) return launch(Turn{});
  const double most = std::max(items / (kLeastWarps * run.multiprocessors), 1U);
  const auto turns =
      static_cast<std::uint32_t>(std::clamp(std::ceil(terms / terms_in_launch_), 1.0, most));
  for (std::uint32_t index = 0; index < turns; ++index) {
    launch(Turn{index, turns});
    wait(run.stream, "run the mesher");
    done_ += (share - done_) / (turns - index);
    if (*progress_) (*progress_)(done_);
  }
}

double FieldPipeline::termsInSlots() const {
  return std::min(most_terms_, 512.0 * slots_ * element_count_);
}

void FieldPipeline::survey(const Run& run) {
  // An element's two bounds over a brick cost about as much as four of its 343 samples.
  inTurns(run, most_terms_ * 4 / 343, run.setting.lattice.blockCount(), 0.05,
          [&](Turn turn) { gpu::survey(run, field_, turn); });
}

void FieldPipeline::classify(const Run& run) {
  if (isLong()) slots_ = run.download(run.surface.counters).slots;
  if (slots_ > run.surface.capacity) return;  // The survey will be repeated, with more.
  if (auto* solids = std::get_if<FieldView<SolidField>>(&field_)) {
    solids->bricks = solid_bricks_.reserve<SolidBrick>(run.surface.capacity);
  }
  inTurns(run, termsInSlots(), slots_, 0.6, [&](Turn turn) { gpu::classify(run, field_, turn); });
}

void FieldPipeline::generate(const Run& run, const Output& out,
                             std::span<float* const> attributes) {
  const auto write = [&](const Output& arrays, std::size_t passes_left) {
    inTurns(run, termsInSlots(), slots_, done_ + (1 - done_) / static_cast<double>(passes_left),
            [&](Turn turn) { gpu::generate(run, field_, turn, arrays); });
  };
  write(out, attributes.size() + 1);
  if (attributes.empty()) return;

  const auto& particles = std::get<ParticleSource>(job_->source);
  for (std::size_t i = 0; i < attributes.size(); ++i) {
    const auto& [name, components, values] = job_->channels.attributes[i];
    const float* on_device =
        job_->channels.attribute_memory == Memory::kDevice
            ? values.data()
            : staging_.upload(values.data(), values.size(), attribute_, run.stream);
    makeBalls(particles.carrying(on_device, components), elements_.data<Ball>(), run.stream);
    write({VertexArrays::forAttribute(attributes[i], components), nullptr, out.capacity},
          attributes.size() - i);
  }
  makeBalls(particles, elements_.data<Ball>(), run.stream);  // In case the output must grow.
}

}  // namespace metamarch::gpu
