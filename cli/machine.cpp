#include "cli/machine.hpp"

#include <fmt/format.h>
#include <sys/utsname.h>

#include <array>
#include <ctime>
#include <fstream>

#include "io/text/text.hpp"

namespace slipcheck::cli {
namespace {

std::string cpu_model() {
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("model name")) return std::string(trim(line.substr(line.find(':') + 1)));
  }
  return "unknown";
}

std::string system_name() {
  utsname system{};
  return uname(&system) == 0 ? fmt::format("{} {} {}", system.sysname, system.release, system.machine)
                             : "unknown";
}

std::string utc_now() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%FT%TZ", gmtime_r(&now, &parts));
  return text.data();
}

}  // namespace

const char* version() { return SLIPCHECK_VERSION; }

RunInfo describe_machine() {
  return {.version = version(),
          .build = SLIPCHECK_BUILD,
          .cpu = cpu_model(),
          .system = system_name(),
          .started = utc_now()};
}

}  // namespace slipcheck::cli
