#include <algorithm>
#include <limits>

#include "properties/generate/whole_scene.hpp"
#include "properties/measure/comparisons.hpp"
#include "properties/measure/contact_step.hpp"
#include "properties/measure/mechanics.hpp"
#include "reference/solve/admissible.hpp"
#include "scene/validate.hpp"

namespace slipcheck::laws::reference_agreement {
namespace {

using reference::rounded;
using reference::Twist;

constexpr Quantity contact_change{"change of velocity by contact", "m/s"};
constexpr Quantity normal_velocity{"normal velocity of a touching contact", "m/s"};

// Growing the bodies a little makes them touch beyond any doubt of rounding, yet within the slop.
void press_together(Scene& scene) {
  double size = std::numeric_limits<double>::infinity();
  for (const Body& body : scene.bodies) size = is_dynamic(body) ? std::min(size, inner_radius(body)) : size;
  const double growth = 3e-4 * size;
  for (Body& body : scene.bodies) {
    if (body.shape == Shape::box) body.half_extents += Vec3{growth, growth, growth};
    if (body.shape == Shape::sphere || body.shape == Shape::capsule) body.radius += growth;
  }
}

// Takes bodies away, the last placed first, until the first step can be judged whole.
bool make_unambiguous(Scene& scene) {
  const auto placed = [](const Body& body) { return is_dynamic(body) ? body.name.back() : '\0'; };
  while (std::ranges::any_of(scene.bodies, is_dynamic) && !find_fault(scene)) {
    const Frame start = first_frame(scene);
    if (ContactStep(scene, 0, start, start, 0).is_whole()) return true;
    scene.bodies.erase(std::ranges::max_element(scene.bodies, {}, placed));
  }
  return false;
}

std::optional<Trial> draw_trial(Draw& draw, const EngineInfo& engine, int most_bodies, int most_steps,
                                double mass_ratio) {
  constexpr int most_attempts = 4;
  std::optional<Scene> scene;
  for (int attempt = 0; attempt < most_attempts; ++attempt) {
    const bool apart = draw.chance(0.2);
    const bool pressed = draw.chance(0.6);
    const int steps = 1 + draw.index(most_steps);
    scene = apart ? draw_whole_scene(draw, engine, Surroundings::any, most_bodies)
                  : draw_contact_configuration(draw, engine, Surroundings::any, mass_ratio);
    if (!scene) break;
    scene->world.steps = apart ? 2 * steps : steps;
    scene->world.restitution = 0;
    if (pressed) press_together(*scene);
    if (Scene plain = *scene; make_unambiguous(plain)) return as_trial(std::move(plain));
  }
  return as_trial(std::move(scene));
}

// A body's change of velocity, scaled so that its square is twice the kinetic energy per unit mass.
reference::Measured measured(const Body& body, const BodyState& state, const Twist& change) {
  const Vec3 linear = rounded(change.linear);
  const Vec3 spin = rotate(inverse(state.orientation), rounded(change.angular));
  const auto turning = [&](int axis) { return spin[axis] * std::sqrt(body.inertia[axis] / body.mass); };
  return {linear.x, linear.y, linear.z, turning(0), turning(1), turning(2)};
}

// Judges one island in one step.
class IslandCheck {
 public:
  IslandCheck(const Scene& scene, const ContactStep& step, const SteppedIsland& stepped)
      : scene_(scene),
        step_(step),
        bodies_(stepped.island.bodies),
        contacts_(stepped.contacts),
        formulation_(formulate(stepped.island, scene.world, {})) {
    for (const int body : bodies_) changes_.push_back(step.change(body));
  }

  void judge(Comparisons& comparisons, int frame, const Frame& before, const Frame& after,
             const Judging& judging, const Magnitudes& sizes) const {
    const reference::Solution solution = certify(formulation_.problem, {}, reference::certificate_limit);
    if (solution.certificate > reference::certificate_limit) return;
    const Tolerances tolerances = tolerances_of(solution, before, after, judging, sizes);
    const std::vector<Twist> expected = velocity_changes(formulation_.problem, solution.impulses);
    reach_regimes(comparisons, tolerances, sizes, size_of(expected));
    std::vector<Twist> nearest = expected;
    if (distance(expected) > tolerances.allowance / 2) {
      const double enough = 0.1 * tolerances.allowance * std::sqrt(static_cast<double>(bodies_.size()));
      nearest = nearest_admissible(formulation_.problem, {changes_, row_slack(tolerances)}, metric(), enough);
      if (distance(expected) < distance(nearest)) nearest = expected;
      if (distance(expected) > tolerances.allowance) judge_approach(comparisons, frame, tolerances);
    }
    // The engine's change is shown beside the nearest right one, along the line on which they differ.
    const double error = distance(nearest);
    const double shown = size_of(nearest);
    const bool falls_short = size_of(changes_) < shown;
    comparisons.equal(contact_change, frame, falls_short ? shown - error : shown + error, shown,
                      tolerances.allowance);
  }

