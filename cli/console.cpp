#include "cli/console.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <csignal>
#include <system_error>

#include "cli/commands.hpp"
#include "cli/progress.hpp"
#include "reports/escape.hpp"
#include "scene/interrupt.hpp"
#include "slipcheck/error.hpp"

namespace slipcheck::cli {
namespace {

using Clock = std::chrono::steady_clock;

std::atomic<Clock::time_point> first_signal;
std::atomic<bool> has_terminal;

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

void exit_on_signal(int /*number*/) {
  // On a terminal, the first newline leaves the progress line.
  constexpr std::string_view text = "\nslipcheck: interrupted\n";
  const std::size_t start = has_terminal ? 0 : 1;
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, &text[start], text.size() - start);
  _exit(not_judged);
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

SignalScope::SignalScope() {
  has_terminal = isatty(STDERR_FILENO) != 0;
  sigaction(SIGINT, nullptr, &on_interrupt_);
  sigaction(SIGTERM, nullptr, &on_terminate_);
  std::signal(SIGINT, exit_on_signal);
  std::signal(SIGTERM, exit_on_signal);
}

SignalScope::~SignalScope() {
  sigaction(SIGINT, &on_interrupt_, nullptr);
  sigaction(SIGTERM, &on_terminate_, nullptr);
  stop_requested = false;
  time_limit = no_time_limit;
}

const std::atomic<bool>* stop_on_signal() {
  std::signal(SIGINT, on_signal);
  std::signal(SIGTERM, on_signal);
  return &stop_requested;
}

}  // namespace slipcheck::cli
