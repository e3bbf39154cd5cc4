#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "accuracy/studies/test_rig.hpp"

namespace slipcheck::studies {
namespace {

// The float solver's default model stands for the solver as a whole, so it is studied too, with soft
// contact switched on. Only the cone has tangent rows that can take a time constant of their own.
bool applies_to(const ConfiguredEngine& configured) {
  if (!configured.model || !configured.options) return false;
  const bool soft_cone =
      configured.model->contact == NormalModel::soft && configured.model->friction == FrictionModel::cone;
  return soft_cone || *configured.model == ContactModel{};
}

// In mm/s, after four times the longest time constant.
double creep_on_slope(const TestRig& rig, Engine& engine) {
  constexpr double slope = 10 * std::numbers::pi / 180;
  Scene scene = rig.on_floor(slab(), 800);
  scene.world.gravity = gravity * Vec3{std::sin(slope), 0, -std::cos(slope)};
  return millimetres * std::abs(simulate(engine, scene).states.back()[1].velocity.x);
}

}  // namespace

void hop_against_creep(const TestRig& rig, std::vector<Study>& studies) {
  if (!applies_to(rig.configured)) return;
  Study& study = studies.emplace_back(Study{
      .name = "hop-against-creep",
      .title = "Soft contact: hop against creep",
      .method = "The labels give the soft model's friction time constant, solref_friction_time. The hop is "
                "the rise of a slab launched at 3 m/s, and the creep its speed after 4 s on a 10° slope. "
                "Rigid contact has neither.",
      .x = {"creep (mm/s)"},
      .y = {"hop (mm)"},
  });

  StudySeries measured;
  ContactModel model = rig.configured.model.value();
  model.contact = NormalModel::soft;
  for (const double seconds : {0.02, 0.05, 0.1, 0.2, 0.5, 1.0}) {
    model.solref_friction_time = seconds;
    const std::unique_ptr<Engine> engine = make_float_engine(model, rig.configured.options.value());
    measured.x.push_back(creep_on_slope(rig, *engine));
    measured.y.push_back(rise_of_slab(rig, *engine, 3));
    measured.labels.push_back(fmt::format("{} s", seconds));
  }
  study.series = {measured};
  study.finding = fmt::format(
      "With soft contact, from {} to {}: the hop goes from {} to {} mm, the creep from {} to {} mm/s.",
      measured.labels.front(), measured.labels.back(), rough(measured.y.front()), rough(measured.y.back()),
      rough(measured.x.front()), rough(measured.x.back()));
}

}  // namespace slipcheck::studies
