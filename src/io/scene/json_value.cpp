#include "io/scene/json_value.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "io/failure.hpp"
#include "io/text.hpp"

namespace metamarch::io {
namespace {

constexpr std::size_t kMaxRemarks = 20;

std::size_t editDistance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = diagonal + (letter != b[j - 1]);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

/// The one of `choices` that `word` was probably meant to be, or nothing.
std::string_view nearest(std::string_view word, std::string_view choices) {
  const std::string key = keyOf(word.substr(0, 32));
  std::string_view best;
  std::size_t least = key.size() < 5 ? 2 : 3;
  for (const std::string_view choice : splitWords(choices)) {
    const bool shortened = key.size() >= 3 && choice.starts_with(key);
    const std::size_t distance = shortened ? 1 : editDistance(key, choice);
    if (distance >= least) continue;
    least = distance;
    best = choice;
  }
  return best;
}

/// Suggests the one of `keys` that was probably meant, or else lists them.
std::string describeUnknownKey(std::string_view key, std::string_view keys) {
  const std::string_view meant = nearest(key, keys);
  return "ignored the unknown key " + quote(key) +
         (meant.empty() ? "; the keys are " + std::string(keys)
                        : "; did you mean " + quote(meant) + '?');
}

}  // namespace

void Value::expected(const std::string& what) const {
  throw Remark{place, (place.empty() ? "a scene" : place) + " should be " + what + ", not " +
                          (json.is_string() ? "the text " + quote(json.get<std::string>())
                                            : quote(json.dump()))};
}

void Value::read(double& number) const {
  if (!json.is_number()) expected("a number");
  number = json.get<double>();
}

void Value::read(int& number) const {
  const double given = json.is_number() ? json.get<double>() : 0.5;
  if (given != std::floor(given)) expected("a whole number");
  number = static_cast<int>(std::clamp(given, -1e9, 1e9));
}

void Value::read(bool& flag) const {
  if (!json.is_boolean()) expected("true or false");
  flag = json.get<bool>();
}

void Value::read(std::string& text) const {
  if (!json.is_string()) expected("text in quotes");
  text = json.get<std::string>();
}

void Value::read(Color& color) const {
  const auto given = json.is_string() ? toColor(json.get<std::string>()) : std::nullopt;
  if (!given) expected("a colour like \"#ff5533\"");
  color = *given;
}

std::size_t Value::oneOf(std::span<const std::string_view> names) const {
  const std::string given = json.is_string() ? keyOf(json.get<std::string>()) : "";
  std::string choices;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (keyOf(names[i]) == given) return i;
    choices += i == 0 ? "\"" : i + 1 < names.size() ? ", \"" : " or \"";
    choices += std::string(names[i]) + '"';
  }
  expected(choices);
}

std::size_t Value::count() const {
  if (!json.is_array()) expected("a list");
  return json.size();
}

void Value::remarkOnNearMisses(std::string_view keys, Remarks& remarks) const {
  if (!json.is_object()) return;
  for (const auto& member : json.items()) {
    const std::string_view meant = nearest(member.key(), keys);
    if (meant.empty() || meant == member.key() || remarks.size() >= kMaxRemarks) continue;
    remarks.push_back({placeOf(member.key()), prefix() + describeUnknownKey(member.key(), keys)});
  }
}

std::string Value::placeOf(const std::string& key) const {
  return (place.empty() ? "" : place + '.') + lowerCase(key);
}

Object::Object(Value value) : value_(std::move(value)) {
  if (!value_.json.is_object()) value_.expected("an object in braces");
}

void Object::expectKeys(std::string keys, Remarks& remarks, std::string_view others,
                        std::string_view why) {
  keys_ = std::move(keys);
  for (const auto& member : value_.json.items()) {
    const std::string key = lowerCase(member.key());
    if (isOneOf(key, keys_) || remarks.size() > kMaxRemarks) continue;
    const std::string text =
        isOneOf(key, others) ? "ignored the key " + quote(member.key()) + ", " + std::string(why)
                             : describeUnknownKey(member.key(), keys_);
    remarks.push_back({value_.placeOf(key), remarks.size() == kMaxRemarks
                                                ? "there are more unknown keys"
                                                : value_.prefix() + text});
  }
}

std::optional<Value> Object::find(const std::string& key) const {
  std::optional<Value> found;
  if (!keys_.empty() && !isOneOf(key, keys_)) return found;
  for (const auto& member : value_.json.items()) {
    if (member.key().size() != key.size() || lowerCase(member.key()) != key) continue;
    if (found) {
      throw Remark{found->place, value_.prefix() + "the key " + quote(key) + " is given twice"};
    }
    if (!member.value().is_null()) found.emplace(Value{member.value(), value_.placeOf(key)});
  }
  return found;
}

Value Object::require(const std::string& key) const {
  if (const std::optional<Value> found = find(key)) return *found;
  std::string message = value_.prefix() + quote(key) + " is missing";
  for (const auto& member : value_.json.items()) {
    if (!member.value().is_null() && nearest(member.key(), keys_.empty() ? key : keys_) == key) {
      message += "; is " + quote(member.key()) + " a misspelling of it?";
      break;
    }
  }
  throw Remark{value_.place, message};
}

}  // namespace metamarch::io
