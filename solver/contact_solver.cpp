#include "solver/contact_solver.hpp"

#include <limits>

#include "solver/models/restitution.hpp"

namespace slipcheck::solver {
namespace {

// An island has converged when a sweep corrects no velocity by more than this share of its scale. In
// float that is 16 roundings, about what evaluating a row costs.
template <class Real>
constexpr double velocity_tolerance = std::is_same_v<Real, float> ? 2e-6 : 1e-12;
// An island's scale is the largest velocity that its impulses must undo, plus this share of the terms of
// its rows: times the tolerance in float, one rounding of those.
constexpr double speed_share = 0.05;
// Overlap removal takes a fifth a step, so the next step makes up for any error.
constexpr double overlap_tolerance = 1e-2;
constexpr int most_fixed_overlap_sweeps = 2;

// The direct method is cubic in the bodies. For islands up to this size it beats sweeps that gain less
// than `least_gain` in `check_interval` sweeps.
constexpr int most_direct_bodies = 64;
constexpr int check_interval = 6;
constexpr double least_gain = 4;
// A residual above this, after the direct method, means that no solution was found.
constexpr double unsolved = 1e-3;
constexpr int most_velocity_sweeps = 1000;
constexpr int most_overlap_sweeps = 48;

}  // namespace

template <class Real>
const Schedule& ContactSolver<Real>::plan() {
  const Kernel<Real>& kernel = method_.kernel;
  links_.resize(batch_.contacts.size());
  for (std::size_t i = 0; i < links_.size(); ++i) {
    const Manifold<Real>& manifold = *batch_.contacts[i];
    links_[i] = {manifold.moves[0] ? manifold.a : -1, manifold.moves[1] ? manifold.b : -1, manifold.count};
  }
  schedule_.build(links_, batch_.bodies.size(), kernel.lanes);

  islands_.reserve(batch_.bodies.size());

  const std::span<const int> lanes = schedule_.lanes();
  spare_.a = spare_.b = static_cast<int>(batch_.bodies.size());
  lane_manifolds_.resize(lanes.size());
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    lane_manifolds_[i] = lanes[i] == Schedule::spare_lane ? &spare_ : batch_.contacts[lanes[i]];
  }
  for (std::vector<Real>* by_lane : {&active_, &violation_, &speed_}) by_lane->resize(lanes.size());
  place_bundles();
  work_ = {&batch_.model,         batch_.terms.data(),    batch_.approaches.data(),
           batch_.changes.data(), lane_manifolds_.data(), active_.data(),
           violation_.data(),     speed_.data(),          bundles_.data()};
  return schedule_;
}

template <class Real>
void ContactSolver<Real>::place_bundles() {
  const Kernel<Real>& kernel = method_.kernel;
  const auto lines_of = [&](std::size_t bundle) {
    const std::size_t bytes =
        kernel.bundle_bytes + kernel.point_bytes * lane_manifolds_[bundle * kernel.lanes]->count;
    return (bytes + sizeof(CacheLine) - 1) / sizeof(CacheLine);
  };
  bundles_.resize(schedule_.colour_starts().back());
  std::size_t lines = 0;
  for (std::size_t i = 0; i < bundles_.size(); ++i) lines += lines_of(i);
  if (memory_.size() < lines) {
    memory_.clear();  // nothing in it outlives a step, so it need not be copied
    memory_.resize(lines + lines / 4);
  }
  CacheLine* next = memory_.data();
  for (std::size_t i = 0; i < bundles_.size(); next += lines_of(i++))
    bundles_[i] = reinterpret_cast<std::byte*>(next);
}

template <class Real>
void ContactSolver<Real>::solve_velocities() {
  const Kernel<Real>& kernel = method_.kernel;
  islands_.assign(schedule_.island_count(), {Progress::sweeping});
  activate_sweeping_islands();
  run_all(kernel.prepare);
  for (const LiveLane& live : live_) {
    Real& scale = islands_[live.island].scale;
    scale = std::max(scale, static_cast<Real>(speed_share) * speed_[live.lane]);
  }
  start_from_demand();
  run_by_colour(kernel.warm_start);
  if (iterations_ > 0) {
    sweep_times(kernel.sweep, iterations_);
  } else {
    sweep_until(kernel.sweep, velocity_tolerance<Real>, most_velocity_sweeps);
  }
  run_all(kernel.store);
  if (iterations_ == 0) finish_directly(Unknowns::velocities, velocity_tolerance<Real>);
  report_residuals();
}

template <class Real>
void ContactSolver<Real>::solve_overlap() {
  const Kernel<Real>& kernel = method_.kernel;
  bool any = false;
  islands_.assign(schedule_.island_count(), {});
  for (std::size_t i = 0; i < batch_.contacts.size(); ++i) {
    if (!batch_.contacts[i]->overlaps) continue;
    islands_[schedule_.island_of(i)].progress = Progress::sweeping;
    any = true;
  }
  if (!any) return;
  activate_sweeping_islands();
  run_all(kernel.prepare_overlap);
  start_from_demand();
  if (iterations_ > 0) {
    sweep_times(kernel.sweep_overlap, std::min(iterations_, most_fixed_overlap_sweeps));
  } else {
    sweep_until(kernel.sweep_overlap, overlap_tolerance, most_overlap_sweeps);
    finish_directly(Unknowns::displacements, overlap_tolerance);
  }
}

