#include "core/case_table.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>

#include "core/brick.hpp"

namespace metamarch {
namespace {

TEST(CaseTable, Has820TrianglesAndAtMostFiveInACell) {
  int total = 0;
  int most = 0;
  for (int inside = 0; inside < kCaseCount; ++inside) {
    total += cellCase(inside).triangle_count;
    most = std::max(most, cellCase(inside).triangle_count);
  }
  EXPECT_EQ(total, 820);
  EXPECT_EQ(most, 5);
}

TEST(CaseTable, AgreesWithTheCountFromBits) {
  for (int inside = 1; inside < kCaseCount - 1; ++inside) {
    const auto layer = [](Bits corners) { return ((corners & 3) | (corners & 12) << 6) << 21; };
    const Bits lower = layer(inside);
    const Bits upper = layer(inside >> 4);
    ASSERT_EQ(caseOf(lower, upper, 21), inside);
    EXPECT_EQ(countTriangles(lower, upper, Bits{1} << 21), cellCase(inside).triangle_count);
  }
}

TEST(CaseTable, PutsNoDiagonalInAFace) {
  for (int inside = 0; inside < kCaseCount; ++inside) {
    const CellCase cell = cellCase(inside);
    std::map<std::pair<int, int>, int> uses;
    for (int i = 0; i < 3 * cell.triangle_count; ++i) {
      const auto& triangle = cell.triangles[i / 3];
      ++uses[std::minmax(triangle[i % 3], triangle[(i + 1) % 3])];
    }
    for (const auto& [ends, count] : uses) {
      const auto [a, b] = ends;
      const int varying =
          (edgeStart(a) ^ edgeEnd(a)) | (edgeStart(b) ^ edgeEnd(b)) | (edgeStart(a) ^ edgeStart(b));
      const bool in_a_face = varying != 7;
      EXPECT_EQ(count, in_a_face ? 1 : 2) << "case " << inside;
    }
  }
}

}  // namespace
}  // namespace metamarch
