#pragma once

// Signs of life on standard error: a line that is redrawn on a terminal, and otherwise a plain one now and
// then.

#include <string>
#include <thread>

#include "properties/trial/settings.hpp"

namespace slipcheck::cli {

// May be called from any thread.
void show_progress(const Progress& progress);

// Wipes a terminal's line, before other text is printed.
void clear_progress();

// While it lives, the latest progress is shown with the time, and with the step of a scene that takes long.
// Without a terminal that is 10, 20 and 30 s after its start, and then every 30 s. It is a thread's work, so
// that it goes on while an engine is slow over one step.
class ProgressLog {
 public:
  explicit ProgressLog(const std::string& activity);
  ProgressLog(ProgressLog&&) = default;
  ~ProgressLog();

 private:
  std::jthread thread_;
};

}  // namespace slipcheck::cli
