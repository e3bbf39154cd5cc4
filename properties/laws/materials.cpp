// Materials: two bodies with values of their own touch with
//
//   μ = F(μ₁, μ₂),    e = E(e₁, e₂),
//
// where F and E are the engine's declared rules, and a body without its own value has the world's. Every rule
// is symmetric, so it does not matter which body is first.
//
// The scene is compared with a plain twin, in which no body has a value and the world has μ and e. At every
// step x = x', v = v' and ω = ω'. Whatever else is wrong with an engine's friction or bounce is wrong in
// both, so only the combining is judged.
//
// A sound engine's μ and e differ between the two at most by their rounding. That changes a speed by a few ε
// V, which the term round(V, N) of measure/twins.hpp covers, and lets positions round differently from then
// on, which is its η. So the allowance, and where the comparison ends, are those of every twin.

#include <fmt/format.h>

#include <algorithm>

#include "properties/generate/scenarios.hpp"
#include "properties/measure/contact_history.hpp"
#include "properties/measure/twins.hpp"
#include "scene/materials.hpp"

namespace slipcheck::laws::materials {
namespace {

constexpr TwinQuantities quantities{{"difference in velocity from the combined values", "m/s"},
                                    {"difference in angular velocity from the combined values", "rad/s"},
                                    {"difference in position from the combined values", "m"}};

// The runs of a trial. The plain twin's controls follow.
enum Run { own_values, plain_twin, first_control };

// One coefficient of a trial: the world's value, and those of the first and second body.
struct Values {
  CombineRule rule;
  double of_world;
  std::array<std::optional<double>, 2> own;

