#include "properties/gate/profiles.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/files.hpp"
#include "io/profile_file.hpp"
#include "io/text/text.hpp"
#include "properties/gate/embedded.hpp"
#include "properties/trial/pipeline.hpp"
#include "scene/profile.hpp"
#include "slipcheck/error.hpp"

namespace slipcheck {
namespace {

// Those of `regimes` that a default gate's worth of trials does not reach.
std::vector<std::string> unreached(std::vector<std::string> regimes, const Law& law, EngineInstance& instance,
                                   const Judging& judging) {
  const std::int64_t trials = Settings{}.trials_of(law);
  for (std::int64_t first = 0; first < trials && !regimes.empty(); first += batch_size) {
    for (const TrialRecord& record : run_trials(law, 0, batch_from(first, trials), instance, judging)) {
      for (const std::string& regime : record.judgement.measure.regimes) std::erase(regimes, regime);
    }
  }
  return regimes;
}

}  // namespace

std::vector<Profile> built_in_profiles() {
  std::vector<Profile> profiles;
  for (const EmbeddedFile& file : embedded_profiles())
    profiles.push_back(parse_profile(file.text, std::filesystem::path(file.name).stem().string()));
  return profiles;
}

Profile load_profile(const std::string& file_or_name) {
  std::error_code absent;
  const bool is_bare_name = file_or_name.find_first_of("./") == std::string::npos;
  // A folder may well share the name of an engine's profile.
  if (!is_bare_name || std::filesystem::is_regular_file(file_or_name, absent))
    return parse_profile(read_file(file_or_name, limits::profile_bytes), file_or_name);
  std::vector<std::string> names;
  for (Profile& built_in : built_in_profiles()) {
    if (built_in.name == lower_case(file_or_name)) return std::move(built_in);
    names.push_back(built_in.name);
  }
  throw InputError(fmt::format("{}: no such file or built-in profile{}", printable(file_or_name),
                               suggest(file_or_name, names)));
}

std::vector<std::string> regimes_out_of_range(const Law& law, const EngineInfo& engine,
                                              EngineInstance& control, const Judging& judging) {
  if (ranges_of(judging.profile) == SceneRanges{}) return {};
  control.info = engine;
  control.info.precision = control.engine->info().precision;
  std::vector<std::string> missing = unreached(law.regimes, law, control, judging);
  for (const std::string& regime : unreached(missing, law, control, without_ranges(judging)))
    std::erase(missing, regime);
  return missing;
}

}  // namespace slipcheck
