#pragma once

// Signs of life on standard error: a line that is redrawn on a terminal, and otherwise a plain one now and
// then.

#include <thread>

#include "properties/trial/settings.hpp"

namespace slipcheck::cli {

// May be called from any thread.
void show_progress(const Progress& progress);

// Wipes a terminal's line, before other text is printed.
void clear_progress();

// While it lives and there is no terminal, the latest progress is printed 10, 20 and 30 s after its start,
// and then every 30 s. That is a thread's work, so that a log also shows life while an engine is slow over
// one scene.
class ProgressLog {
 public:
  ProgressLog();

 private:
  std::jthread thread_;
};

}  // namespace slipcheck::cli
