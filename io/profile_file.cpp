#include "io/profile_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "io/text/text.hpp"
#include "io/toml_table.hpp"
#include "scene/profile.hpp"
#include "scene/shapes/shapes.hpp"

namespace slipcheck {
namespace {

constexpr int profile_format = 1;

ValueRange read_range(const TomlTable& table, const char* key) {
  if (!table.is_list(key)) return {table.number(key), table.number(key)};
  const std::vector<double> ends = table.numbers(key, 2);
  return {ends[0], ends[1]};
}

std::vector<Shape> read_shapes(const TomlTable& table, std::string_view key) {
  std::vector<std::string> known;
  for (const Shape shape : all_shapes()) {
    if (key == "supports" || model_of(shape).solid) known.emplace_back(name_of(shape));
  }
  std::vector<Shape> shapes;
  for (const std::string& typed : table.is_list(key) ? table.texts(key) : std::vector{table.text(key)}) {
    const auto is_typed = [word = lower_case(trim(typed))](Shape shape) { return name_of(shape) == word; };
    const auto found = std::ranges::find_if(all_shapes(), is_typed);
    if (found == all_shapes().end())
      table.refuse(key, fmt::format("unknown shape '{}'{}", printable(typed), suggest(typed, known)));
    shapes.push_back(*found);
  }
  if (shapes.empty()) table.refuse(key, "expected at least one shape; leave the key out for all");
  return shapes;
}

SceneRanges read_ranges(const TomlTable& table) {
  std::vector<std::string> known{"shapes", "supports", "gravity"};
  for (const RangeKey& key : range_keys) known.emplace_back(key.name);
  table.allow_only(known);
  SceneRanges ranges;
  if (table.has("shapes")) ranges.shapes = read_shapes(table, "shapes");
  if (table.has("supports")) ranges.supports = read_shapes(table, "supports");
  for (const RangeKey& key : range_keys) {
    if (table.has(key.name)) ranges.*key.member = read_range(table, key.name);
  }
  if (!table.has("gravity")) return ranges;
  if (table.list_size("gravity") == 3)
    table.refuse("gravity", "expected its greatest strength, not a vector");
  const ValueRange gravity = read_range(table, "gravity");
  if (table.is_list("gravity") && gravity.least != 0 && gravity.least != gravity.most)
    table.refuse("gravity", "only its most can be given, since some laws need a scene without gravity");
  ranges.gravity = gravity.most;
  return ranges;
}

ErrorTolerances read_tolerances(const TomlTable& table) {
  std::vector<std::string> known(tolerance_keys.size());
  std::ranges::transform(tolerance_keys, known.begin(), &ToleranceKey::name);
  table.allow_only(known);
  ErrorTolerances tolerances;
  for (const ToleranceKey& key : tolerance_keys) tolerances.*key.member = table.number(key.name, 0);
  return tolerances;
}

std::string shapes_line(std::string_view key, const std::vector<Shape>& shapes) {
  std::vector<std::string> names(shapes.size());
  std::ranges::transform(shapes, names.begin(), [](Shape shape) { return toml_string(name_of(shape)); });
  return names.empty() ? "" : fmt::format("{} = [{}]\n", key, fmt::join(names, ", "));
}

}  // namespace

Profile parse_profile(std::string_view bytes, const std::string& file_name) {
  const TomlTable file = TomlTable::parse(bytes, file_name);
  file.require_format(profile_format);
  file.allow_only({"format", "about", "engine", "range", "tolerance"});
  Profile profile{.name = file_name,
                  .about = file.text("about", ""),
                  .engine = std::string(trim(file.text("engine", "")))};
  if (file.has("range")) profile.ranges = read_ranges(file.table("range"));
  if (file.has("tolerance")) profile.tolerances = read_tolerances(file.table("tolerance"));
  if (const auto fault = find_fault(profile)) file.table(fault->table).refuse(fault->key, fault->cause);
  return profile;
}

std::string format_profile(const Profile& profile) {
  std::string text = fmt::format("format = {}\n", profile_format);
  if (!profile.about.empty()) text += fmt::format("about = {}\n", toml_string(profile.about));
  if (!profile.engine.empty()) text += fmt::format("engine = {}\n", toml_string(profile.engine));
  const SceneRanges& ranges = profile.ranges;
  text += "\n[range]\n";
  text += shapes_line("shapes", ranges.shapes) + shapes_line("supports", ranges.supports);
  for (const RangeKey& key : range_keys) {
    if (const std::optional<ValueRange>& range = ranges.*key.member)
      text += fmt::format("{} = [{}, {}]\n", key.name, toml_number(range->least), toml_number(range->most));
  }
  if (ranges.gravity) text += fmt::format("gravity = {}\n", toml_number(*ranges.gravity));
  text += "\n[tolerance]\n";
  for (const ToleranceKey& key : tolerance_keys) {
    const double value = profile.tolerances.*key.member;
    if (value > 0) text += fmt::format("{} = {}\n", key.name, toml_number(value));
  }
  return text;
}

}  // namespace slipcheck