 private:
  // What a sound engine may do otherwise than the reference. All but the last are speeds.
  struct Tolerances {
    double allowance = 0;     // of the bodies' changes of velocity
    double slack = 0;         // of any contact's velocity, at any time within the step
    double force_change = 0;  // the most that one step of the applied forces does to a contact's velocity
    double point_gain = 0;    // the most that a point moves, per unit of its body's measured change
    double gap_rounding = 0;  // m: a gap below this may have either sign in the engine
  };

  reference::Metric metric() const {
    return [this](int body, const Twist& change) {
      return measured(scene_.bodies[bodies_[body]], step_.free(bodies_[body]), change);
    };
  }

  // The root mean square over the bodies.
  double size_of(const std::vector<Twist>& changes) const {
    double squares = 0;
    for (int body = 0; body < std::ssize(changes); ++body) {
      for (const double part : metric()(body, changes[body])) squares += part * part;
    }
    return std::sqrt(squares / static_cast<double>(changes.size()));
  }

  double distance(std::vector<Twist> other) const {
    for (std::size_t body = 0; body < other.size(); ++body) other[body] = other[body] + -1 * changes_[body];
    return size_of(other);
  }

  // The most speed that the impulses on any body would give it if they did not cancel.
  double gross_velocity_change(const reference::Solution& solution) const {
    std::vector<double> sums(bodies_.size());
    for (std::size_t i = 0; i < solution.impulses.size(); ++i) {
      for (const reference::Side& side : formulation_.problem.rows[i].sides) {
        if (side.body >= 0)
          sums[side.body] +=
              std::abs(static_cast<double>(solution.impulses[i])) * norm(rounded(side.response.linear));
      }
    }
    return std::max(*std::ranges::max_element(sums), size_of(changes_));
  }

  Tolerances tolerances_of(const reference::Solution& solution, const Frame& before, const Frame& after,
                           const Judging& judging, const Magnitudes& sizes) const {
    const double h = scene_.world.dt;
    Tolerances tolerances;
    double tumbling = 0, mass = 0, lightest = std::numeric_limits<double>::infinity();
    for (const int index : bodies_) {
      const Body& body = scene_.bodies[index];
      const double moment = std::min({body.inertia.x, body.inertia.y, body.inertia.z});
      tolerances.point_gain = std::max(tolerances.point_gain,
                                       std::sqrt(1 + body.mass * std::pow(outer_radius(body), 2) / moment));
      tumbling = std::max(
          tumbling, tumbling_slack(body, before[index], after[index], h) / std::sqrt(body.mass * moment));
      mass += body.mass;
      lightest = std::min(lightest, body.mass);
    }
    double turning = 0, turned_speed = 0, overlap = 0;
    for (const ContactMotion& contact : contacts_) {
      turning = std::max(turning, contact.turning);
      turned_speed = std::max(turned_speed, contact.turning * contact.speed);
      overlap = std::max(overlap, -contact.gap);
    }
    const double gross_change = tolerances.point_gain * gross_velocity_change(solution);
    const double gap_speed = contacts_.empty() ? 0 : sizes.reach / h;
    const double exact =
        rounding(judging, sizes.speed + gap_speed + gross_change * (1 + sizes.reach / sizes.size));
    tolerances.allowance =
        exact + judging.iteration_tolerance * sizes.speed + turning * gross_change + tumbling;
    tolerances.gap_rounding = rounding(judging, sizes.reach);
    // Contact adds no energy, so forces can do no more than give all of theirs to the lightest body.
    tolerances.force_change =
        tolerances.point_gain * (std::sqrt(mass / lightest) * h * sizes.acceleration + turned_speed);
    tolerances.slack = tolerances.point_gain * tolerances.allowance + turned_speed + overlap / h +
                       excursion_within_step(tolerances);
    return tolerances;
  }

  // How far the contacts' velocities stray within the step from their last ones, in an engine that takes
  // substeps. They do not stray while every contact rests or slides steadily. An impact at the start, or
  // a slip that turns or ends, lets them stray by a step of the forces, and a gap that closes on the way
  // by all that they change.
  double excursion_within_step(const Tolerances& tolerances) const {
    double most = 0, largest_change = 0;
    bool all_touch = true;
    for (const ContactMotion& contact : contacts_) {
      const Vec3 change = contact.after - contact.before;
      const double slip = norm(tangential(contact.before, contact.normal));
      const double turned = norm(tangential(change, contact.normal));
      const double share = turned < slip ? turned / slip : 1;
      most = std::max({most,
                       std::min(tolerances.point_gain * std::abs(dot(contact.before, contact.normal)),
                                tolerances.force_change),
                       std::min(tolerances.point_gain * slip, share * tolerances.force_change)});
      largest_change = std::max({largest_change, norm(change), norm(contact.free - contact.before)});
      all_touch = all_touch && contact.gap < -tolerances.gap_rounding;
    }
    if (all_touch) return most;
    return contacts_.size() == 1 ? tolerances.force_change
                                 : std::max(tolerances.force_change, 2 * largest_change);
  }

