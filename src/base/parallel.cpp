#include "base/parallel.hpp"

#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

namespace metamarch {

int threadCount(int asked) {
  const int cores = tbb::info::default_concurrency();
  return asked == 0 ? cores : std::min(asked, cores);
}

int threadsAvailable() {
  return tbb::this_task_arena::max_concurrency();
}

int threadIndex() {
  return tbb::this_task_arena::current_thread_index();
}

struct ThreadPool::Arena : tbb::task_arena {
  using task_arena::task_arena;
};

ThreadPool::ThreadPool(int threads) : arena_(std::make_unique<Arena>(threads)) {}

ThreadPool::~ThreadPool() = default;

void ThreadPool::execute(const std::function<void()>& work) {
  arena_->execute(work);
}

void detail::forRanges(std::size_t count, std::size_t grain,
                       const std::function<void(std::size_t, std::size_t)>& body) {
  using Range = tbb::blocked_range<std::size_t>;
  tbb::task_group_context own(tbb::task_group_context::isolated);
  tbb::parallel_for(
      Range(0, count, std::max<std::size_t>(grain, 1)),
      [&](const Range& range) { body(range.begin(), range.end()); }, own);
}

void parallelInvoke(const std::function<void()>& here, const std::function<void()>& meanwhile) {
  tbb::task_group_context own(tbb::task_group_context::isolated);
  tbb::task_group group(own);
  group.run(std::cref(meanwhile));
  here();
  group.wait();
}

}  // namespace metamarch
