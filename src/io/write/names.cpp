#include "io/write/names.hpp"

#include <utf8.h>

#include <iterator>
#include <map>
#include <set>

#include "io/text.hpp"

namespace metamarch::io {

std::string attributeWord(const Attribute& attribute) {
  std::string word = attribute.name.empty() ? "attribute" : attribute.name;
  for (char& letter : word) {
    if (letter <= ' ' || letter > '~') letter = '_';
  }
  return word;
}

std::string partTitle(const Part& part) {
  std::string title;
  for (const char32_t letter : utf8::utf8to32(utf8::replace_invalid(part.name))) {
    const bool is_control = letter < ' ' || (letter >= 0x7f && letter <= 0x9f);
    const bool ends_line = letter == 0x2028 || letter == 0x2029;
    const bool is_not_xml = letter == 0xfffe || letter == 0xffff;
    utf8::append(is_control || ends_line || is_not_xml ? U' ' : letter, std::back_inserter(title));
  }
  return trim(title).empty() ? toString(part.label) : std::string(trim(title));
}

std::vector<std::string> distinctTitles(const std::vector<Part>& parts,
                                        std::string (*adapt)(std::string)) {
  std::vector<std::string> titles;
  std::map<std::string, std::size_t> uses;
  for (const Part& part : parts) ++uses[lowerCase(titles.emplace_back(adapt(partTitle(part))))];
  std::set<std::string> taken;
  for (const auto& [title, count] : uses) {
    if (count == 1) taken.insert(title);
  }
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (uses[lowerCase(titles[i])] == 1) continue;
    const std::string label = toString(parts[i].label);
    const std::string stem = titles[i] == label ? label : titles[i] + '_' + label;
    titles[i] = stem;
    for (std::size_t count = 2; !taken.insert(lowerCase(titles[i])).second; ++count) {
      titles[i] = stem + '_' + std::to_string(count);
    }
  }
  return titles;
}

std::string replacing(std::string text, std::string_view characters) {
  for (char& letter : text) {
    if (characters.find(letter) != std::string_view::npos) letter = '_';
  }
  return text;
}

}  // namespace metamarch::io
