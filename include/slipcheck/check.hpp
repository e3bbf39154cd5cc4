#pragma once

// Runs the laws on an engine of your own, in your own process.

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "slipcheck/law.hpp"

namespace slipcheck {

// `known` and `fixed` arise only against a baseline, or the old engine of `diff`. Only `pass` and `fixed` say
// that a law holds.
enum class Verdict { pass, fail, known, fixed, unsupported, undecided, error };

// The word of results.json.
const char* name_of(Verdict verdict);

struct CheckOptions {
  std::uint64_t seed = 1;
  std::int64_t trials = 400;
  int jobs = 1;  // threads, each with an engine of its own
  double iteration_tolerance = Judging{}.iteration_tolerance;
  std::filesystem::path out;         // if not empty, failures are saved in its subfolder `failures`
  bool findings = true;              // after a failure, run further scenes to find its causes
  std::optional<Profile> profile{};  // see load_profile; its engine is not used
};

struct LawCheck {
  Verdict verdict = Verdict::undecided;
  std::int64_t trials = 0;              // that were judged
  double worst = 0;                     // the largest error over its allowance
  std::string text;                     // the verdict and any failure, as the command line prints them
  std::optional<Trial> counterexample;  // shrunk
  bool out_of_range = false;  // why it is `unsupported`: it cannot be met within the profile's ranges
};

// `law` need not be registered. Throws InputError for options out of range.
LawCheck check_law(const Law& law, const EngineFactory& engine, const CheckOptions& options = {});

// The whole `slipcheck` program, with the laws that you have registered, and with `engines` as further
// names for --engine. Returns the exit status.
int run_command_line(int argc, const char* const* argv,
                     const std::map<std::string, EngineFactory>& engines = {});

}  // namespace slipcheck
