#include "properties/findings/cure.hpp"

namespace slipcheck::findings {

std::vector<std::string> words_of(const Cure& cure) {
  std::vector<std::string> words;
  for (const auto& [key, value] : cure) words.emplace_back(key).append("=").append(value);
  return words;
}

std::vector<Cure> single_options(const EngineInfo& engine) {
  std::vector<Cure> singles;
  for (const auto& [key, values] : engine.options) {
    for (const std::string& value : values) singles.push_back({{key, value}});
  }
  return singles;
}

std::optional<Cure> find_joint_cure(const EngineInfo& engine, bool tries_pairs,
                                    const std::function<bool(const Cure&)>& cures) {
  const std::vector<Cure> singles = single_options(engine);
  Cure together;
  for (const Cure& single : singles) together.insert(*single.begin());
  if (together.size() < 2) return std::nullopt;
  if (cures(together)) {
    for (const auto& option : Cure(together)) {
      Cure fewer = together;
      fewer.erase(option.first);
      if (fewer.size() > 1 && cures(fewer)) together = fewer;
    }
    return together;
  }
  for (std::size_t i = 0; tries_pairs && i < singles.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      Cure pair{*singles[i].begin(), *singles[j].begin()};
      if (pair.size() == 2 && cures(pair)) return pair;
    }
  }
  return std::nullopt;
}

Judgement rerun_with(const Cure& cure, const FailingTrial& failing, EngineInstance& instance) {
  const WithOptions changed(instance, cure);
  return failing.rerun(instance);
}

bool has_halved(const Judgement& before, const Judgement& after) {
  return after.judged() && after.ratio <= before.ratio / 2;
}

}  // namespace slipcheck::findings
