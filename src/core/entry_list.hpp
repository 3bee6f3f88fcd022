// The plainest list for core/fold-inl.hpp: an array of entries.
#pragma once

#include <span>

#include "core/tape.hpp"

namespace metamarch {

class EntryList {
 public:
  EntryList(std::span<const Entry> entries, bool colored)
      : next_(entries.data()), end_(next_ + entries.size()), skipped_(colored ? 0 : kColorOnly) {}

  bool next(Entry& entry) {
    while (next_ != end_) {
      entry = *next_++;
      if ((entry & skipped_) == 0) return true;
    }
    return false;
  }

 private:
  const Entry* next_;
  const Entry* end_;
  Entry skipped_;
};

}  // namespace metamarch
