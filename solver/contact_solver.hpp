#pragma once

// Drives the kernel over a step's contacts: a fixed number of sweeps, or sweeps until each island has
// converged, with the direct method for small islands that stall.

#include <vector>

#include "solver/bundles.hpp"
#include "solver/direct/direct.hpp"

namespace slipcheck::solver {

// One model's way of being solved.
template <class Real>
struct Method {
  Kernel<Real> kernel;
  std::unique_ptr<DirectSolver<Real>> direct;  // may be null
};

template <class Real>
class ContactSolver {
 public:
  // `iterations` is as in SolverOptions.
  ContactSolver(Batch<Real>& batch, Workers& workers, int iterations)
      : batch_(batch), workers_(workers), iterations_(iterations) {}

  void use(Method<Real> method) { method_ = std::move(method); }

  // Finds the islands and bundles of the batch's contacts. Call it first in each step.
  const Plan& plan();

  // Applies the contact impulses to the bodies' velocities and leaves them in the manifolds, with each
  // scene's residual. Leaves in the batch's changes the displacements that remove excess overlap.
  void solve();

 private:
  using Stage = typename Kernel<Real>::Stage;
  using Streak = typename Bundles<Real>::Streak;

  enum class Progress { done, sweeping, stalled };
  struct Island {
    Progress progress = Progress::done;
    Real violation = 0;   // m/s, or m in overlap removal, like the next two
    Real scale = 0;       // what the violation is measured against
    Real checkpoint = 0;  // the violation a few sweeps ago
  };

  // A round is as many sections, from `start_` to `end_`, as keep the threads busy.
  void choose_round(std::size_t& next_section);
  void solve_velocities();
  void solve_overlap();

  std::span<Island> round_islands() {
    return {islands_.data() + start_.island, islands_.data() + end_.island};
  }
  std::span<Bundles<Real>> round_zones() { return {zones_.data(), end_.zone - start_.zone}; }
  template <class Task>
  void for_zones(const Task& task);
  template <class Visit>
  void for_live_streaks(const Visit& visit);
  bool any_live();
  void run_shared(Stage stage, const Bundles<Real>& zone, std::size_t first, std::size_t end);
  void run_all(Stage stage);
  void run_in_order(Stage stage, int times = 1);

  void retire_lanes();
  void measure();
  void start_from_demand();
  void sweep_until(Stage sweep, double tolerance, int most_sweeps);
  void finish_directly(Unknowns unknowns, double tolerance);
  void report_residuals();

  Batch<Real>& batch_;
  Workers& workers_;
  int iterations_;
  Method<Real> method_;

  std::vector<Link> links_;
  Plan plan_;
  std::vector<Island> islands_;
  std::vector<Real> residuals_;  // by island

  SectionEnd start_, end_;
  std::vector<Bundles<Real>> zones_;                 // of the round; the next round finds them in the cache
  std::array<std::vector<std::size_t>, 3> by_turn_;  // those of them that have contacts

  std::vector<std::pair<int, int>> stalled_;  // island and contact
  std::vector<Manifold<Real>*> island_manifolds_;
};

}  // namespace slipcheck::solver