  std::vector<double> row_slack(const Tolerances& tolerances) const {
    std::vector<double> slack(formulation_.problem.rows.size());
    for (std::size_t i = 0; i < contacts_.size(); ++i) {
      const ContactMotion& contact = contacts_[i];
      const reference::Site& site = formulation_.sites[i];
      // A contact that closes its gap may end the step at any speed from -gap / h up to zero.
      slack[site.normal_rows.front().index] = tolerances.slack + std::max(contact.gap, 0.0) / scene_.world.dt;
      const double own = std::min(tolerances.point_gain * norm(tangential(contact.before, contact.normal)),
                                  tolerances.force_change);
      for (const auto& row : site.friction_rows) slack[row.index] = tolerances.slack + own;
      if (site.twist_row) slack[*site.twist_row] = twist_slack(tolerances);
    }
    return slack;
  }

  // rad/s. A body's spin is at most its measured change over its least radius of gyration.
  double twist_slack(const Tolerances& tolerances) const {
    double size = std::numeric_limits<double>::infinity();
    for (const int body : bodies_) size = std::min(size, outer_radius(scene_.bodies[body]));
    return 2 * tolerances.point_gain * (tolerances.slack + tolerances.force_change) / size;
  }

  // An engine may wait for a contact to touch, so only one that surely does must stop closing.
  void judge_approach(Comparisons& comparisons, int frame, const Tolerances& tolerances) const {
    for (const ContactMotion& contact : contacts_) {
      if (contact.gap >= -tolerances.gap_rounding - scene_.world.dt * contact.turning * contact.speed)
        continue;
      comparisons.at_least(normal_velocity, frame, dot(contact.after, contact.normal), 0, tolerances.slack);
    }
  }

  void reach_regimes(Comparisons& comparisons, const Tolerances& tolerances, const Magnitudes& sizes,
                     double effect) const {
    for (const ContactMotion& contact : contacts_) {
      if (dot(contact.after, contact.normal) > tolerances.slack) continue;
      const bool slips = norm(tangential(contact.after, contact.normal)) > tolerances.slack;
      comparisons.reach_if_sharp(slips ? "slip" : "stick", tolerances.allowance, effect);
      if (-dot(contact.before, contact.normal) > scene_.world.dt * sizes.acceleration) {
        comparisons.reach_if_sharp("impact", tolerances.allowance, effect);
      }
      if (contacts_.size() > 1) comparisons.reach_if_sharp("several contacts", tolerances.allowance, effect);
      if (bodies_.size() > 1) comparisons.reach_if_sharp("several bodies", tolerances.allowance, effect);
    }
  }

  const Scene& scene_;
  const ContactStep& step_;
  const std::vector<int>& bodies_;
  const std::vector<ContactMotion>& contacts_;
  reference::Formulation formulation_;
  std::vector<Twist> changes_;
};

Measure measure(const Trial& trial, std::span<const Trajectory> runs, const Judging& judging) {
  const Scene& scene = trial.scene;
  const Trajectory& run = runs[0];
  if (scales_masses(scene)) return undecided("a pair override scales a mass");
  const Magnitudes sizes = magnitudes(scene, run);
  const double tolerance = rounding(judging, contact_speed_scale(sizes, scene.world.dt));
  // The scene's own numbers keep aligned faces aligned, which the engine's rounded copy may not.
  const Frame start = first_frame(scene);
  Comparisons comparisons(judging, run);
  for (int step = 0; step < scene.world.steps; ++step) {
    const Frame& before = step == 0 ? start : run.states[step];
    const Frame& after = run.states[step + 1];
    const ContactStep reading(scene, step, before, after, tolerance);
    for (const SteppedIsland& island : reading.islands()) {
      IslandCheck(scene, reading, island).judge(comparisons, step + 1, before, after, judging, sizes);
    }
  }
  return comparisons.result(
      mass_ratio(scene), "every step has a bounce, a deep overlap, an ambiguous manifold or no certificate");
}

}  // namespace

Law law() {
  return {
      .name = "reference-agreement",
      .statement =
          "a step's velocities agree with the certified reference started from the same state, or obey the "
          "contact law in another way",
      .conditions =
          "Bodies that may bounce, overlap by more than 0.2 % of their size or have an ambiguous manifold "
          "are left to other laws in that step, with all that they touch. A contact must stop closing only "
          "if it overlaps by more than rounding.",
      .allowance =
          "First order: rounding, the iteration tolerance, the gyroscopic slack, and the impulses times the "
          "angle that normals and lever arms can turn in a step. A contact counts as sticking, sliding or "
          "open if it can have been so at some time within the step.",
      .driver = "mass ratio",
      .regimes = {"stick", "slip", "impact"},
      .generate = [](Draw& draw,
                     const EngineInfo& engine) { return draw_trial(draw, engine, 3, 3, usual_mass_ratio); },
      .measure = measure,
      .explore = [](Draw& draw,
                    const EngineInfo& engine) { return draw_trial(draw, engine, 8, 4, extreme_mass_ratio); }};
}

}  // namespace slipcheck::laws::reference_agreement
