// The object that --json prints, built without including a JSON library in every command.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace metamarch {

/// A JSON value, held as its text:  printJson({{"triangles", 12}, {"dims", grid.dims}});
class Json {
 public:
  using Members = std::vector<std::pair<std::string, Json>>;

  Json() = default;  ///< null
  Json(bool value) : text_(value ? "true" : "false") {}
  template <std::integral Integer>
  Json(Integer value) : text_(std::to_string(value)) {}
  Json(double value);           ///< null unless it is finite.
  Json(std::string_view text);  ///< Bytes that are not UTF-8 become U+FFFD.
  Json(const std::string& text) : Json(std::string_view(text)) {}
  Json(const char* text) : Json(std::string_view(text)) {}
  template <class Value>
  Json(const std::optional<Value>& value) : Json(value ? Json(*value) : Json()) {}
  template <class Value>
  Json(const std::vector<Value>& values)
      : Json(array(std::vector<Json>(values.begin(), values.end()))) {}
  template <class Value, std::size_t Size>
  Json(const std::array<Value, Size>& values)
      : Json(array(std::vector<Json>(values.begin(), values.end()))) {}

  static Json object(const Members& members);

  const std::string& text() const { return text_; }

 private:
  static Json array(const std::vector<Json>& values);

  std::string text_ = "null";
};

/// Prints the object and a line end on standard output.
void printJson(const Json::Members& members);

}  // namespace metamarch
