#include "cli/console.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <chrono>
#include <csignal>
#include <system_error>

#include "cli/progress.hpp"
#include "reports/escape.hpp"
#include "scene/interrupt.hpp"
#include "slipcheck/error.hpp"

namespace slipcheck::cli {
namespace {

using Clock = std::chrono::steady_clock;

std::atomic<Clock::time_point> first_signal;

// Job runners often signal a process and then its group, so a quick second signal is not impatience.
void on_signal(int number) {
  if (!stop_requested) {
    first_signal = Clock::now();
    stop_requested = true;
  } else if (Clock::now() - first_signal.load() > std::chrono::seconds(1)) {
    std::signal(number, SIG_DFL);
    std::raise(number);
  }
}

}  // namespace

void print(std::string_view text) {
  clear_progress();
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) return;
  throw InputError("cannot write to standard output: " + std::generic_category().message(errno));
}

void warn(std::string_view message) {
  clear_progress();
  std::fputs(fmt::format("slipcheck: {}\n", reports::harmless(message)).c_str(), stderr);
}

const std::atomic<bool>* stop_on_signal() {
  stop_requested = false;
  std::signal(SIGINT, on_signal);
  std::signal(SIGTERM, on_signal);
  return &stop_requested;
}

}  // namespace slipcheck::cli
