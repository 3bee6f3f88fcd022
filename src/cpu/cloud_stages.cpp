#include "cpu/cloud_stages.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/cloud_stages.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace metamarch::cpu::HWY_NAMESPACE {
namespace {

/// A stage is flattened into this, which compiles it for this instruction set. It works on a copy,
/// which the compiler knows that no store can change.
struct StageLoop {
  cloud::Index first;
  cloud::Index end;

  template <class Stage>
  HWY_NOINLINE HWY_FLATTEN void operator()(const Stage& shared) const {
    const Stage stage = shared;
    if constexpr (cloud::ForTeams<Stage>) {
      Alone team;
      typename Stage::Scratch scratch{};
      for (cloud::Index i = first; i < end; ++i) stage(team, scratch, i);
    } else {
      for (cloud::Index i = first; i < end; ++i) stage(i);
    }
  }
};

}  // namespace

void runCloudStage(const cloud::Stage& stage, cloud::Index first, cloud::Index end) {
  std::visit(StageLoop{first, end}, stage);
}

}  // namespace metamarch::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace metamarch::cpu {

HWY_EXPORT(runCloudStage);

void runStage(const cloud::Stage& stage, std::size_t first, std::size_t end) {
  HWY_DYNAMIC_DISPATCH(runCloudStage)
  (stage, static_cast<cloud::Index>(first), static_cast<cloud::Index>(end));
}

}  // namespace metamarch::cpu
#endif
