#include "properties/measure/island_check.hpp"

#include <algorithm>
#include <limits>

#include "properties/measure/mechanics.hpp"
#include "reference/solve/admissible.hpp"

namespace slipcheck {
namespace {

using reference::rounded;
using reference::Twist;

constexpr Quantity contact_change{"change of velocity by contact", "m/s"};
constexpr Quantity normal_velocity{"normal velocity of a touching contact", "m/s"};

// Chosen shares of A that only save work. The search for another solution starts once the engine is this
// far from the reference's, and stops once it has found one this near.
constexpr double search_from_share = 0.5;
constexpr double search_until_share = 0.1;

// Chosen: when one of several gaps closes within the step, the other contacts are taken to stray by at
// most twice the largest change of any.
constexpr double closing_gap_margin = 2;

// A body's change of velocity, scaled so that its square is twice the kinetic energy per unit mass.
reference::Measured energy_measure(const Body& body, const BodyState& state, const Twist& change) {
  const Vec3 linear = rounded(change.linear);
  const Vec3 spin = rotate(inverse(state.orientation), rounded(change.angular));
  const auto turning = [&](int axis) { return spin[axis] * std::sqrt(body.inertia[axis] / body.mass); };
  return {linear.x, linear.y, linear.z, turning(0), turning(1), turning(2)};
}

// m. An engine may let a contact close as far as the first, and may overlook one that is less deep than the
// second, however fast it closes. Chosen, as a hundred and ten times PyBullet's slop: with wider ones, an
// engine could ignore nearly every contact that this law draws.
constexpr double largest_slop = 1e-3;
constexpr double largest_unseen_overlap = 1e-4;

enum class IslandVerdict { agrees, differs, uncertified };

// Judges one island in one step.
class IslandCheck {
 public:
  IslandCheck(const Scene& scene, const ContactStep& step, const SteppedIsland& stepped)
      : scene_(scene),
        step_(step),
        island_(stepped.island),
        bodies_(stepped.island.bodies),
        contacts_(stepped.contacts),
        formulation_(formulate(stepped.island, scene.world, {})) {
    for (const int body : bodies_) changes_.push_back(step.change(body));
  }

  [[nodiscard]] IslandVerdict judge(Comparisons& comparisons, int frame, const Frame& before,
                                    const Frame& after, const Judging& judging,
                                    const Magnitudes& sizes) const {
    const reference::Solution solution = certify(formulation_.problem, {}, reference::certificate_limit);
    if (solution.certificate > reference::certificate_limit) return IslandVerdict::uncertified;
    const std::vector<Twist> expected = velocity_changes(formulation_.problem, solution.impulses);
    const double gross = gross_velocity_change(formulation_.problem, solution);
    Tolerances tolerances = tolerances_of(gross, before, after, judging, sizes);
    if (distance(expected) > tolerances.allowance)
      tolerances =
          tolerances_of(std::max(gross, gross_change_with_gaps_closed()), before, after, judging, sizes);
    reach_regimes(comparisons, tolerances, sizes, size_of(expected));
    std::vector<Twist> nearest = expected;
    bool stops_closing = true;
    if (distance(expected) > search_from_share * tolerances.allowance) {
      const double enough =
          search_until_share * tolerances.allowance * std::sqrt(static_cast<double>(bodies_.size()));
      nearest = nearest_admissible(formulation_.problem, {changes_, row_slack(tolerances)}, metric(), enough);
      if (distance(expected) < distance(nearest)) nearest = expected;
      if (distance(expected) > tolerances.allowance)
        stops_closing = judge_approach(comparisons, frame, tolerances, sizes);
    }
    // The engine's change is shown beside the nearest right one, along the line on which they differ.
    const double error = distance(nearest);
    const double shown = size_of(nearest);
    const bool falls_short = size_of(changes_) < shown;
    comparisons.equal(contact_change.of(bodies_.front()), frame, falls_short ? shown - error : shown + error,
                      shown, tolerances.allowance, effect_within(shown, speed_in_play(sizes)));
    return stops_closing && error <= tolerances.allowance ? IslandVerdict::agrees : IslandVerdict::differs;
  }

 private:
  // What a sound engine may do otherwise than the reference. In m/s unless noted.
  struct Tolerances {
    double allowance = 0;     // A: of the bodies' changes of velocity
    double slack = 0;         // B: of any contact's velocity, at any time within the step
    double force_change = 0;  // the most that one step of the applied forces does to a contact's velocity
    double point_gain = 0;    // G, without unit
    double gap_rounding = 0;  // m: a gap below this may have either sign in the engine
  };

