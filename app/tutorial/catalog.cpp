#include "app/tutorial/catalog.hpp"

#include <algorithm>
#include <cmath>

#include "cuda/tutorial/launch.hpp"

namespace metamarch::tutorial {
namespace {

using enum Control::Steps;

/// The kernels index with int, and a grid-stride loop steps past the end before it stops.
constexpr int kMaxExponent = 30;

Control count(int initial) {
  return {"count", "Elements", initial, 1, 1 << kMaxExponent, kDoubling, 1 << 15};
}

Control blockSize(int initial, int max, Control::Steps steps) {
  return {"block-size", "Threads in a block", initial, 1, max, steps};
}

/// For a lesson that holds this many arrays of four-byte elements on each side.
template <int Host, int Device>
Footprint arrays(double elements) {
  return {4 * Host * elements, 4 * Device * elements};
}

std::vector<Lesson> makeLessons() {
  return {
      {LessonId::kHello,
       "hello",
       "hello.cu",
       "hello",
       {blockSize(12, 64, kByOne)},
       nullptr,
       "hello_main.cu"},
      {LessonId::kVectorAdd,
       "vector-add",
       "vector_add.cu",
       "vectorAdd",
       {count(1024), blockSize(256, 4 * kMaxBlockSize, kDoubling)},
       arrays<5, 3>},
      {LessonId::kPinnedMemory,
       "pinned-memory",
       "pinned_memory.cu",
       "pinnedMemory",
       {count(1 << 22),
        {"blocks", "Blocks", 1024, 1, 1 << 16, kDoubling, 1024},
        blockSize(64, kMaxBlockSize, kDoubling)},
       arrays<6, 3>},
      {LessonId::kGrid2d,
       "grid-2d",
       "grid_2d.cu",
       "grid2d",
       {{"blocks-x", "Blocks across", 2, 1, 6},
        {"blocks-y", "Blocks down", 2, 1, 6},
        {"threads-x", "Threads across", 16, 1, 32, kDoubling},
        {"threads-y", "Threads down", 16, 1, 32, kDoubling}}},
      {LessonId::kDotProduct,
       "dot-product",
       "dot_product.cu",
       "dotProduct",
       {count(1 << 22), blockSize(256, kMaxBlockSize, kPowersOfTwo)},
       arrays<2, 2>},
      {LessonId::kBlockSize,
       "block-size",
       "block_size.cu",
       "blockSize",
       {count(1 << 24), blockSize(256, kMaxBlockSize, kPowersOfTwo)},
       arrays<4, 3>},
      {LessonId::kComplexComputation,
       "complex-computation",
       "complex_computation.cu",
       "complexComputation",
       {{"exponent", "Exponent k", 8, 0, kMaxExponent, kByOne, 8}},
       [](double exponent) { return arrays<4, 4>(std::exp2(exponent)); }},
      {LessonId::kMarchingCubes,
       "marching-cubes",
       "marching_cubes.cu",
       "marchingCubes",
       {{"samples", "Samples a side", 48, 2, 256, kDoubling, 57}},
       [](double samples) { return arrays<3, 2>(std::pow(samples, 3)); }},
  };
}

}  // namespace

Values Lesson::initialValues() const {
  Values values;
  values.reserve(controls.size());
  for (const Control& control : controls) values.push_back(control.initial);
  return values;
}

Values Lesson::forEmulator(Values values) const {
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = std::min(values[i], controls[i].most_emulated);
  }
  return values;
}

std::span<const Lesson> lessons() {
  static const std::vector<Lesson> all = makeLessons();
  return all;
}

const Lesson* findLesson(std::string_view name) {
  for (const Lesson& lesson : lessons()) {
    if (lesson.name == name) return &lesson;
  }
  return nullptr;
}

}  // namespace metamarch::tutorial