template <class Real>
void ContactSolver<Real>::run(Stage stage, std::size_t first_bundle, std::size_t end_bundle) {
  constexpr std::size_t least_lanes_to_share = 192;
  workers_.for_ranges(first_bundle, end_bundle, least_lanes_to_share / method_.kernel.lanes,
                      [&](std::size_t first, std::size_t end) { stage(work_, first, end); });
}

template <class Real>
void ContactSolver<Real>::run_by_colour(Stage stage, int times) {
  const std::span<const std::size_t> starts = schedule_.colour_starts();
  std::size_t first = 0;
  for (const std::size_t end : schedule_.section_ends()) {
    for (int i = 0; i < times; ++i) {
      for (std::size_t colour = first; colour < end; ++colour) run(stage, starts[colour], starts[colour + 1]);
    }
    first = end;
  }
}

template <class Real>
void ContactSolver<Real>::activate_sweeping_islands() {
  const std::span<const int> lanes = schedule_.lanes();
  live_.clear();
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    const int island = lanes[i] == Schedule::spare_lane ? -1 : schedule_.island_of(lanes[i]);
    const bool live = island >= 0 && islands_[island].progress == Progress::sweeping;
    active_[i] = live ? 1 : 0;
    if (live) live_.push_back({static_cast<int>(i), island});
  }
}

template <class Real>
void ContactSolver<Real>::retire_lanes() {
  std::erase_if(live_, [&](const LiveLane& live) {
    if (islands_[live.island].progress == Progress::sweeping) return false;
    active_[live.lane] = 0;
    return true;
  });
}

template <class Real>
void ContactSolver<Real>::measure() {
  for (const LiveLane& live : live_) islands_[live.island].violation = 0;
  for (const LiveLane& live : live_) {
    Real& violation = islands_[live.island].violation;
    violation = std::max(violation, violation_[live.lane]);
  }
}

// An island that obeys the contact law without impulses gets none, even where friction would let it jam.
template <class Real>
void ContactSolver<Real>::start_from_demand() {
  measure();
  for (Island& island : islands_) {
    island.scale += island.violation;
    island.checkpoint = std::numeric_limits<Real>::infinity();
    if (!(island.violation > 0)) island.progress = Progress::done;
  }
  retire_lanes();
}

template <class Real>
void ContactSolver<Real>::sweep_times(Stage sweep, int count) {
  if (live_.empty()) return;
  run_by_colour(sweep, count);
  measure();
}

template <class Real>
void ContactSolver<Real>::sweep_until(Stage sweep, double tolerance, int most_sweeps) {
  for (int count = 1; !live_.empty(); ++count) {
    run_by_colour(sweep);
    measure();
    for (const LiveLane& live : live_) {
      Island& island = islands_[live.island];
      const bool is_slow = count % check_interval == 0 && least_gain * island.violation > island.checkpoint;
      const bool has_direct = method_.direct && schedule_.bodies_in(live.island) <= most_direct_bodies;
      if (!(island.violation > tolerance * island.scale)) {
        island.progress = Progress::done;
      } else if (count == most_sweeps || (is_slow && has_direct)) {
        island.progress = has_direct ? Progress::stalled : Progress::done;
      }
    }
    if (count == 1 || count % check_interval == 0) {
      for (const LiveLane& live : live_) islands_[live.island].checkpoint = islands_[live.island].violation;
    }
    retire_lanes();
  }
}

template <class Real>
void ContactSolver<Real>::finish_directly(Unknowns unknowns, double tolerance) {
  stalled_.clear();
  for (std::size_t i = 0; i < batch_.contacts.size(); ++i) {
    const int island = schedule_.island_of(i);
    if (islands_[island].progress == Progress::stalled) stalled_.emplace_back(island, static_cast<int>(i));
  }
  std::ranges::sort(stalled_);
  for (auto next = stalled_.begin(); next != stalled_.end();) {
    const int index = next->first;
    island_manifolds_.clear();
    for (; next != stalled_.end() && next->first == index; ++next) {
      island_manifolds_.push_back(batch_.contacts[next->second]);
    }
    Island& island = islands_[index];
    const Goal goal{tolerance * island.scale, island.violation, island.scale};
    island.violation = static_cast<Real>(method_.direct->solve(work_, island_manifolds_, unknowns, goal));
    // Friction can make a bounce impossible, as in a wedge that grips. The bodies then jam, and the
    // residual still tells that the impact law was not met.
    if (unknowns == Unknowns::velocities && island.violation > unsolved * island.scale &&
        cancel_bounces<Real>(island_manifolds_)) {
      method_.direct->solve(work_, island_manifolds_, unknowns,
                            {goal.tolerance, 2 * island.violation, goal.scale});
    }
  }
}

template <class Real>
void ContactSolver<Real>::report_residuals() {
  for (SceneState<Real>* scene : batch_.running) {
    scene->residual = 0;
    for (std::size_t i = scene->first_contact; i < scene->end_contact; ++i) {
      const Island& island = islands_[schedule_.island_of(i)];
      const Real residual = island.violation / std::max(island.scale, std::numeric_limits<Real>::min());
      scene->residual = std::max<double>(scene->residual, residual);
    }
  }
}

template class ContactSolver<float>;
template class ContactSolver<double>;

}  // namespace slipcheck::solver
