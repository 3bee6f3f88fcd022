// What the GPU does for a sheet and a cloud, apart from what needs its engine's pipelines.
#pragma once

#include "cloud/processor.hpp"
#include "cuda/runtime.hpp"
#include "cuda/stages.hpp"

namespace metamarch::gpu {

class GpuProcessor : public cloud::Processor {
 public:
  std::unique_ptr<sheet::Buffer> makeBuffer() override;
  void toHost(const void* from, void* to, std::size_t bytes) override;
  void fromHost(const void* from, void* to, std::size_t bytes) override;
  void forEach(const sheet::TeamStage& stage, std::size_t count) override;
  void forEach(const sheet::ItemStage& stage, std::size_t count) override;
  void forRange(const cloud::Stage& stage, sheet::Index first, sheet::Index end) override;
  void scan(sheet::Tally* items, std::size_t count) override;
  void sort(const Key* keys, sheet::Index count, int bits, Key* sorted,
            sheet::Index* order) override;
  void finish() override;

 protected:
  /// For all later work.
  void setStream(cudaStream_t stream) { queue_.stream = stream; }
  const Queue& queue() const { return queue_; }

  std::size_t scratchBytes() const { return scratch_.bytes() + indices_.bytes(); }

 private:
  Pinned<Mailbox> mailbox_ = makePinned<Mailbox>();
  Queue queue_ = Queue::here(mailbox_.get());
  DeviceBuffer scratch_;
  DeviceBuffer indices_;
};

/// Copies the slots that are not empty to seeds, in the order of the output. The scan must have
/// ranked them.
void writeSeeds(const Run& run, sheet::Seed* seeds, sheet::BlockSeeds* blocks);

}  // namespace metamarch::gpu
