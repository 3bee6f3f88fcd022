// Reading typed values out of JSON, with messages that say where a mistake is and what was meant.
#pragma once

#include <array>
#include <nlohmann/json.hpp>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "metamarch/error.hpp"
#include "metamarch/types.hpp"

namespace metamarch::io {

/// A mistake, when it is thrown, or else a warning. Whoever has the text can add the place's line.
struct Remark {
  std::string place;
  std::string text;
  Error::Kind kind = Error::Kind::kInvalidInput;
};
using Remarks = std::vector<Remark>;

/// A JSON value and its place, such as "elements[3].radius".
struct Value {
  const nlohmann::json& json;
  std::string place;

  [[noreturn]] void expected(const std::string& what) const;

  void read(double& number) const;
  void read(int& number) const;
  void read(bool& flag) const;
  void read(std::string& text) const;
  void read(Color& color) const;

  template <class T>
  void read(std::optional<T>& target) const {
    read(target.emplace());
  }

  template <class T, std::size_t Size>
  void read(std::array<T, Size>& list) const {
    if (!json.is_array() || json.size() != Size) {
      expected("a list of " + std::to_string(Size) +
               (std::is_same_v<T, bool> ? " of true or false" : " numbers"));
    }
    for (std::size_t i = 0; i < Size; ++i) item(i).read(list[i]);
  }

  /// Which of the names it is, whatever its case and punctuation.
  std::size_t oneOf(std::span<const std::string_view> names) const;

  /// Of a list's items.
  std::size_t count() const;
  Value item(std::size_t i) const { return {json[i], place + '[' + std::to_string(i) + ']'}; }

  /// For an object in which other programs may keep keys of their own.
  void remarkOnNearMisses(std::string_view keys, Remarks& remarks) const;

  std::string placeOf(const std::string& key) const;
  std::string prefix() const { return place.empty() ? "" : place + ": "; }
};

/// An object whose keys match in any case. A null counts as absent.
class Object {
 public:
  explicit Object(Value value);

  /// Remarks on all other keys, which count as absent from then on. `others` are those that are
  /// known elsewhere, and `why` says why not here.
  void expectKeys(std::string keys, Remarks& remarks, std::string_view others = "",
                  std::string_view why = "");

  std::optional<Value> find(const std::string& key) const;
  Value require(const std::string& key) const;

  template <class T>
  void readIfGiven(const std::string& key, T& target) const {
    if (const std::optional<Value> found = find(key)) found->read(target);
  }

  /// The names are in the order of the enum's values.
  template <class Choice>
  void readIfGiven(const std::string& key, Choice& target,
                   std::span<const std::string_view> names) const {
    if (const std::optional<Value> found = find(key)) {
      target = static_cast<Choice>(found->oneOf(names));
    }
  }

 private:
  Value value_;
  std::string keys_;
};

}  // namespace metamarch::io
