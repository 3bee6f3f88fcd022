#include "io/numbered_files.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <cstring>
#include <string>
#include <string_view>

#include "io/reader.hpp"

namespace metamarch {
namespace {

constexpr std::string_view kDigits = "0123456789";
constexpr std::size_t kNone = std::string::npos;

/// A file's name, split at the number's place.
struct Pattern {
  std::string before;
  std::string after;
  std::size_t width;
};

/// Each place for a number. A star is one only where there is no other.
std::vector<Pattern> placesIn(const std::filesystem::path& path, const char* marks = "#%{") {
  const std::string name = path.filename().string();
  std::vector<Pattern> places;
  for (std::size_t at = 0; (at = name.find_first_of(marks, at)) != kNone;) {
    const std::size_t start = at++;
    std::size_t width = 4;
    if (name[start] == '#') {
      at = std::min(name.find_first_not_of('#', at), name.size());
      width = at - start;
    } else if (name[start] == '%') {
      const std::size_t letter = name.find_first_not_of(kDigits, at);
      if (letter == kNone || letter > at + 2 || name[letter] != 'd') continue;
      width = std::stoul('0' + name.substr(at, letter - at));
      at = letter + 1;
    } else if (name[start] == '{') {
      if (name[at] != '}') continue;
      ++at;
    }
    // "take#2.ply", "C#_notes.ply" and "100%done.ply" are plain names.
    if (width < 2 && std::isalnum(static_cast<unsigned char>(name[at])) != 0) continue;
    if (width < 2 && name[start] == '#' && name[at] != '.') continue;
    places.push_back({name.substr(0, start), name.substr(at), width});
  }
  return places.empty() && marks[0] != '*' ? placesIn(path, "*") : places;
}

std::optional<Pattern> parsePattern(const std::filesystem::path& path) {
  const std::vector<Pattern> places = placesIn(path);
  if (places.size() > 1) {
    throw Error(Error::Kind::kInvalidInput,
                "the name has " + std::to_string(places.size()) + " places for a number; leave one")
        .at(path.string());
  }
  return places.empty() ? std::nullopt : std::optional(places[0]);
}

/// As in a shell, for a star that stands for more than a number, and in natural order.
std::vector<std::filesystem::path> globbedFiles(const std::filesystem::path& pattern) {
  std::vector<std::filesystem::path> files;
  std::error_code ignored;
  for (const auto& entry :
       std::filesystem::directory_iterator(pattern.parent_path() / ".", ignored)) {
    const std::filesystem::path name = entry.path().filename();
    if (fnmatch(pattern.filename().c_str(), name.c_str(), FNM_PERIOD) == 0 &&
        name.stem().string().find_first_of(kDigits) != kNone)
      files.push_back(pattern.parent_path() / name);
  }
  std::ranges::sort(
      files, [](const auto& a, const auto& b) { return strverscmp(a.c_str(), b.c_str()) < 0; });
  return files;
}

std::vector<std::filesystem::path> filesNumberedAs(const std::filesystem::path& folder,
                                                   const Pattern& parts) {
  std::vector<std::tuple<std::size_t, std::string, std::string>> found;  // Sorts by number.
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder / ".", ignored)) {
    const std::string name = entry.path().filename().string();
    const std::size_t fixed = parts.before.size() + parts.after.size();
    if (name.size() <= fixed || !name.starts_with(parts.before) || !name.ends_with(parts.after))
      continue;
    std::string digits = name.substr(parts.before.size(), name.size() - fixed);
    if (digits.find_first_not_of(kDigits) != kNone) continue;
    digits.erase(0, digits.find_first_not_of('0'));
    found.emplace_back(digits.size(), digits, name);
  }
  std::ranges::sort(found);
  std::vector<std::filesystem::path> files;
  files.reserve(found.size());
  for (const auto& file : found) files.push_back(folder / std::get<2>(file));
  return files;
}

std::optional<PlaceInSequence> placeAmongNumbered(const std::filesystem::path& file) {
  if (isPattern(file)) return std::nullopt;  // A pattern for it would have two places.
  const std::string name = file.filename().string();
  // Any of the numbers in the name may be the frame's. The last is the likeliest.
  for (std::size_t end = file.stem().string().size(); end > 0;) {
    const std::size_t last = name.find_last_of(kDigits, end - 1);
    if (last == kNone) break;
    end = name.find_last_not_of(kDigits, last) + 1;
    const Pattern parts{name.substr(0, end), name.substr(last + 1), 4};
    const std::vector<std::filesystem::path> files = filesNumberedAs(file.parent_path(), parts);
    const auto self = std::ranges::find(files, file.parent_path() / name);
    if (files.size() > 1 && self != files.end())
      return PlaceInSequence{file.parent_path() / (parts.before + "####" + parts.after),
                             static_cast<std::size_t>(self - files.begin())};
  }
  return std::nullopt;
}

}  // namespace

bool isPattern(const std::filesystem::path& path) {
  return !placesIn(path).empty();
}

std::filesystem::path numberedPath(const std::filesystem::path& pattern, std::size_t number) {
  const Pattern parts = parsePattern(pattern).value_or(
      Pattern{pattern.stem().string() + '_', pattern.extension().string(), 4});
  std::string digits = std::to_string(number);
  if (digits.size() < parts.width) digits.insert(0, parts.width - digits.size(), '0');
  return pattern.parent_path() / (parts.before + digits + parts.after);
}

std::vector<std::filesystem::path> matchingFiles(const std::filesystem::path& pattern) {
  const std::string name = pattern.filename().string();
  const auto stars = std::ranges::count(name, '*');
  const std::optional<Pattern> parts = stars > 1 ? std::nullopt : parsePattern(pattern);
  std::vector<std::filesystem::path> files;
  if (parts) files = filesNumberedAs(pattern.parent_path(), *parts);
  return files.empty() && stars > 0 ? globbedFiles(pattern) : files;
}

std::vector<std::filesystem::path> numberedNeighbours(const std::filesystem::path& file) {
  const std::optional<PlaceInSequence> place = placeAmongNumbered(file);
  return place ? matchingFiles(place->pattern) : std::vector<std::filesystem::path>();
}

std::optional<PlaceInSequence> findSequence(const std::filesystem::path& file) {
  return io::isDicomFile(file) ? std::nullopt : placeAmongNumbered(file);
}

}  // namespace metamarch
