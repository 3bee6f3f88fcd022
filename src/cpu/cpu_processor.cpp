#include "cpu/cpu_processor.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/host_memory.hpp"
#include "cpu/cloud_stages.hpp"
#include "cpu/sheet_stages.hpp"

namespace metamarch::cpu {
namespace {

/// It starts with no values, so the threads that fill it share its page faults.
class HostBuffer final : public sheet::Buffer {
 public:
  void* reserve(std::size_t bytes) override {
    if (bytes <= bytes_) return memory_.get();
    // An animation grows a little at a time.
    if (bytes_ > 0) bytes += bytes / 8;
    memory_.reset();
    bytes_ = 0;
    requireHostMemory(bytes, "finishing the mesh");
    memory_ = allocateUninitialized(bytes);
    bytes_ = bytes;
    return memory_.get();
  }

  std::size_t bytes() const override { return bytes_; }

 private:
  std::shared_ptr<char> memory_;
  std::size_t bytes_ = 0;
};

}  // namespace

void requireHost(Memory memory) {
  if (memory == Memory::kHost) return;
  throw Error(Error::Kind::kInvalidInput, "the CPU back end cannot use device memory");
}

std::unique_ptr<sheet::Buffer> CpuProcessor::makeBuffer() {
  return std::make_unique<HostBuffer>();
}

void CpuProcessor::toHost(const void* from, void* to, std::size_t bytes) {
  std::memcpy(to, from, bytes);
}

void CpuProcessor::fromHost(const void* from, void* to, std::size_t bytes) {
  std::memcpy(to, from, bytes);
}

void CpuProcessor::forEach(const sheet::TeamStage& stage, std::size_t count) {
  const auto part = [&](std::size_t first, std::size_t end) { runStage(stage, first, end); };
  pool_.run([&] { parallelRanges(count, 64, part); });
}

void CpuProcessor::forEach(const sheet::ItemStage& stage, std::size_t count) {
  const std::size_t run = count < 1 << 18 ? 512 : 4096;  // Whole vectors.
  const auto part = [&](std::size_t i) {
    runStage(stage, i * run, std::min(count, (i + 1) * run));
  };
  pool_.run([&] { parallelFor((count + run - 1) / run, part); });
}

void CpuProcessor::forRange(const cloud::Stage& stage, sheet::Index first, sheet::Index end) {
  const auto part = [&](std::size_t from, std::size_t to) {
    runStage(stage, first + from, first + to);
  };
  pool_.run([&] { parallelRanges(end - first, 64, part); });
}

void CpuProcessor::scan(sheet::Tally* items, std::size_t count) {
  sheet::Tally total{};
  for (std::size_t i = 0; i < count; ++i) total = total + std::exchange(items[i], total);
  items[count] = total;
}

void CpuProcessor::sort(const Key* keys, sheet::Index count, int bits, Key* sorted,
                        sheet::Index* order) {
  pool_.run([&] { sort_(keys, count, bits, sorted, order); });
}

VolumeSource CpuProcessor::resident(const VolumeSource& volume, Int3) {
  requireHost(volume.memory);
  return volume;
}

}  // namespace metamarch::cpu
