#include "app/emulator/findings.hpp"

#include "base/text.hpp"

namespace metamarch::emulator {

std::vector<Finding> FindingLog::findings(const Trace& trace) const {
  std::vector<Finding> findings(entries_.size());
  for (const auto& [key, entry] : entries_) {
    const auto [block, thread] = entry.first;
    std::string message = sentence(nameThread(trace, block, thread)) + ' ' + entry.deed;
    if (entry.threads.size() > 1) {
      std::vector<int> threads;
      for (const Who& who : entry.threads) {
        if (who.first == block) threads.push_back(who.second);
      }
      const std::size_t elsewhere = entry.threads.size() - threads.size();
      message += " This happens to ";
      if (threads.size() > 1) message += nameThreads(trace.block, threads) + " of that block";
      if (threads.size() > 1 && elsewhere > 0) message += ", and to ";
      if (elsewhere > 0) message += showCount(elsewhere) + " more in other blocks";
      message += '.';
    }
    findings[entry.order - 1] = {std::get<0>(key), std::get<1>(key), message};
  }
  return findings;
}

std::string nameThreads(Dim block, const std::vector<int>& threads) {
  constexpr std::size_t kMostRuns = 3;
  std::vector<std::string> runs;
  std::size_t done = 0;
  for (; done < threads.size() && runs.size() < kMostRuns; ++done) {
    const int first = threads[done];
    while (done + 1 < threads.size() && threads[done + 1] == threads[done] + 1) ++done;
    runs.push_back(nameIndex(block, first));
    if (threads[done] > first) (runs.back() += " to ") += nameIndex(block, threads[done]);
  }
  if (done < threads.size()) runs.push_back(showCount(threads.size() - done) + " more");
  std::string name = threads.size() == 1 ? "thread " : "threads ";
  for (std::size_t i = 0; i < runs.size(); ++i) {
    (name += i == 0 ? "" : i + 1 < runs.size() ? ", " : " and ") += runs[i];
  }
  return name;
}

}  // namespace metamarch::emulator
