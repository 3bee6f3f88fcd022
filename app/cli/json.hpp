// What --json prints.
#pragma once

#include <iostream>
#include <nlohmann/json.hpp>
#include <optional>

namespace metamarch {

using Json = nlohmann::ordered_json;

template <class Value>
Json valueOrNull(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

/// Prints one line. Numbers that are not finite become null, and bytes that are not UTF-8, U+FFFD.
inline void printJson(const Json& object) {
  std::cout << object.dump(-1, ' ', false, Json::error_handler_t::replace) << std::endl;
}

}  // namespace metamarch
