#include "properties/trial/jobs.hpp"

#include <algorithm>
#include <future>

namespace slipcheck {

// Plain threads, not a task scheduler: a job mostly waits for another process, and must keep its engine.
void work_in_parallel(const EngineFactory& make, int jobs, const std::function<bool(EngineInstance&)>& work) {
  std::atomic<bool> abandoned = false;
  const auto job = [&] {
    try {
      EngineInstance instance(make);
      while (!abandoned && work(instance)) {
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

void for_each_task(const EngineFactory& make, const Settings& settings, std::int64_t count,
                   const std::function<void(EngineInstance&, std::int64_t)>& work) {
  if (count == 0 || settings.stopped()) return;
  std::atomic<std::int64_t> next = 0;
  const auto jobs = static_cast<int>(std::min<std::int64_t>(settings.jobs, count));
  work_in_parallel(make, jobs, [&](EngineInstance& instance) {
    const std::int64_t task = next++;
    if (task >= count || settings.stopped()) return false;
    work(instance, task);
    return true;
  });
}

}  // namespace slipcheck
