// The library's parallel loops, on oneTBB.
//
// A plain TBB loop belongs to the task group of whatever started it, and if that group is cancelled
// it skips iterations and returns as if all was well. These loops each have a group of their own,
// so they either finish or throw.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

namespace metamarch {

/// What a request for threads comes to on this machine: at most one a core, and all of them for 0.
int threadCount(int asked);

/// How many threads the loops that start here may use, and which of them this one is.
int threadsAvailable();
int threadIndex();

/// Limits the loops that start inside `run` to a number of threads.
class ThreadPool {
 public:
  explicit ThreadPool(int threads);
  ~ThreadPool();

  /// Calls `work` on this thread.
  template <class Work>
  void run(const Work& work) {
    execute(std::cref(work));
  }

 private:
  struct Arena;
  void execute(const std::function<void()>& work);
  std::unique_ptr<Arena> arena_;
};

namespace detail {
void forRanges(std::size_t count, std::size_t grain,
               const std::function<void(std::size_t, std::size_t)>& body);
}  // namespace detail

/// Calls body(first, end) for ranges that cover 0 to `count`. A range of `grain` is not split.
template <class Body>
void parallelRanges(std::size_t count, std::size_t grain, const Body& body) {
  detail::forRanges(count, grain, std::cref(body));
}

/// Calls body(i) for each i below `count`.
template <class Body>
void parallelFor(std::size_t count, const Body& body) {
  parallelRanges(count, 1, [&](std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) body(i);
  });
}

/// Folds part(first, end) of each run of `grain` items into `total`, with join(total, part). The
/// runs are joined in order, so a sum of floats does not depend on the threads.
template <class Value, class Part, class Join>
Value parallelReduce(std::size_t count, std::size_t grain, Value total, const Part& part,
                     const Join& join) {
  std::vector<Value> parts((count + grain - 1) / grain, total);
  parallelFor(parts.size(),
              [&](std::size_t i) { parts[i] = part(i * grain, std::min(count, (i + 1) * grain)); });
  for (const Value& next : parts) total = join(total, next);
  return total;
}

/// Calls `here` on this thread and `meanwhile` on any, and waits for both.
void parallelInvoke(const std::function<void()>& here, const std::function<void()>& meanwhile);

}  // namespace metamarch