  reference::Metric metric() const {
    return [this](int body, const Twist& change) {
      return energy_measure(scene_.bodies[bodies_[body]], step_.free(bodies_[body]), change);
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
  double gross_velocity_change(const reference::RowProblem& problem,
                               const reference::Solution& solution) const {
    std::vector<double> sums(bodies_.size());
    for (std::size_t i = 0; i < solution.impulses.size(); ++i) {
      for (const reference::Side& side : problem.rows[i].sides) {
        if (side.body >= 0)
          sums[side.body] +=
              std::abs(static_cast<double>(solution.impulses[i])) * norm(rounded(side.response.linear));
      }
    }
    return std::max(*std::ranges::max_element(sums), size_of(changes_));
  }

  // The same for an engine that stops bodies when they meet, and does not just slow them to close their gaps.
  // Zero if there is no gap, or no certificate.
  double gross_change_with_gaps_closed() const {
    if (std::ranges::none_of(contacts_, [](const ContactMotion& contact) { return contact.gap > 0; }))
      return 0;
    reference::Island closed = island_;
    for (reference::Pair& pair : closed.pairs) {
      for (reference::Contact& contact : pair.manifold.points) {
        if (contact.gap > 0) contact.gap = 0;
      }
    }
    const reference::Formulation posed = formulate(closed, scene_.world, {});
    const reference::Solution solution = certify(posed.problem, {}, reference::certificate_limit);
    return solution.certificate > reference::certificate_limit
               ? 0
               : gross_velocity_change(posed.problem, solution);
  }

  Tolerances tolerances_of(double gross, const Frame& before, const Frame& after, const Judging& judging,
                           const Magnitudes& sizes) const {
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
    const double gross_change = tolerances.point_gain * gross;
    const double gap_speed = contacts_.empty() ? 0 : sizes.reach / h;
    const double exact =
        rounding(judging, sizes.speed + gap_speed + gross_change * (1 + sizes.reach / sizes.size));
    tolerances.allowance =
        exact + judging.iteration_tolerance * sizes.speed + turning * gross_change + tumbling;
    tolerances.gap_rounding = rounding(judging, sizes.reach);
    // Contact adds no energy, so at worst the lightest body gets all that the forces give the island in a
    // step: m v² = M (h a)², for a total mass M and an acceleration a.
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
                                 : std::max(tolerances.force_change, closing_gap_margin * largest_change);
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
      for (const auto& row : site.rolling_rows) slack[row.index] = twist_slack(tolerances);
    }
    return slack;
  }

  // In rad/s. A body's spin is at most |c| √(m / I_min), which is less than G |c| / r. Twist, like roll, is
  // the difference of two bodies' spins, hence the 2.
  double twist_slack(const Tolerances& tolerances) const {
    double size = std::numeric_limits<double>::infinity();
    for (const int body : bodies_) size = std::min(size, outer_radius(scene_.bodies[body]));
    return 2 * tolerances.point_gain * (tolerances.slack + tolerances.force_change) / size;
  }

  // An engine may wait for a contact to touch, so only one that surely does must stop closing. Tells whether
  // all do.
  bool judge_approach(Comparisons& comparisons, int frame, const Tolerances& tolerances,
                      const Magnitudes& sizes) const {
    bool all_stop = true;
    for (const ContactMotion& contact : contacts_) {
      if (contact.gap >= -tolerances.gap_rounding - scene_.world.dt * contact.turning * contact.speed)
        continue;
      comparisons.at_least(normal_velocity.of(bodies_.front()), frame, dot(contact.after, contact.normal), 0,
                           tolerances.slack, speed_in_play(sizes));
      all_stop = all_stop && dot(contact.after, contact.normal) >= -tolerances.slack;
    }
    return all_stop;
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
  const reference::Island& island_;
  const std::vector<int>& bodies_;
  const std::vector<ContactMotion>& contacts_;
  reference::Formulation formulation_;
  std::vector<Twist> changes_;
};

// The deepest overlap that the engine lets a closing contact reach in this step, if a slop can explain that.
double slop_shown(const SteppedIsland& island, double dt) {
  double deepest = 0;
  for (const ContactMotion& contact : island.contacts) {
    const double closing = -dot(contact.after, contact.normal);
    if (closing > 0) deepest = std::max(deepest, dt * closing - contact.gap);
  }
  return deepest <= largest_slop ? deepest : largest_unseen_overlap;
}

// The island as an engine with that slop sees it. Its points may lie anywhere across the wider gap.
SteppedIsland with_slop(SteppedIsland island, double slop, double size) {
  for (reference::Pair& pair : island.island.pairs) {
    for (reference::Contact& contact : pair.manifold.points) contact.gap += slop;
  }
  for (ContactMotion& contact : island.contacts) {
    contact.gap += slop;
    contact.turning += slop / size;
  }
  return island;
}

}  // namespace

bool judge_island(const Scene& scene, const ContactStep& step, const SteppedIsland& island, int frame,
                  const Frame& before, const Frame& after, const Judging& judging, const Magnitudes& sizes,
                  Comparisons& comparisons) {
  const auto judge = [&](const SteppedIsland& posed, Comparisons& into) {
    return IslandCheck(scene, step, posed).judge(into, frame, before, after, judging, sizes);
  };
  const double slop = slop_shown(island, scene.world.dt);
  if (slop == 0) return judge(island, comparisons) != IslandVerdict::uncertified;
  Comparisons allowing_slop = comparisons;
  const IslandVerdict verdict = judge(island, comparisons);
  if (verdict == IslandVerdict::differs &&
      judge(with_slop(island, slop, sizes.size), allowing_slop) == IslandVerdict::agrees)
    comparisons = std::move(allowing_slop);
  return verdict != IslandVerdict::uncertified;
}

}  // namespace slipcheck
