// Labels in order, and from text.
#pragma once

#include <charconv>
#include <optional>
#include <string_view>
#include <tuple>

#include "metamarch/types.hpp"

namespace metamarch {

/// Sorts by layer and then by label, as a mesh's parts are.
using PartKey = std::tuple<int, bool, std::uint64_t>;

/// Of anything that has a `layer` and a `label`.
inline constexpr auto kPartKey = [](const auto& item) {
  const Label& label = item.label;
  return PartKey{item.layer, !label.negative, label.negative ? ~label.magnitude : label.magnitude};
};

/// The whole text as a label, if it is digits with at most a sign.
inline std::optional<Label> toLabel(std::string_view text) {
  Label label;
  const bool minus = text.starts_with('-');
  const char* last = text.data() + text.size();
  const auto [end, error] =
      std::from_chars(text.data() + (minus || text.starts_with('+')), last, label.magnitude);
  label.negative = minus && label.magnitude != 0;
  return error == std::errc() && end == last ? std::optional(label) : std::nullopt;
}

}  // namespace metamarch
