#include <csignal>
#include <new>

#include "cli/arguments.hpp"
#include "cli/console.hpp"
#include "properties/mutants/mutants.hpp"
#include "slipcheck/error.hpp"

namespace slipcheck {

int run_command_line(int argc, const char* const* argv, const std::map<std::string, EngineFactory>& engines) {
  // A cap on the size of files is then an error like a full disk, and does not end the program.
  std::signal(SIGXFSZ, SIG_IGN);
  const cli::SignalScope signals;
  try {
    cli::Invocation invocation{"slipcheck", {.embedded = engines, .families = {{"mutant", mutant_engine}}}};
    for (int i = 1; i < argc; ++i) invocation.command_line += " " + shell_word(argv[i]);
    return cli::parse_arguments(argc, argv)(invocation);
  } catch (const InputError& error) {
    cli::warn(error.what());
    return cli::bad_input;
  } catch (const std::bad_alloc&) {
    cli::warn("out of memory: the input is too large for this machine");
    return cli::bad_input;
  } catch (const std::exception& error) {
    cli::warn(error.what());
    return cli::not_judged;
  }
}

}  // namespace slipcheck
