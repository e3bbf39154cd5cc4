#include "scene/interrupt.hpp"

#include <fmt/format.h>

#include <mutex>
#include <vector>

namespace slipcheck {
namespace {

thread_local Interruptible* innermost_work = nullptr;

std::mutex running_scenes_mutex;
std::vector<const Interruptible*> running_scenes;  // the oldest first

}  // namespace

void checkpoint() {
  const Interruptible* work = innermost_work;
  if (work == nullptr) return;
  if (stop_requested) throw Interrupted{};
  if (work->limit_ < no_time_limit && work->seconds() > work->limit_) throw Interrupted{.timed_out = true};
}

std::optional<SceneProgress> oldest_scene() {
  const std::scoped_lock lock(running_scenes_mutex);
  if (running_scenes.empty()) return std::nullopt;
  const Interruptible& scene = *running_scenes.front();
  return SceneProgress{scene.engine_, scene.step_, scene.steps_, scene.seconds()};
}

Interruptible::Interruptible(double limit) : outer_(innermost_work), limit_(limit) { innermost_work = this; }

Interruptible::Interruptible(const char* engine, int steps) : Interruptible() {
  engine_ = engine;
  steps_ = steps;
  const std::scoped_lock lock(running_scenes_mutex);
  running_scenes.push_back(this);
}

Interruptible::~Interruptible() {
  innermost_work = outer_;
  if (engine_ == nullptr) return;
  const std::scoped_lock lock(running_scenes_mutex);
  std::erase(running_scenes, this);
}

void Interruptible::begin_step(int step) {
  step_.store(step, std::memory_order_relaxed);
  checkpoint();
}

Outcome Interruptible::outcome_of(const Interrupted& interruption) const {
  if (!interruption.timed_out) return {.status = Outcome::Status::undecided, .reason = "interrupted"};
  return {.status = Outcome::Status::error,
          .reason = fmt::format("the engine timed out: it was in step {} of {} after {} s", step_.load(),
                                steps_, limit_)};
}

double Interruptible::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

}  // namespace slipcheck
