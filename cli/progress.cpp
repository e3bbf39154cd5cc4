#include "cli/progress.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <chrono>
#include <condition_variable>
#include <cstdlib>
#include <mutex>

#include "io/text/text.hpp"

namespace slipcheck::cli {
namespace {

std::mutex progress_mutex;  // guards these two
Progress latest_progress;
std::chrono::steady_clock::time_point last_drawn;  // the epoch while no line is shown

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

std::string progress_text(const Progress& progress) {
  const std::string counts =
      progress.trials == 0 ? "" : fmt::format("{} trials, {} failures  ", progress.trials, progress.failures);
  return fmt::format("{:3.0f} %  {}{}", 100 * std::min(1.0, progress.done), counts,
                     printable(progress.activity));
}

void log_until_stopped(const std::stop_token& stop) {
  const auto start = std::chrono::steady_clock::now();
  std::condition_variable_any never;
  std::unique_lock lock(progress_mutex);
  for (int seconds = 10;; seconds += seconds < 30 ? 10 : 30) {
    if (never.wait_until(lock, stop, start + std::chrono::seconds(seconds),
                         [&] { return stop.stop_requested(); }))
      return;
    std::fputs(
        fmt::format("slipcheck: after {} s: {}\n", seconds, trim(progress_text(latest_progress))).c_str(),
        stderr);
  }
}

}  // namespace

void show_progress(const Progress& progress) {
  const std::scoped_lock lock(progress_mutex);
  latest_progress = progress;
  const auto now = std::chrono::steady_clock::now();
  if (now - last_drawn < std::chrono::milliseconds(100)) return;
  last_drawn = now;
  redraw(progress_text(progress));
}

void clear_progress() {
  const std::scoped_lock lock(progress_mutex);
  if (last_drawn != decltype(last_drawn){}) redraw("");
  last_drawn = {};
}

ProgressLog::ProgressLog() {
  {
    const std::scoped_lock lock(progress_mutex);
    latest_progress = {.activity = "starting"};
  }
  if (terminal_width() == 0) thread_ = std::jthread(log_until_stopped);
}

}  // namespace slipcheck::cli
