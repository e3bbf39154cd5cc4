#include "cli/console.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <system_error>

#include "io/text/text.hpp"
#include "reports/escape.hpp"
#include "scene/interrupt.hpp"
#include "slipcheck/error.hpp"

namespace slipcheck::cli {
namespace {

using Clock = std::chrono::steady_clock;

std::atomic<Clock::time_point> first_signal;
Clock::time_point last_progress;  // the epoch while no line is shown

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

// 0 if standard error is not a terminal that can redraw a line.
std::size_t terminal_width() {
  const char* kind = std::getenv("TERM");
  if (isatty(STDERR_FILENO) == 0 || (kind != nullptr && std::string_view(kind) == "dumb")) return 0;
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

void redraw(const std::string& line) {
  const std::size_t width = terminal_width();
  if (width > 0) std::fputs(fmt::format("\r{0:<{1}.{1}}\r", line, width - 1).c_str(), stderr);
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

void show_progress(const Progress& progress) {
  if (Clock::now() - last_progress < std::chrono::milliseconds(100)) return;
  last_progress = Clock::now();
  const std::string counts =
      progress.trials == 0 ? "" : fmt::format("{} trials, {} failures  ", progress.trials, progress.failures);
  redraw(fmt::format("{:3.0f} %  {}{}", 100 * std::min(1.0, progress.done), counts,
                     printable(progress.activity)));
}

void clear_progress() {
  if (last_progress != Clock::time_point{}) redraw("");
  last_progress = {};
}

}  // namespace slipcheck::cli
