#pragma once

// The words of --set and --vary. A key is one of the engine's options, or dt for the step.

#include <string>
#include <vector>

#include "cli/commands.hpp"

namespace slipcheck::cli {

struct Variation {
  std::string key;
  std::vector<std::string> values;
};

// Each word is KEY=A,B. Throws InputError, which names `flag`.
std::vector<Variation> parse_variations(const std::string& flag, const std::vector<std::string>& words);

// Each word is KEY=VALUE.
AdapterOptions parse_settings(const std::vector<std::string>& words);

// The profile of the options, with the step that they set.
std::optional<Profile> profile_of(const JudgeOptions& options);

// `spec` with the options that they set.
EngineSetting setting_of(const JudgeOptions& options, const std::string& spec, const Invocation& invocation);

// What repeats the profile and those of the settings that the SPEC does not hold, quoted for a shell.
std::string replay_flags(const JudgeOptions& options, const EngineSetting& setting);

}  // namespace slipcheck::cli
