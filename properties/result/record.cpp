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

std::vector<const Finding*> findings_of(const Record& record, const std::string& engine) {
  std::vector<const Finding*> own;
  for (const Finding& finding : record.findings) {
    if (finding.engine == engine) own.push_back(&finding);
  }
  return own;
}

const Result* example_result(const Record& record, const Finding& finding) {
  const auto found = std::ranges::find_if(record.results, [&](const Result& result) {
    return result.engine == finding.engine && result.name == finding.example_of;
  });
  return found == record.results.end() ? nullptr : &*found;
}

std::string replay_command(const Result& result, const std::string& file,
                           const std::filesystem::path& folder) {
  std::string path = (folder / file).lexically_normal().string();
  if (path.starts_with('-')) path.insert(0, "./");
  return "slipcheck check " + shell_word(path) + " --engine " +
         shell_word(result.spec.empty() ? result.engine : result.spec);
}

std::string shell_word(const std::string& word) {
  constexpr const char* plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/@%";
  if (!word.empty() && word.find_first_not_of(plain) == std::string::npos) return word;
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  return quoted + "'";
}

}  // namespace slipcheck
