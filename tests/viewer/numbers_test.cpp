// What number fields make of typed text, and how they show a value.
#include "app/ui/numbers.hpp"

#include <gtest/gtest.h>

#include "base/text.hpp"

namespace metamarch::ui {
namespace {

TEST(Numbers, ReadSumsCommasAndTheirOwnUnit) {
  EXPECT_EQ(readNumber("80/3", {}), 80.0 / 3);
  EXPECT_EQ(readNumber(" -(2 + 3) * 1e1 ", {}), -50);
  EXPECT_EQ(readNumber("0,250", {}), 0.25);
  EXPECT_EQ(readNumber("4mm", {.unit = " mm"}), 4);
  EXPECT_EQ(readNumber("1,250,000", {.whole = true}), 1250000);
  EXPECT_EQ(readNumber("1000/3", {.whole = true}), 333);
}

TEST(Numbers, RefuseAllElse) {
  for (const char* text :
       {"", "80/", "1/0", "0/0", "12abc", "1 000", "1,000", "1.2.3", "4 cm", "101", "-1"})
    EXPECT_EQ(readNumber(text, {.min = 0, .max = 100, .unit = " mm"}), std::nullopt) << text;
}

TEST(Numbers, AreNeverShownAsZero) {
  const Range degrees{-360, 360, 0.5, "°"};
  for (const double value : {0.42, 0.0004, 359.75, -1234567.25})
    EXPECT_EQ(roundToDigits(value, digitsFor(value, degrees)), value);
  EXPECT_EQ(formatOf(4, {.unit = "%s"}), "%.4g%%s");
}

}  // namespace
}  // namespace metamarch::ui
