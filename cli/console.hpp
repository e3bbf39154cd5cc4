#pragma once

// The program's dealings with its terminal: text and signals.

#include <atomic>
#include <csignal>
#include <string_view>

namespace slipcheck::cli {

// To standard output. Throws InputError if that fails, as on a full disk.
void print(std::string_view text);

// One message on standard error, after the program's name.
void warn(std::string_view message);

// While it lives, Ctrl-C and SIGTERM end the program at once, with a message and exit status 3. Afterwards
// they do what they did before, and no stop or time limit is left for a program that embeds slipcheck.
class SignalScope {
 public:
  SignalScope();
  SignalScope(const SignalScope&) = delete;
  SignalScope& operator=(const SignalScope&) = delete;
  ~SignalScope();

 private:
  struct sigaction on_interrupt_ {};
  struct sigaction on_terminate_ {};
};

// For a command that has results to save: from now on, the two signals only set the returned flag. A second
// one, a second or more later, ends the program at once.
const std::atomic<bool>* stop_on_signal();

}  // namespace slipcheck::cli
