#include "cli/progress.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <chrono>
#include <cmath>
#include <condition_variable>
#include <cstdlib>
#include <mutex>

#include "io/text/text.hpp"
#include "scene/interrupt.hpp"

namespace slipcheck::cli {
namespace {

std::mutex progress_mutex;  // guards these three
Progress latest_progress;
bool is_drawn = false;
bool is_paused = false;  // other text has the terminal, until there is new progress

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
  constexpr double long_scene = 1;  // s
  std::string text;
  if (progress.done > 0) text += fmt::format("{:3.0f} %  ", 100 * std::min(1.0, progress.done));
  if (progress.trials > 0)
    text += fmt::format("{} trials, {} failures  ", progress.trials, progress.failures);
  text += printable(progress.activity);
  if (const auto scene = oldest_scene(); scene && scene->seconds >= long_scene)
    text += fmt::format("; {} is in step {} of {}", scene->engine, scene->step, scene->steps);
  return text;
}

// Calls `show` under the lock, with the seconds since the start, at each of the times that `next` gives.
void show_until_stopped(const std::stop_token& stop, double (*next)(double), void (*show)(double)) {
  const auto start = std::chrono::steady_clock::now();
  std::condition_variable_any never;
  std::unique_lock lock(progress_mutex);
  for (double seconds = next(0);; seconds = next(seconds)) {
    const auto due = start + std::chrono::milliseconds(std::lround(1000 * seconds));
    if (never.wait_until(lock, stop, due, [&] { return stop.stop_requested(); })) return;
    show(seconds);
  }
}

double next_log_line(double seconds) { return seconds + (seconds < 30 ? 10 : 30); }

void log_line(double seconds) {
  std::fputs(
      fmt::format("slipcheck: after {} s: {}\n", seconds, trim(progress_text(latest_progress))).c_str(),
      stderr);
}

double next_redraw(double seconds) { return seconds + 0.25; }

void redraw_line(double seconds) {
  if (is_paused) return;
  redraw(fmt::format("{:.0f} s  {}", std::floor(seconds), progress_text(latest_progress)));
  is_drawn = true;
}

}  // namespace

void show_progress(const Progress& progress) {
  const std::scoped_lock lock(progress_mutex);
  latest_progress = progress;
  is_paused = false;
}

void clear_progress() {
  const std::scoped_lock lock(progress_mutex);
  if (is_drawn) redraw("");
  is_drawn = false;
  is_paused = true;
}

ProgressLog::ProgressLog(const std::string& activity) {
  show_progress({.activity = activity});
  thread_ = terminal_width() > 0 ? std::jthread(show_until_stopped, next_redraw, redraw_line)
                                 : std::jthread(show_until_stopped, next_log_line, log_line);
}

ProgressLog::~ProgressLog() {
  if (thread_.joinable()) clear_progress();
}

}  // namespace slipcheck::cli