  double of(int body) const { return own.at(body).value_or(of_world); }
};

Values values_in(const Scene& scene, const Coefficient& coefficient) {
  return {scene.world.*coefficient.rule,
          scene.world.*coefficient.of_world,
          {scene.bodies[0].*coefficient.of_body, scene.bodies[1].*coefficient.of_body}};
}

void put(Scene& scene, const Coefficient& coefficient, const Values& values) {
  scene.world.*coefficient.rule = values.rule;
  scene.world.*coefficient.of_world = values.of_world;
  for (int body = 0; body < 2; ++body) scene.bodies[body].*coefficient.of_body = values.own.at(body);
}

// The nearest (k / 32)². Every rule, and the root of a product, is exact for two such numbers in single
// precision. The engine then has the same bits in both runs, and no rounding that it could amplify.
double exactly_combinable(double value) { return std::pow(std::round(32 * std::sqrt(value)) / 32, 2); }

// Zero and one are frequent, since an engine may take either for a value that was not set.
Values draw_values(Draw& draw, std::optional<CombineRule> declared, double most,
                   const std::optional<ValueRange>& range) {
  const auto draw_value = [&](double simplest) {
    if (range) return exactly_combinable(draw.uniform(range->most, range->least));
    const double lower = exactly_combinable(draw.uniform(simplest, 0));
    const double higher = exactly_combinable(draw.uniform(simplest, most));
    return draw.one_of({lower, lower, lower, lower, lower, higher, higher, higher, higher, higher, 0.0, 1.0});
  };
  const CombineRule any = combine_rules.at(draw.index(std::ssize(combine_rules)));
  Values values{declared.value_or(any), draw_value(0.5), {draw_value(0.8), draw_value(0.2)}};
  const int body = draw.index(2);
  if (draw.chance(0.25)) values.own.at(body).reset();
  return values;
}

// A pair's friction goes up to 2, as in the other laws. A product gets there from values of 1.4, and the
// other rules need values of 2. That is no square, so all of a trial's values are then doubled squares, which
// combine as exactly.
Values draw_friction_values(Draw& draw, std::optional<CombineRule> declared) {
  Values values = draw_values(draw, declared, 1.4, draw.ranges().friction);
  if (!draw.chance(0.25) || values.rule == CombineRule::product) return values;
  const auto doubled = [](double value) { return 2 * std::min(value, 1.0); };
  values.of_world = doubled(values.of_world);
  for (std::optional<double>& own : values.own) {
    if (own) own = doubled(*own);
  }
  return values;
}

// A body slides, or a ball strikes its support at a slant. A slide and the flatter strikes slip throughout at
// up to `friction`. No step starts at zero gap, since that tie would end the comparison and says nothing of
// materials.
void arrange(Draw& draw, TwoBodyScene& draft, bool strikes, double friction) {
  World& world = draft.world();
  world.friction = friction;
  if (!strikes) {
    world.steps = 12;
    slide(draw, draft, draw.uniform(15, 25));
    set_gap(draft, -draft.pressing() * world.dt * world.dt / 100);
    return;
  }
  world.gravity = {};
  make_isotropic(draft.body());
  // An impact at e = 1 takes 2 μ slip_gain times its approach from the slip. Only a floor is wide enough to
  // be sure of a meeting at such a slant.
  const double slipping = draw.uniform(2.2, 3) * friction * slip_gain(draft.body());
  const double steep = draw.uniform(1, 0);
  const bool is_floor = draft.support().shape != Shape::sphere && !is_dynamic(draft.support());
  const double slant = draw.chance(0.5) || !is_floor ? steep : slipping;
  // The top of draw_speed's range: a much slower impact would be lost in the rounding of the gap.
  const double speed = draw.scale(0.1, 1, 0.5) * fastest_speed(draw, draft.size(), world.dt);
  aim(draw, draft, speed * direction(slant * draw_heading(draw) - unit_z), 4);
  draft.start().position -= draw.uniform(0.5, 0.1) * world.dt * draft.start().velocity;
}

std::optional<Trial> generate(Draw& draw, const EngineInfo& engine) {
  if (!engine.has_feature("materials")) return std::nullopt;
  const bool wants_strike = draw.chance(0.6);
  std::optional<TwoBodyScene> sliding = draw_two_body_scene(
      draw, engine, {Shape::box, Shape::sphere, Shape::cylinder, Shape::hull, Shape::compound},
      Supports::floors);
  std::optional<TwoBodyScene> striking = draw_two_body_scene(draw, engine, {Shape::sphere}, Supports::any);
  if (!sliding && !striking) return std::nullopt;
  const bool strikes = striking && (wants_strike || !sliding);
  TwoBodyScene& draft = strikes ? *striking : *sliding;

  const Values friction = draw_friction_values(draw, engine.friction_combine);
  const Values restitution = draw_values(draw, engine.restitution_combine, 1, draw.ranges().restitution);
  // The most that any rule could make of them, and enough for a body to have a speed.
  const double roughest =
      std::max({friction.of(0), friction.of(1), friction.of(0) * friction.of(1), friction.of_world, 0.1});
  arrange(draw, draft, strikes, roughest);
  if (!strikes) vary_floor_motion(draw, engine, draft);

  Trial trial = finish(draw, engine, std::move(draft));
  enum Tested { friction_alone, restitution_alone, both };
  const Tested wish =
      draw.one_of({restitution_alone, restitution_alone, restitution_alone, friction_alone, both});
  const Tested tested = strikes && restitution_near(draw, engine, 1) > restitution_near(draw, engine, 0)
                            ? wish
                            : friction_alone;
  trial.scene.world.friction = friction.of_world;
  trial.scene.world.restitution = 0;
  if (tested != restitution_alone) put(trial.scene, friction_coefficient, friction);
  if (tested != friction_alone) put(trial.scene, restitution_coefficient, restitution);
  for (PairOverride& pair : trial.scene.pairs) pair.restitution.reset();  // an override of friction alone
  return trial;
}

bool meets_conditions(const Scene& scene) { return scene.bodies.size() == 2 && has_materials(scene); }

Scene without_materials(Scene scene) {
  World& world = scene.world;
  world.friction = pair_friction(world, scene.bodies[0], scene.bodies[1]);
  world.restitution = pair_restitution(world, scene.bodies[0], scene.bodies[1]);
  for (Body& body : scene.bodies) body.friction = body.restitution = std::nullopt;
  return scene;
}

std::vector<Scene> scenes(const Trial& trial, const Judging& judging) {
  const Scene& scene = trial.scene;
  if (!meets_conditions(scene)) return {scene};
  const Scene plain = without_materials(scene);
  std::vector all{scene, plain};
  std::ranges::move(controls_of(plain, {.scene = scene}, judging), std::back_inserter(all));
  return all;
}

// The speeds that the contact's impulses add up to, along the normal and across it (m/s).
struct Kick {
  double normal = 0;
  double friction = 0;
};

Kick kick_of(const ContactHistory& history, int steps) {
  double normal = 0;
  Vec3 friction;
  for (int step = 0; step < std::min(steps, history.steps()); ++step) {
    normal += history.impulses[step].normal;
    friction += history.impulses[step].friction;
  }
  // The lighter of two free bodies shows it best.
  const double mass = is_dynamic(history.support()) ? std::min(history.body().mass, history.support().mass)
                                                    : history.body().mass;
  return {normal / mass, norm(friction) / mass};
}

// A coefficient counts as tested if the bodies' values differ, and a tenth of its effect would have shown.
std::vector<std::string> regimes_of(const Scene& scene, const ContactHistory& plain,
                                    const TwinComparison& compared) {
  const Kick kick = kick_of(plain, compared.steps);
  const double rebound = kick.normal * plain.restitution / (1 + plain.restitution);
  std::vector<std::string> regimes;
  for (const auto& [coefficient, effect] :
       {std::pair(friction_coefficient, kick.friction), std::pair(restitution_coefficient, rebound)}) {
    const Values values = values_in(scene, coefficient);
    const bool overridden = !scene.pairs.empty() && scene.pairs[0].*coefficient.of_pair;
    if (overridden || values.of(0) == values.of(1) || 10 * compared.speed_allowance >= effect) continue;
    regimes.emplace_back(coefficient.name);
    regimes.emplace_back(values.of(0) > values.of(1) ? "first body's value greater"
                                                     : "second body's value greater");
    if (!values.own[0] || !values.own[1]) regimes.emplace_back("one body without its own");
  }
  std::ranges::sort(regimes);
  regimes.erase(std::unique(regimes.begin(), regimes.end()), regimes.end());
  return regimes;
}

Measure measure(const Trial& trial, std::span<const Trajectory> runs, const Judging& judging) {
  const Scene& scene = trial.scene;
  if (!meets_conditions(scene))
    return undecided("the scene is not two bodies, one or both with values of their own");
  const Scene plain = without_materials(scene);
  const std::optional<ContactHistory> history = read_contact_history(plain, runs[plain_twin], judging);
  if (!history) return undecided(not_one_body_and_support);
  const TwinComparison compared = compare_twins(
      plain, {.scene = scene},
      {runs[plain_twin], runs[own_values], runs.subspan(first_control, twin_controls)}, judging, quantities);
  Measure result = compared.measure;
  const Values friction = values_in(scene, friction_coefficient);
  result.driver = std::abs(friction.of(0) - friction.of(1));
  result.regimes = regimes_of(scene, *history, compared);
  if (!wants_contact(result, judging)) return result;
  result.contact = fmt::format("the pair should have friction {:.4g} and restitution {:.4g}",
                               history->friction, history->restitution);
  return result;
}

}  // namespace

Law law() {
  return {
      .name = "materials",
      .statement =
          "a pair's friction and restitution follow the engine's declared rule, whichever body is first",
      .conditions =
          "The engine declares `materials`. One body slides on or strikes one support, and one or both have "
          "values of their own. The twin has none, and its world has the combined values. " +
          std::string(twin_conditions),
      .allowance = twin_allowance,
      .driver = "difference between the bodies' friction",
      .regimes = {"friction", "first body's value greater", "second body's value greater",
                  "one body without its own"},
      .generate = generate,
      .measure = measure,
      .scenes = scenes,
      .symptom = "Bodies with their own materials slide or bounce wrongly"};
}

}  // namespace slipcheck::laws::materials
