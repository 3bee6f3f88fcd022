// The stages of a scene or of particles.
#pragma once

#include "cuda/bins.hpp"
#include "cuda/pipeline.hpp"
#include "cuda/solid_tree.hpp"
#include "cuda/staging.hpp"

namespace metamarch::gpu {

class FieldPipeline final : public Pipeline {
 public:
  explicit FieldPipeline(Staging& staging) : staging_(staging) {}

  /// The job must not be a volume's. It and `progress` must last until it is done.
  void begin(const Run& run, const Job& job, const Progress& progress);

  bool isLong() const override { return most_terms_ > terms_in_launch_; }
  void survey(const Run& run) override;
  void classify(const Run& run) override;
  void generate(const Run& run, const Output& out, std::span<float* const> attributes) override;

  /// The job must be of solids.
  PrunedTape prunedTape() const {
    const auto& solids = std::get<FieldView<SolidField>>(field_);
    return {solids.elements, solids.blocks};
  }

  std::size_t workingBytes() const {
    return elements_.bytes() + bins_.bytes() + tree_.bytes() + solid_bricks_.bytes();
  }

 private:
  template <class Element>
  void setField(const Run& run, const Element* elements, std::uint32_t count, Falloff falloff);

  void setSolids(const Run& run, std::span<const Step> steps);

  /// Launches a stage of about this many terms over this many blocks or slots, in as many turns as
  /// that needs. It takes the job's progress up to `share`.
  template <class Launch>
  void inTurns(const Run& run, double terms, std::uint32_t items, double share,
               const Launch& launch);

  double termsInSlots() const;

  Staging& staging_;
  DeviceBuffer elements_;
  DeviceBuffer attribute_;
  DeviceBuffer solid_bricks_;
  Bins bins_;
  SolidTree tree_;

  const Job* job_ = nullptr;
  const Progress* progress_ = nullptr;
  AnyField field_;
  std::uint32_t element_count_ = 0;
  double most_terms_ = 0;  ///< If every element were added at every sample that it may reach.
  double terms_in_launch_ = 0;
  std::uint32_t slots_ = 0;  ///< Only a long job learns it.
  double done_ = 0;
};

}  // namespace metamarch::gpu
