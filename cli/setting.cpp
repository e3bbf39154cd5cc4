#include "cli/setting.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "io/text/numbers.hpp"
#include "io/text/text.hpp"
#include "scene/profile.hpp"
#include "slipcheck/error.hpp"

namespace slipcheck::cli {
namespace {

bool is_step(const std::pair<std::string, std::string>& option) {
  return lower_case(option.first) == dt_key.name;
}

double step_from(const std::string& text) {
  return real_number("dt, in seconds", text, dt_key.limits.least, dt_key.limits.most);
}

Variation parse_variation(const std::string& flag, const std::string& word) {
  const std::size_t equals = std::min(word.find('='), word.size());
  Variation variation{std::string(trim(std::string_view(word).substr(0, equals)))};
  if (is_step({variation.key, ""})) variation.key = dt_key.name;
  for (std::size_t start = equals + 1; start <= word.size();) {
    const std::size_t end = std::min(word.find(',', start), word.size());
    variation.values.emplace_back(trim(std::string_view(word).substr(start, end - start)));
    start = end + 1;
  }
  const auto is_bad = [](const std::string& value) {
    return value.empty() || value.find('=') != std::string::npos;
  };
  if (variation.key.empty() || variation.values.empty() || std::ranges::any_of(variation.values, is_bad))
    throw InputError(
        fmt::format("{}: expected one key, = and its value or values, found '{}'", flag, printable(word)));
  for (const std::string& value : variation.values) {
    if (std::ranges::count(variation.values, value) > 1)
      throw InputError(fmt::format("{} {}: the value '{}' is given twice", flag, printable(variation.key),
                                   printable(value)));
    if (variation.key == dt_key.name) step_from(value);
  }
  return variation;
}

}  // namespace

std::vector<Variation> parse_variations(const std::string& flag, const std::vector<std::string>& words) {
  std::vector<Variation> variations;
  for (const std::string& word : words) {
    Variation variation = parse_variation(flag, word);
    const auto is_same = [&](const Variation& other) {
      return lower_case(other.key) == lower_case(variation.key);
    };
    if (std::ranges::any_of(variations, is_same))
      throw InputError(fmt::format("{}: the key '{}' is given twice", flag, printable(variation.key)));
    variations.push_back(std::move(variation));
  }
  return variations;
}

AdapterOptions parse_settings(const std::vector<std::string>& words) {
  AdapterOptions settings;
  for (const Variation& variation : parse_variations("--set", words)) {
    if (variation.values.size() > 1)
      throw InputError(fmt::format("--set {}: expected one value; `sweep --vary` takes several",
                                   printable(variation.key)));
    settings.emplace_back(variation.key, variation.values.front());
  }
  return settings;
}

std::optional<Profile> profile_of(const JudgeOptions& options) {
  const auto step = std::ranges::find_if(options.set, is_step);
  if (step == options.set.end()) return options.trials.profile;
  Profile profile = options.trials.profile.value_or(Profile{});
  profile.ranges.dt = ValueRange{step_from(step->second), step_from(step->second)};
  return profile;
}

EngineSetting setting_of(const JudgeOptions& options, const std::string& spec, const Invocation& invocation) {
  AdapterOptions own = options.set;
  std::erase_if(own, is_step);
  return set_options(invocation.engines, spec, own);
}

std::string replay_flags(const JudgeOptions& options, const EngineSetting& setting) {
  std::vector<std::string> flags;
  if (options.trials.profile) flags.push_back("--profile " + shell_word(options.trials.profile->name));
  for (const auto& option : options.set) {
    if (is_step(option) || std::ranges::count(setting.sent, option) > 0)
      flags.push_back("--set " + shell_word(option.first + "=" + option.second));
  }
  return fmt::format("{}", fmt::join(flags, " "));
}

}  // namespace slipcheck::cli
