#include "properties/result/record.hpp"

#include <algorithm>
#include <array>

namespace slipcheck {

const char* name_of(Verdict verdict) {
  constexpr std::array names{"pass", "fail", "known", "fixed", "unsupported", "undecided", "error"};
  return names.at(static_cast<std::size_t>(verdict));
}

const char* name_of(Kind kind) { return kind == Kind::law ? "law" : "case"; }

bool was_interrupted(const Record& record) { return std::ranges::any_of(record.runs, &RunInfo::interrupted); }

bool is_whole_gate(const Record& record) {
  return !record.runs.empty() && std::ranges::all_of(record.runs, &RunInfo::whole_gate);
}

bool shows_scenes(const Result& result) {
  return result.verdict == Verdict::fail || result.verdict == Verdict::error ||
         (result.verdict == Verdict::known && !result.baseline);
}

const char* verdict_text(const Result& result) {
  return result.out_of_range ? "out of range" : name_of(result.verdict);
}

std::vector<const Finding*> findings_of(const Record& record, const std::string& engine) {
  std::vector<const Finding*> own;
  for (const Finding& finding : record.findings) {
    if (finding.engine == engine) own.push_back(&finding);
  }
  return own;
}

void complete_findings(Record& record) {
  if (record.runs.size() == 1 && record.runs[0].shard.count > 1) return;
  std::vector<Finding> all;
  for (const EngineRecord& engine : record.engines) {
    std::vector<Finding> own;
    Finding rest{.engine = engine.spec, .examined = false, .title = "Failures that were not examined"};
    for (const Result& result : record.results) {
      if (result.engine == engine.spec) rest.results[result.name] += result.tally.failed;
    }
    for (const Finding* finding : findings_of(record, engine.spec)) {
      if (!finding->examined) continue;
      own.push_back(*finding);
      for (const auto& [name, trials] : finding->results) rest.results[name] -= trials;
    }
    std::erase_if(rest.results, [](const auto& entry) { return entry.second <= 0; });
    if (!own.empty() && !rest.results.empty()) own.push_back(rest);
    rank_findings(own);
    all.insert(all.end(), own.begin(), own.end());
  }
  record.findings = std::move(all);
}

const Result* example_result(const Record& record, const Finding& finding) {
  const auto found = std::ranges::find_if(record.results, [&](const Result& result) {
    return result.engine == finding.engine && result.name == finding.example_of &&
           (result.kind == Kind::case_file) == finding.example_is_case;
  });
  return found == record.results.end() ? nullptr : &*found;
}

std::string replay_command(const Result& result, const std::string& file,
                           const std::filesystem::path& folder) {
  std::string path = (folder / file).lexically_normal().string();
  if (path.starts_with('-')) path.insert(0, "./");
  return "slipcheck check " + shell_word(path) + " --engine " +
         shell_word(result.spec.empty() ? result.engine : result.spec) +
         (result.replay_flags.empty() ? "" : " " + result.replay_flags);
}

std::string shell_word(const std::string& word) {
  constexpr const char* plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/@%";
  if (!word.empty() && word.find_first_not_of(plain) == std::string::npos) return word;
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  return quoted + "'";
}

}  // namespace slipcheck
