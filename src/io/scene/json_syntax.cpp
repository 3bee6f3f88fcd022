#include "io/scene/json_syntax.hpp"

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "io/failure.hpp"
#include "io/limits.hpp"
#include "io/text.hpp"

namespace metamarch::io {
namespace {

using Json = nlohmann::json;

/// A first pass that stores no values, so that a hostile file is refused before it takes memory.
class Checker : public nlohmann::json_sax<Json> {
 public:
  explicit Checker(std::string_view text) : text_(text) {}

  bool null() override { return value(); }
  bool boolean(bool) override { return value(); }
  bool number_integer(number_integer_t) override { return value(); }
  bool number_unsigned(number_unsigned_t) override { return value(); }
  bool number_float(number_float_t, const string_t&) override { return value(); }
  bool string(string_t&) override { return value(); }
  bool binary(binary_t&) override { return value(); }
  bool start_object(std::size_t) override { return enter(); }
  bool start_array(std::size_t) override { return enter(); }
  bool end_object() override { return leave(); }
  bool end_array() override { return leave(); }

  bool key(string_t& name) override {
    if (!levels_.back().keys.insert(name).second) {
      fail(place() + "the key " + quote(name) + " is given twice");
    }
    levels_.back().key = name;
    return true;
  }

  bool parse_error(std::size_t position, const std::string&,
                   const Json::exception& error) override {
    const std::string_view read = text_.substr(0, position);
    Lines lines(read);
    std::size_t column = 0;
    while (const auto line = lines.next()) column = line->size();
    std::string cause = error.what();
    const std::size_t dash = cause.find(" - ");
    cause = cause.substr(dash != std::string::npos ? dash + 3 : cause.find("] ") + 2, 160);
    if (position > text_.size()) {
      cause = "it ends too soon, and may be truncated";
    } else if ((read.ends_with(']') || read.ends_with('}')) &&
               trim(read.substr(0, read.size() - 1)).ends_with(',')) {
      cause = "no comma is allowed after the last item";
    } else if (cause.find("UTF-8") != std::string::npos) {
      cause = "its encoding is not UTF-8; save it again as that";
    }
    fail("line " + std::to_string(std::max<std::size_t>(lines.number(), 1)) + ", column " +
         std::to_string(column) + ": not valid JSON: " + cause);
  }

 private:
  struct Level {
    std::set<std::string> keys;
    std::string key;
    std::size_t values = 0;
  };

  bool value() {
    if (!levels_.empty())
      checkLimit(++levels_.back().values, kMaxSceneElements, "elements in a list");
    return true;
  }

  bool enter() {
    value();
    levels_.emplace_back();
    checkLimit(levels_.size(), kMaxSceneDepth, "levels of nesting");
    return true;
  }

  bool leave() {
    levels_.pop_back();
    return true;
  }

  /// "elements[3]: " for the object that is being read.
  std::string place() const {
    std::string path;
    for (std::size_t i = 0; i + 1 < levels_.size(); ++i) {
      const Level& level = levels_[i];
      path += level.keys.empty() ? '[' + std::to_string(level.values - 1) + ']'
                                 : (i == 0 ? "" : ".") + level.key;
    }
    return path.empty() ? "" : path + ": ";
  }

  std::string_view text_;
  std::vector<Level> levels_;
};

}  // namespace

Json parseJson(std::string_view text) {
  checkLimit(text.size(), kMaxSceneBytes, "bytes for a scene");
  Checker checker(text);
  Json::sax_parse(text, &checker, Json::input_format_t::json, true, true);
  return Json::parse(text, nullptr, true, true);
}

}  // namespace metamarch::io
