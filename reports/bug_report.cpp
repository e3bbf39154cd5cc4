#include "reports/bug_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "io/case_file.hpp"
#include "properties/result/finding_words.hpp"
#include "reports/escape.hpp"
#include "reports/findings.hpp"
#include "reports/sizes.hpp"
#include "scene/materials.hpp"

namespace slipcheck::reports {
namespace {

std::string bullet(const char* label, const std::string& text) {
  return text.empty() ? "" : fmt::format("- **{}:** {}\n", label, inline_text(text));
}

std::string example_bullets(const Result& result, const Example& example, const Playback& playback) {
  return bullet("Expected", result.statement) + bullet("Twin scene", playback.twin.difference) +
         bullet("Measured", measure_text(example.measure)) + bullet("Contact", example.measure.contact);
}

// What the keys of these shapes mean, which a reader could not guess.
std::string shape_notes(const Scene& scene) {
  const auto has = [&](Shape shape) {
    return std::ranges::any_of(scene.bodies, [&](const Body& body) {
      return body.shape == shape || std::ranges::count(body.parts, shape, &Part::shape) > 0;
    });
  };
  constexpr std::array<std::pair<Shape, const char*>, 5> notes{
      {{Shape::cylinder, "A cylinder lies along its z axis. "},
       {Shape::hull, "A hull is the convex hull of its points, whose origin need not be its centroid. "},
       {Shape::compound, "A compound's parts are placed from its centre of mass. "},
       {Shape::mesh, "A mesh's triangles count its points from 0, anticlockwise as seen from outside. "},
       {Shape::heightfield,
        "A heightfield has z up, rows along y and columns along x, is centred on its position, and has each "
        "cell cut from its least x and y to its greatest. "}}};
  std::string text;
  for (const auto& [shape, note] : notes) text += has(shape) ? note : "";
  if (scene.world.rolling_friction > 0)
    text += "Rolling friction is the greatest torque divided by the normal force. ";
  return text;
}

std::string how_to_replay(const Record& record, const Result& result, const Example& example) {
  const std::string file =
      example.file.empty() ? result.name + ".toml" : std::filesystem::path(example.file).filename().string();
  const std::string found_with = record.runs.empty() ? "" : " " + record.runs[0].version;
  return joined({fmt::format("The scene is in SI units; {}. {}Save it as {}:\n",
                             has_materials(example.saved.scene)
                                 ? "a body without its own friction or restitution has the world's"
                                 : "friction and restitution are the combined values for each pair",
                             shape_notes(example.saved.scene), inline_text(file)),
                 code_block(shown_case(example.saved, example.file), "toml"),
                 fmt::format("To replay it with slipcheck{}:\n", inline_text(found_with)),
                 code_block(replay_command(result, file), "sh")},
                "\n");
}

// The count is the group's own: the law's other failures may have other causes.
std::string frequency_text(const Result& result, const Failure& failure) {
  const std::string all = counted(result.tally.judged, "trial");
  if (failure.group == regression_group)
    return fmt::format("{} of {} got worse", counted(failure.trials, ""), all);
  const std::int64_t others = result.tally.failed - failure.trials;
  return fmt::format("{} of {} failed this check{}", counted(failure.trials, ""), all,
                     others > 0 ? fmt::format(", and {} in other ways", counted(others, "")) : "");
}

}  // namespace

std::string shown_case(const Case& saved, const std::string& file) {
  constexpr std::size_t longest = 50'000;  // a GitHub issue takes 65,536 characters
  std::string text = format_case(saved);
  if (text.size() <= longest) return text;
  return fmt::format("# This scene takes {} kB, which is too much to show.{}\n", text.size() / 1000,
                     file.empty() ? "" : " It is saved as " + one_line(file));
}

std::string bug_report(const Record& record, const Result& result, const Failure& failure) {
  const Example& example = failure.simplest;
  std::string bullets = example_bullets(result, example, failure.playback) +
                        bullet("Cause in this scene", example.measure.cause);
  if (result.kind == Kind::law) {
    bullets += bullet("How often", frequency_text(result, failure));
    if (failure.group != regression_group)
      bullets += bullet("The worst of them", "off by " + error_text(failure.worst.measure));
  }
  return joined({fmt::format("### Violation of {} on {}\n", inline_text(result.name),
                             inline_text(engine_label(record, result.engine))),
                 bullets, how_to_replay(record, result, example)},
                "\n");
}

std::string bug_report(const Record& record, const Result& result, const Finding& finding) {
  return joined({fmt::format("### {} ({})\n", inline_text(finding.title),
                             inline_text(engine_label(record, finding.engine))),
                 bullet("How often", joined({extent_text(record, finding), conditions_text(finding)}, "; ")) +
                     bullet("Size of the error", size_text(finding)) + bullet("Cause", cause_text(finding)) +
                     bullet("Cure", cure_text(finding)),
                 fmt::format("One example, of {}:\n", inline_text(result.name)),
                 example_bullets(result, finding.example, finding.playback),
                 how_to_replay(record, result, finding.example)},
                "\n");
}

}  // namespace slipcheck::reports
