#include "properties/run/settings.hpp"

#include <algorithm>
#include <future>

namespace slipcheck {

Progress progress_of(const std::vector<Result>& results, const std::string& activity, double done) {
  Progress progress{.activity = activity, .done = done};
  for (const Result& result : results) {
    const Tally& tally = result.tally;
    progress.trials += tally.judged + tally.undecided.count + tally.unsupported.count + tally.errors.count;
    progress.failures += std::ssize(tally.failures);
  }
  return progress;
}

// Plain threads, not a task scheduler: a job mostly waits for another process, and must keep its engine.
void work_in_parallel(const Target& target, int jobs, const std::function<bool(Subject&)>& work) {
  std::atomic<bool> abandoned = false;
  const auto job = [&] {
    try {
      Subject subject(target.make);
      while (!abandoned && work(subject)) {
      }
    } catch (...) {
      abandoned = true;
      throw;
    }
  };
  std::vector<std::future<void>> others;
  for (int i = 1; i < jobs; ++i) others.push_back(std::async(std::launch::async, job));
  job();
  for (std::future<void>& other : others) other.get();
}

void for_each_task(const Target& target, const Settings& settings, std::int64_t count,
                   const std::function<void(Subject&, std::int64_t)>& work) {
  if (count == 0 || settings.stopped()) return;
  std::atomic<std::int64_t> next = 0;
  const auto jobs = static_cast<int>(std::min<std::int64_t>(settings.jobs, count));
  work_in_parallel(target, jobs, [&](Subject& subject) {
    const std::int64_t task = next++;
    if (task >= count || settings.stopped()) return false;
    work(subject, task);
    return true;
  });
}

}  // namespace slipcheck
