// Choosing among the arrays of a file that names several.
#include <algorithm>

#include "io/failure.hpp"
#include "io/reader.hpp"

namespace metamarch::io {
std::size_t chooseArray(std::span<const std::string> names, const ReadOptions& options,
                        std::size_t usual) {
  if (options.array.empty()) return usual;
  const auto found = std::ranges::find(names, options.array);
  if (found == names.end())
    fail("there is no array " + quote(options.array) + "; it has " + listOf(names),
         {{Parameter::kArray}});
  return found - names.begin();
}

Reader withArrays(Reader reader, std::vector<std::string> names, std::size_t chosen,
                  const ReadOptions& options) {
  reader.array = names[chosen];
  if (names.size() > 1 && options.array.empty())
    reader.warnings.push_back({"of its arrays " + listOf(names) + ", took " + quote(reader.array),
                               {{Parameter::kArray}}});
  reader.arrays = std::move(names);
  return reader;
}

}  // namespace metamarch::io
