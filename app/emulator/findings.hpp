// Gathers faults into findings: one for each mistake, however many threads make it.
#pragma once

#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "app/emulator/trace.hpp"

namespace metamarch::emulator {

class FindingLog {
 public:
  /// What makes two faults the same mistake: their kind, their line, and any third number.
  using Key = std::tuple<Finding::Kind, int, int>;

  /// `describe` is called for the first such fault only. It completes "Thread 3 of block 0 ...".
  template <class Describe>
  void add(const Key& key, int block, int thread, Describe describe) {
    const Who who{block, thread};
    const auto [found, added] = entries_.try_emplace(key);
    Entry& entry = found->second;
    if (added) entry = {describe(), entries_.size(), who};
    entry.threads.insert(who);
  }

  bool empty() const { return entries_.empty(); }

  /// In the order in which they first happened.
  std::vector<Finding> findings(const Trace& trace) const;

 private:
  using Who = std::pair<int, int>;

  struct Entry {
    std::string deed;
    std::size_t order = 0;
    Who first;
    std::set<Who> threads{};
  };

  std::map<Key, Entry> entries_;
};

/// "threads 0 to 127 and 200", for numbers in order.
std::string nameThreads(Dim block, const std::vector<int>& threads);

}  // namespace metamarch::emulator
