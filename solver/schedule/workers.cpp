// A step has some fifty short loops that each wait for the one before. The helpers therefore watch for work
// instead of being woken, and a thread gets the same part of each loop, which keeps its data in that core's
// cache. The caller takes over whatever a helper has not begun, so a busy machine does not stall it.

#include "solver/schedule/workers.hpp"

#include <hwy/cache_control.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

#include "solver/state/prefetch.hpp"

namespace slipcheck::solver {
namespace {

// One thread's part of a loop. Its owner takes tasks from the front, and idle threads from the back.
class alignas(cache_line) TaskRange {
 public:
  void assign(std::uint64_t first, std::uint64_t end) { ends_ = first << 32 | end; }
  bool has_tasks() const { return has_tasks(ends_); }

  std::optional<std::size_t> take(bool from_front) {
    for (std::uint64_t ends = ends_; has_tasks(ends);) {
      if (ends_.compare_exchange_weak(ends, from_front ? ends + (low_half + 1) : ends - 1))
        return from_front ? ends >> 32 : (ends & low_half) - 1;
    }
    return std::nullopt;
  }

 private:
  static constexpr std::uint64_t low_half = 0xffffffff;
  static bool has_tasks(std::uint64_t ends) { return ends >> 32 < (ends & low_half); }

  std::atomic<std::uint64_t> ends_;
};

// Returns whether `is_ready()` came true within about a gap between two loops of a step.
template <class Predicate>
bool watch_briefly(const Predicate& is_ready) {
  constexpr int looks_per_yield = 64;
  constexpr std::chrono::microseconds patience(500);
  std::optional<std::chrono::steady_clock::time_point> start;
  for (;; std::this_thread::yield()) {
    for (int i = 0; i < looks_per_yield; ++i, hwy::Pause()) {
      if (is_ready()) return true;
    }
    const auto now = std::chrono::steady_clock::now();
    if (!start) start = now;
    if (now - *start > patience) return false;
  }
}

}  // namespace

class Workers::Team {
 public:
  explicit Team(std::size_t threads) : ranges_(threads) {
    for (std::size_t i = 1; i < threads; ++i)
      helpers_.emplace_back([this, i](const std::stop_token& stop) { help(i, stop); });
  }

  void share(std::size_t tasks, const void* context, Call call) {
    loop_.context = context;
    loop_.call = call;
    loop_.unfinished.store(tasks, std::memory_order_relaxed);
    const std::size_t threads = std::min(tasks, ranges_.size());
    for (std::size_t i = threads; i-- > 0;) ranges_[i].assign(tasks * i / threads, tasks * (i + 1) / threads);
    if (sleepers_ > 0) {
      const std::scoped_lock lock(mutex_);
      wake_.notify_all();
    }
    work(0);
    while (!watch_briefly([this] { return loop_.unfinished == 0; })) continue;
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  }

 private:
  // Only a thread that holds an unfinished task may read the first two.
  struct alignas(cache_line) Loop {
    const void* context = nullptr;
    Call call = nullptr;
    std::atomic<std::size_t> unfinished;
  };

  void work(std::size_t thread) {
    std::size_t finished = 0;
    for (std::size_t i = 0; i < ranges_.size(); ++i) {
      TaskRange& range = ranges_[(thread + i) % ranges_.size()];
      for (; const std::optional<std::size_t> task = range.take(i == 0); ++finished) attempt(*task);
    }
    if (finished > 0) loop_.unfinished -= finished;
  }

  void attempt(std::size_t task) {
    try {
      loop_.call(loop_.context, task);
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      failure_ = std::current_exception();
    }
  }

  void help(std::size_t thread, const std::stop_token& stop) {
    const auto has_tasks = [&] { return ranges_[thread].has_tasks(); };
    while (!stop.stop_requested()) {
      if (watch_briefly(has_tasks)) {
        work(thread);
        continue;
      }
      std::unique_lock lock(mutex_);
      ++sleepers_;
      wake_.wait(lock, stop, has_tasks);
      --sleepers_;
    }
  }

  std::vector<TaskRange> ranges_;  // by thread; the caller's is the first
  std::atomic<int> sleepers_;
  std::mutex mutex_;
  std::condition_variable_any wake_;
  std::exception_ptr failure_;
  Loop loop_;
  std::vector<std::jthread> helpers_;  // last, so that they end first
};

Workers::Workers(int threads) : count_(threads) {}

Workers::~Workers() = default;

void Workers::share(std::size_t tasks, const void* context, Call call) {
  if (!team_) team_ = std::make_unique<Team>(count_);
  team_->share(tasks, context, call);
}

}  // namespace slipcheck::solver
