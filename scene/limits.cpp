#include "scene/limits.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "slipcheck/error.hpp"

namespace slipcheck {

std::size_t frame_count(int steps, int every) {
  const auto stride = static_cast<std::size_t>(std::max(every, 1));
  return (static_cast<std::size_t>(std::max(steps, 0)) + stride - 1) / stride + 1;
}

void require_trajectory_fits(const Scene& scene, int every) {
  const std::size_t frames = frame_count(scene.world.steps, every);
  const std::size_t bytes = frames * (sizeof(Frame) + scene.bodies.size() * sizeof(BodyState));
  if (bytes <= limits::trajectory_bytes) return;
  throw InputError(fmt::format(
      "the trajectory of {} bodies over {} frames would take {} MiB of memory, and the limit is {} MiB; "
      "shorten the duration, lengthen dt, or keep fewer frames with 'slipcheck run --every N'",
      scene.bodies.size(), frames, bytes / limits::mebibyte, limits::trajectory_bytes / limits::mebibyte));
}

std::size_t longest_reply(const Scene& scene, const RunOptions& options) {
  constexpr std::size_t other_fields = 16 * limits::mebibyte;
  constexpr std::size_t per_state = 1024;           // 13 numbers of 17 digits take about 330
  constexpr std::size_t contacts_per_state = 8192;  // some 20 points a body
  const std::size_t states = frame_count(scene.world.steps, options.every) * scene.bodies.size();
  const std::size_t bytes = states * (per_state + (options.contacts ? contacts_per_state : 0));
  return std::min(other_fields + bytes, limits::reply_bytes);
}

}  // namespace slipcheck
