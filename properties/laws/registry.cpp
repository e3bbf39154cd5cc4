#include <fmt/format.h>

#include <algorithm>

#include "io/text/text.hpp"
#include "properties/laws/built_in.hpp"
#include "slipcheck/error.hpp"

namespace slipcheck {
namespace {

std::vector<Law>& registry() {
  static std::vector<Law> laws = built_in_laws();
  return laws;
}

}  // namespace

const std::vector<Law>& all_laws() { return registry(); }

const Law& find_law(std::string_view name) {
  std::vector<std::string> names;
  for (const Law& law : registry()) {
    if (lower_case(law.name) == lower_case(name)) return law;
    names.push_back(law.name);
  }
  throw InputError(fmt::format("unknown law '{}'{}", name, suggest(name, names)));
}

void register_law(Law law) {
  if (law.name.empty() || !law.generate || !law.measure) {
    throw InputError(fmt::format("the law '{}' needs a name, a generator and a measure", law.name));
  }
  if (law.cost < 1) throw InputError(fmt::format("the cost of the law '{}' must be at least 1", law.name));
  const auto same_name = [&](const Law& other) { return lower_case(other.name) == lower_case(law.name); };
  if (std::ranges::any_of(registry(), same_name)) {
    throw InputError(fmt::format("a law named '{}' already exists", law.name));
  }
  registry().push_back(std::move(law));
}

}  // namespace slipcheck
