#include "scene/profile.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numbers>
#include <set>

#include "scene/shapes/shapes.hpp"

namespace slipcheck {
namespace {

constexpr ValueRange gravity_limits{1e-4, 1e4};

std::optional<std::string> why_bad(const ValueRange& range, const ValueRange& limits, const char* unit) {
  for (const double end : {range.least, range.most}) {
    if (!(end >= limits.least && end <= limits.most))
      return fmt::format("expected a number from {:g} to {:g}{}, found {}", limits.least, limits.most, unit,
                         end);
  }
  if (range.least <= range.most) return std::nullopt;
  return fmt::format("expected [least, most], but {} is above {}", range.least, range.most);
}

// A step of "1/60" reads as it was typed.
std::string exact_text(double value) {
  constexpr std::size_t longest_decimal = 10;
  const std::string decimal = fmt::format("{}", value);
  const double per_unit = std::round(1 / value);
  return decimal.size() > longest_decimal && 1 / per_unit == value ? fmt::format("1/{}", per_unit) : decimal;
}

}  // namespace

std::optional<ProfileFault> find_fault(const Profile& profile) {
  const SceneRanges& ranges = profile.ranges;
  for (const Shape shape : ranges.shapes) {
    if (!model_of(shape).solid)
      return ProfileFault{"range", "shapes",
                          fmt::format("these are of moving bodies, which a {} cannot be", name_of(shape))};
  }
  for (const RangeKey& key : range_keys) {
    const std::optional<ValueRange>& range = ranges.*key.member;
    if (const auto why = range ? why_bad(*range, key.limits, key.unit) : std::nullopt)
      return ProfileFault{"range", key.name, *why};
  }
  const double gravity = ranges.gravity.value_or(0);
  if (const auto why =
          gravity == 0 ? std::nullopt : why_bad({gravity, gravity}, gravity_limits, " m/s², or 0"))
    return ProfileFault{"range", "gravity",
                        *why + (gravity < 0 ? "; give its strength, without a sign" : "")};
  for (const ToleranceKey& key : tolerance_keys) {
    const double value = profile.tolerances.*key.member;
    if (value >= 0 && value < key.below) continue;
    return ProfileFault{
        "tolerance", key.name,
        fmt::format("found {}, but expected at least 0 and less than {:g}{}", value, key.below, key.unit)};
  }
  return std::nullopt;
}

const SceneRanges& ranges_of(const std::optional<Profile>& profile) {
  static const SceneRanges built_in;
  return profile ? profile->ranges : built_in;
}

double tolerated(const std::optional<Profile>& profile, std::string_view unit, double effect) {
  if (!profile) return 0;
  const ErrorTolerances& tolerances = profile->tolerances;
  const double absolute = unit == "m"     ? tolerances.length
                          : unit == "m/s" ? tolerances.speed
                          : unit == "deg" ? tolerances.angle
                          : unit == "rad" ? tolerances.angle * std::numbers::pi / 180
                                          : 0;
  return std::max(absolute, std::isfinite(effect) ? tolerances.relative * effect : 0);
}

std::string values_text(const std::optional<Profile>& profile) {
  if (!profile) return "";
  std::vector<std::string> ranges, tolerances;
  for (const auto& [key, shapes] :
       {std::pair("shapes", &profile->ranges.shapes), {"supports", &profile->ranges.supports}}) {
    std::set<std::string> names;
    for (const Shape shape : *shapes) names.emplace(name_of(shape));
    if (!names.empty()) ranges.push_back(fmt::format("{} {}", key, fmt::join(names, " ")));
  }
  for (const RangeKey& key : range_keys) {
    const std::optional<ValueRange>& range = profile->ranges.*key.member;
    if (!range) continue;
    ranges.push_back(
        range->least == range->most
            ? fmt::format("{} {}", key.name, exact_text(range->most))
            : fmt::format("{} {} to {}", key.name, exact_text(range->least), exact_text(range->most)));
  }
  if (profile->ranges.gravity) ranges.push_back(fmt::format("gravity to {}", *profile->ranges.gravity));
  for (const ToleranceKey& key : tolerance_keys) {
    const double value = profile->tolerances.*key.member;
    if (value > 0) tolerances.push_back(fmt::format("{} {}", key.name, value));
  }
  std::string text = fmt::format("{}", fmt::join(ranges, ", "));
  if (!tolerances.empty())
    text += fmt::format("{}tolerance: {}", text.empty() ? "" : "; ", fmt::join(tolerances, ", "));
  return text;
}

}  // namespace slipcheck
