#include "app/cli/json.hpp"

#include <iostream>
#include <nlohmann/json.hpp>

namespace metamarch {

Json::Json(double value) : text_(nlohmann::json(value).dump()) {}

Json::Json(std::string_view text)
    : text_(nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)) {}

Json Json::object(const Members& members) {
  std::string text;
  for (const auto& [key, value] : members) {
    text += (text.empty() ? "" : ", ") + Json(key).text_ + ": " + value.text_;
  }
  Json result;
  result.text_ = '{' + text + '}';
  return result;
}

Json Json::array(const std::vector<Json>& values) {
  std::string text;
  for (const Json& value : values) text += (text.empty() ? "" : ", ") + value.text_;
  Json result;
  result.text_ = '[' + text + ']';
  return result;
}

void printJson(const Json::Members& members) {
  std::cout << Json::object(members).text() << '\n' << std::flush;
}

}  // namespace metamarch
