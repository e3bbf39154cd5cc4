#include "engines/registry/solver_options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "io/text/numbers.hpp"
#include "io/text/text.hpp"
#include "slipcheck/error.hpp"

namespace slipcheck {
namespace {

// What must be chosen too, for an option to have any effect.
enum class Needs { nothing, float_solver, momentum_cap, soft_contact };

struct Option {
  std::string key;
  Needs needs;
  std::function<void(const std::string& value)> set;
};

// `words` are in the order of the enumeration.
template <class Enum>
Option keyword(const std::string& key, Needs needs, Enum& target, const std::vector<std::string>& words) {
  return {
      key, needs, [key, words, &target](const std::string& value) {
        const auto found = std::ranges::find(words, lower_case(value));
        if (found == words.end()) {
          throw InputError(fmt::format("unknown {} '{}'{}", key, printable(value), suggest(value, words)));
        }
        target = static_cast<Enum>(found - words.begin());
      }};
}

template <class Real>
Option positive(const std::string& key, Needs needs, Real& target) {
  return {key, needs,
          [key, &target](const std::string& value) { target = real_number(key, value, 1e-12, 1e12); }};
}

std::vector<Option> options_of(SolverSpec& spec) {
  constexpr std::uint64_t most_sweeps = 100'000'000;
  constexpr std::uint64_t most_threads = 1024;
  ContactModel& model = spec.model;
  SolverOptions& solver = spec.options;
  return {
      keyword("friction", Needs::nothing, model.friction, {"cone", "pyramid", "patch", "none"}),
      keyword("lever_arm", Needs::nothing, model.lever_arm, {"mass-weighted", "midpoint", "per-body"}),
      keyword("spin", Needs::nothing, model.spin, {"torsional", "momentum-cap"}),
      keyword("contact", Needs::nothing, model.contact, {"rigid", "soft"}),
      keyword("detect", Needs::nothing, model.detect, {"swept", "fixed", "continuous"}),
      positive("static_ratio", Needs::momentum_cap, model.static_ratio),
      positive("solref_time", Needs::soft_contact, model.solref_time),
      positive("solref_damping", Needs::soft_contact, model.solref_damping),
      positive("solref_friction_time", Needs::soft_contact, model.solref_friction_time),
      positive("impratio", Needs::soft_contact, model.impratio),
      keyword("precision", Needs::float_solver, solver.precision, {"float32", "float64"}),
      keyword("warm_start", Needs::float_solver, solver.warm_start, {"off", "on"}),
      {"iterations", Needs::float_solver,
       [&](const std::string& value) {
         if (lower_case(value) == "auto") return;
         solver.iterations =
             static_cast<int>(whole_number("iterations, unless 'auto'", value, 1, most_sweeps));
       }},
      {"simd", Needs::float_solver, [&](const std::string& value) { solver.simd = lower_case(value); }},
      {"threads", Needs::float_solver,
       [&](const std::string& value) {
         solver.threads = static_cast<int>(whole_number("threads", value, 1, most_threads));
       }},
  };
}

void require_effect(const Option& option, const ContactModel& model, bool is_reference) {
  if (option.needs == Needs::float_solver && is_reference) {
    throw InputError(option.key +
                     " is an option of float; the reference takes only those of the contact model");
  }
  if (option.needs == Needs::momentum_cap && model.spin != SpinModel::momentum_cap) {
    throw InputError(option.key + " has no effect without spin=momentum-cap");
  }
  if (option.needs == Needs::soft_contact && model.contact != NormalModel::soft) {
    throw InputError(option.key + " has no effect without contact=soft");
  }
}

}  // namespace

SolverSpec parse_solver_options(const AdapterOptions& options, bool is_reference) {
  SolverSpec spec;
  const std::vector<Option> known = options_of(spec);
  std::vector<const Option*> given;
  for (const auto& [key, value] : options) {
    const auto option = std::ranges::find(known, key, &Option::key);
    if (option == known.end()) {
      std::vector<std::string> keys(known.size());
      std::ranges::transform(known, keys.begin(), &Option::key);
      throw InputError(fmt::format("unknown option '{}'{}", printable(key), suggest(key, keys)));
    }
    option->set(value);
    given.push_back(&*option);
  }
  for (const Option* option : given) require_effect(*option, spec.model, is_reference);
  if (spec.model.contact == NormalModel::soft && spec.model.detect == Detection::fixed) {
    throw InputError("contact=soft has a contact only in overlap, so detect=fixed has no meaning");
  }
  validate(spec.model);
  return spec;
}

}  // namespace slipcheck
