#include "app/emulator/trace.hpp"

#include <cctype>

#include "app/emulator/scheduler.hpp"

namespace metamarch::emulator {

Totals totalsOf(const Trace& trace, bool shared, Access access) {
  Totals totals;
  for (const Site& site : trace.sites) {
    if (trace.arrays[site.array].shared != shared || site.access != access) continue;
    totals.requests += site.requests;
    totals.cost += site.cost;
  }
  return totals;
}

std::string nameIndex(Dim size, int number) {
  if (size.y * size.z == 1) return std::to_string(number);
  const Dim index = indexIn(size, number);
  std::string name = '(' + std::to_string(index.x) + ", " + std::to_string(index.y);
  if (size.z > 1) (name += ", ") += std::to_string(index.z);
  return name + ')';
}

std::string nameThread(const Trace& trace, int block, int thread) {
  return "thread " + nameIndex(trace.block, thread) + " of block " + nameIndex(trace.grid, block);
}

std::string nameElement(const Array& array, std::int64_t byte_offset) {
  if (array.count == 1 && byte_offset == 0) return array.name;
  const std::int64_t below = byte_offset < 0 ? array.element_bytes - 1 : 0;
  return array.name + '[' + std::to_string((byte_offset - below) / array.element_bytes) + ']';
}

const char* nameAccess(Access access) {
  return access == Access::kRead ? "reads" : access == Access::kWrite ? "writes" : "updates";
}

std::string sentence(std::string words) {
  words[0] = static_cast<char>(std::toupper(words[0]));
  return words;
}

}  // namespace metamarch::emulator
