#include "properties/result/finding_words.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace slipcheck {
namespace {

std::string span_text(const Distribution& sizes, std::string (*text_of)(double)) {
  const std::string typical = text_of(sizes.quantile(0.5));
  const std::string worst = text_of(sizes.worst);
  return typical == worst ? worst : fmt::format("typically {}, up to {}", typical, worst);
}

// Hoeffding's bound on the chance that n scenes have a trait in the share q or more, if each has it with a
// mean chance of p: exp(-n KL(q, p)).
double chance_of(double q, double p, double n) {
  if (q <= p) return 1;
  p = std::max(p, 1e-3);
  const double divergence = q * std::log(q / p) + (q < 1 ? (1 - q) * std::log((1 - q) / (1 - p)) : 0);
  return std::exp(-n * divergence);
}

}  // namespace

std::string two_digits(double value) {
  if (value == 0 || value < 1e-4 || value >= 1e6) return fmt::format("{:.2g}", value);
  const double unit = std::pow(10.0, std::floor(std::log10(value)) - 1);
  return fmt::format("{:g}", std::round(value / unit) * unit);
}

std::string percent_text(double share) { return two_digits(100 * share) + " %"; }
std::string length_text(double metres) {
  return metres < 1 ? two_digits(1000 * metres) + " mm" : two_digits(metres) + " m";
}
std::string speed_text(double speed) { return two_digits(speed) + " m/s"; }

std::vector<std::string> size_spans(const Finding& finding) {
  const ErrorSizes& sizes = finding.sizes;
  std::vector<std::string> spans;
  if (sizes.share.count() > 0) spans.push_back(span_text(sizes.share, percent_text));
  const bool is_length = sizes.length.count() > sizes.speed.count();
  const Distribution& absolute = is_length ? sizes.length : sizes.speed;
  if (absolute.count() > 0 && 4 * absolute.count() >= trials_in(finding))
    spans.push_back(span_text(absolute, is_length ? length_text : speed_text));
  return spans;
}

std::string size_text(const Finding& finding) {
  return fmt::format("{}", fmt::join(size_spans(finding), "; "));
}

std::string short_size_text(const Finding& finding) {
  const std::vector<std::string> spans = size_spans(finding);
  return spans.empty() ? "" : spans.front();
}

std::string cause_text(const Finding& finding) {
  if (!finding.examined) return "unexplained: no experiment was made on these trials";
  if (!finding.mechanism.empty()) {
    const std::string but =
        finding.adopted > 0 ? fmt::format(", except in {} that the cure removes", finding.adopted) : "";
    return fmt::format("{}: {}. Our solver with that fault gives the same errors{}", finding.mechanism,
                       finding.probed, but);
  }
  if (!finding.cured_by.empty()) return "";
  if (finding.rarer == 0) return "unexplained: no known mechanism reproduces it, and no cure was found";
  return fmt::format("unexplained, but for {} with a cause or cure too rare to list", finding.rarer);
}

std::string cure_text(const Finding& finding) {
  if (finding.cured_by.empty()) return "";
  const std::string options = fmt::format("{}", fmt::join(finding.cured_by, ","));
  if (finding.cured == finding.rerun && finding.rerun == trials_in(finding))
    return options + (finding.rerun == 1 ? ": with that it passes" : ": with that they all pass");
  return fmt::format("{}: {} of {} reruns pass{}", options, finding.cured, finding.rerun,
                     finding.cured < finding.rerun ? "; other faults remain in the rest" : "");
}

std::vector<std::string> conditions_of(const Finding& finding) {
  // Some sixty traits are tried on each finding, so each must be far beyond chance. One that most scenes of
  // these laws have anyway tells nothing.
  constexpr double most_scenes = 0.85;
  constexpr double least_gain = 0.15;
  constexpr double beyond_chance = 1e-4;
  constexpr std::size_t most_conditions = 3;
  const auto trials = static_cast<double>(trials_in(finding));
  std::multimap<double, std::string> rarest_first;
  for (const auto& [trait, count] : finding.traits) {
    const double share = static_cast<double>(count.trials) / trials;
    const double usual = static_cast<double>(count.thousandths_by_chance) / 1000 / trials;
    if (share >= most_scenes && share - usual >= least_gain &&
        chance_of(share, usual, trials) < beyond_chance)
      rarest_first.emplace(usual, trait);
  }
  std::vector<std::string> conditions;
  std::set<std::string> kinds;
  for (const auto& [usual, trait] : rarest_first) {
    if (conditions.size() < most_conditions && kinds.insert(finding.traits.at(trait).kind).second)
      conditions.push_back(trait);
  }
  return conditions;
}

}  // namespace slipcheck
