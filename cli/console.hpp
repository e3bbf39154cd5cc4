#pragma once

// The program's dealings with its terminal: text and signals.

#include <atomic>
#include <string_view>

namespace slipcheck::cli {

// To standard output. Throws InputError if that fails, as on a full disk.
void print(std::string_view text);

// One message on standard error, after the program's name.
void warn(std::string_view message);

// From now on, Ctrl-C and SIGTERM set the returned flag. A second one, a second or more later, ends the
// program at once.
const std::atomic<bool>* stop_on_signal();

}  // namespace slipcheck::cli
