#include "io/scene/json_syntax.hpp"

#include <algorithm>
#include <istream>
#include <set>
#include <string>
#include <vector>

#include "io/failure.hpp"
#include "io/limits.hpp"
#include "io/text.hpp"

namespace metamarch::io {
namespace {

using Json = nlohmann::json;

/// The parser says where it is only when it fails, so its input keeps count.
class CountingInput : public std::streambuf {
 public:
  explicit CountingInput(std::string_view text) {
    char* start = const_cast<char*>(text.data());
    setg(start, start, start + text.size());
  }

  /// Up to the last character that was taken, which after a number is the one that ended it.
  std::string_view read() const { return {eback(), std::max(gptr() - 1, eback())}; }
};

std::size_t lineAfter(std::string_view read) {
  Lines lines(read);
  while (lines.next()) {
  }
  return lines.number() + (read.empty() || read.ends_with('\n') || read.ends_with('\r') ? 1 : 0);
}

/// A pass that stores no values, so that a hostile file is refused before it takes memory. It can
/// also find where places are.
class Checker : public nlohmann::json_sax<Json> {
 public:
  explicit Checker(std::string_view text, std::span<const std::string> places = {})
      : text_(text), input_(text), places_(places), found_(places.size()) {}

  /// Returns the text before each place.
  std::vector<std::string_view> run() {
    std::istream stream(&input_);
    Json::sax_parse(stream, this, Json::input_format_t::json, true, true);
    return found_;
  }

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
      const std::string object = path(levels_.size() - 1);
      fail("line " + std::to_string(lineAfter(input_.read())) + ": " + object +
           (object.empty() ? "" : ": ") + "the key " + quote(name) + " is given twice");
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
    if (places_.empty()) return true;
    const std::string here = lowerCase(path(levels_.size()));
    for (std::size_t i = 0; i < places_.size(); ++i) {
      const std::string& place = places_[i];
      const bool round_it = here.empty() || place == here || place.starts_with(here + '.') ||
                            place.starts_with(here + '[');
      if (round_it) found_[i] = input_.read();
    }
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

  /// "elements[3].radius", from this many of the outermost levels.
  std::string path(std::size_t depth) const {
    std::string text;
    for (std::size_t i = 0; i < depth; ++i) {
      const Level& level = levels_[i];
      text += level.keys.empty() ? '[' + std::to_string(level.values - 1) + ']'
                                 : (i == 0 ? "" : ".") + level.key;
    }
    return text;
  }

  std::string_view text_;
  CountingInput input_;
  std::vector<Level> levels_;
  std::span<const std::string> places_;
  std::vector<std::string_view> found_;
};

}  // namespace

Json parseJson(std::string_view text) {
  checkLimit(text.size(), kMaxSceneBytes, "bytes for a scene");
  Checker(text).run();
  return Json::parse(text, nullptr, true, true);
}

std::vector<std::size_t> linesOf(std::string_view text, std::span<const std::string> places) {
  std::vector<std::size_t> lines;
  for (const std::string_view before : Checker(text, places).run()) {
    lines.push_back(lineAfter(before));
  }
  return lines;
}

}  // namespace metamarch::io
