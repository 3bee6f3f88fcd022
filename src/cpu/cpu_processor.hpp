// What the CPU does for a sheet, apart from finding a level, which is its engine's work.
#pragma once

#include "base/parallel.hpp"
#include "sheet/processor.hpp"

namespace metamarch::cpu {

class CpuProcessor : public sheet::Processor {
 public:
  explicit CpuProcessor(int threads) : pool_(threads) {}

  std::unique_ptr<sheet::Buffer> makeBuffer() override;
  void toHost(const void* from, void* to, std::size_t bytes) override;
  void fromHost(const void* from, void* to, std::size_t bytes) override;
  void forEach(const sheet::TeamStage& stage, std::size_t count) override;
  void forEach(const sheet::ItemStage& stage, std::size_t count) override;
  void scan(sheet::Tally* items, std::size_t count) override;
  void sort(const sheet::LabelKey* keys, sheet::Index count, sheet::LabelKey* sorted,
            sheet::Index* order) override;
  void finish() override {}
  VolumeSource resident(const VolumeSource& volume, Int3 dims) override;

 protected:
  ThreadPool& pool() { return pool_; }

 private:
  ThreadPool pool_;
};

/// Throws Error if it is the device's.
void requireHost(Memory memory);

}  // namespace metamarch::cpu
