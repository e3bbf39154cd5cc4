#include "solver/workers.hpp"

#include <tbb/blocked_range.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>

namespace slipcheck::solver {

struct Workers::Arena : tbb::task_arena {
  using task_arena::task_arena;
};

Workers::Workers(int threads) {
  if (threads > 1) arena_ = std::make_unique<Arena>(std::min(threads, tbb::info::default_concurrency()));
}

Workers::~Workers() = default;

// The static partitioner gives a thread the same part of each loop, so its data stays in that core's cache.
void Workers::split(std::size_t first, std::size_t end, const void* context, Call call) {
  using Range = tbb::blocked_range<std::size_t>;
  arena_->execute([&] {
    tbb::parallel_for(
        Range(first, end), [&](const Range& part) { call(context, part.begin(), part.end()); },
        tbb::static_partitioner());
  });
}

}  // namespace slipcheck::solver
