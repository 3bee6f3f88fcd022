// The conformance suite runs against CUDA, and against the CPU with each width of SIMD.
#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <optional>

#include "metamarch/mesher.hpp"

namespace metamarch::test {

struct BackendChoice {
  const char* name;
  Backend backend;
  std::int64_t disabled_targets;  ///< Highway's, to hold the CPU to narrower vectors.
};

class Conformance : public testing::TestWithParam<BackendChoice> {
 protected:
  void SetUp() override;
  void TearDown() override;

  Mesher& mesher() { return *mesher_; }
  Mesh mesh(const Source& source, const MeshOptions& options);

 private:
  std::unique_ptr<Mesher> mesher_;
};

/// For tests too heavy to repeat for each width of SIMD.
class LargeInput : public Conformance {};

/// For tests of what only the CUDA back end does.
class Cuda : public Conformance {};

Mesh meshOnCpu(const Source& source, const MeshOptions& options, int threads = 0);

/// The message of the Error that `action` must throw, with this kind.
template <class Action>
std::string errorOf(Error::Kind kind, Action&& action) {
  try {
    action();
  } catch (const Error& error) {
    EXPECT_EQ(error.kind(), kind) << error.what();
    return error.what();
  }
  return "(no error)";
}

}  // namespace metamarch::test
