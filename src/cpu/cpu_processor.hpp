// What the CPU does for a sheet and a cloud, apart from finding a level, which is its engine's
// work.
#pragma once

#include "base/parallel.hpp"
#include "cloud/processor.hpp"
#include "cpu/radix_sort.hpp"

namespace metamarch::cpu {

class CpuProcessor : public cloud::Processor {
 public:
  explicit CpuProcessor(int threads) : pool_(threads) {}

  std::unique_ptr<sheet::Buffer> makeBuffer() override;
  void toHost(const void* from, void* to, std::size_t bytes) override;
  void fromHost(const void* from, void* to, std::size_t bytes) override;
  void forEach(const sheet::TeamStage& stage, std::size_t count) override;
  void forEach(const sheet::ItemStage& stage, std::size_t count) override;
  void forRange(const cloud::Stage& stage, sheet::Index first, sheet::Index end) override;
  void scan(sheet::Tally* items, std::size_t count) override;
  void sort(const Key* keys, sheet::Index count, int bits, Key* sorted,
            sheet::Index* order) override;
  void finish() override {}
  VolumeSource resident(const VolumeSource& volume, Int3 dims) override;

 protected:
  ThreadPool& pool() { return pool_; }
  std::size_t scratchBytes() const { return sort_.bytes(); }

 private:
  ThreadPool pool_;
  RadixSort sort_;
};

/// Throws Error if it is the device's.
void requireHost(Memory memory);

}  // namespace metamarch::cpu
