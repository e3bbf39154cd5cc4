#include "properties/run/baseline.hpp"

#include "fuzz/target.hpp"
#include "slipcheck/law.hpp"

namespace slipcheck {

// A registry of one law, so that the fuzzer need not build every law and the reference solver.
const Law& find_law(std::string_view name) {
  static const Law only{.name = "energy"};
  if (name != only.name) throw InputError("unknown law");
  return only;
}

void exercise(std::string_view bytes) {
  const auto parse = [](std::string_view text) { return parse_baseline(text, "baseline.toml"); };
  read_and_rewrite(bytes, parse, format_baseline);
}

}  // namespace slipcheck
