#pragma once

// Engines that are programs of their own, driven over the protocol of docs/protocol.md.

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "slipcheck/engine.hpp"

namespace slipcheck {

// The program started, but crashed, hung or broke the protocol before it had introduced itself.
// The message ends with the tail of its standard error.
class EngineStartError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Both of these start the program once, to hear its greeting. They throw InputError if it cannot be
// run or refuses its options, and EngineStartError if it does not greet. After that nothing throws:
// the factory may be called from any thread, and an engine's failure is an Outcome. The engines of
// one factory reuse each other's idle processes and share one allowance of restarts.

// `command` is split into words, with quotes and backslashes as in a shell but with no expansion.
EngineFactory command_engine(std::string_view command, double timeout_seconds);

using AdapterOptions = std::vector<std::pair<std::string, std::string>>;
EngineFactory adapter_engine(std::string_view name, const AdapterOptions& options, double timeout_seconds);

struct Adapter {
  std::string name;
  std::string about;
  bool installed = false;
};

// The adapters for third-party engines that slipcheck ships.
std::vector<Adapter> list_adapters();

// Makes every wait for an engine, now and later, end within 0.1 s as `undecided`. Safe in a signal
// handler. Processes need no such call: they end with this program, however it ends.
void interrupt_engines();

}  // namespace slipcheck
