#pragma once

// Drives the kernel over a step's contacts: a fixed number of sweeps, or sweeps until each island has
// converged, with the direct method for small islands that stall.

#include <vector>

#include "solver/batch.hpp"
#include "solver/direct/direct.hpp"
#include "solver/kernel/kernel.hpp"
#include "solver/schedule.hpp"
#include "solver/workers.hpp"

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
  const Schedule& plan();

  // Leaves the impulses in the manifolds, their effect in the batch's changes, and each scene's residual.
  void solve_velocities();

  // Leaves in the batch's changes, which must be clear, the displacements that remove excess overlap.
  void solve_overlap();

 private:
  using Stage = typename Kernel<Real>::Stage;

  enum class Progress { done, sweeping, stalled };
  struct Island {
    Progress progress = Progress::done;
    Real violation = 0;   // m/s, or m in overlap removal, like the next two
    Real scale = 0;       // what the violation is measured against
    Real checkpoint = 0;  // the violation a few sweeps ago
  };
  struct LiveLane {
    int lane, island;
  };
  struct alignas(64) CacheLine {
    std::array<std::byte, 64> bytes;
  };

  void place_bundles();
  void run(Stage stage, std::size_t first_bundle, std::size_t end_bundle);
  void run_all(Stage stage) { run(stage, 0, schedule_.colour_starts().back()); }
  void run_by_colour(Stage stage, int times = 1);

  void activate_sweeping_islands();
  void retire_lanes();
  void measure();
  void start_from_demand();
  void sweep_times(Stage sweep, int count);
  void sweep_until(Stage sweep, double tolerance, int most_sweeps);
  void finish_directly(Unknowns unknowns, double tolerance);
  void report_residuals();

  Batch<Real>& batch_;
  Workers& workers_;
  int iterations_;
  Method<Real> method_;

  std::vector<Link> links_;
  Schedule schedule_;
  std::vector<Island> islands_;
  std::vector<LiveLane> live_;

  Work<Real> work_;
  Manifold<Real> spare_{};
  std::vector<Manifold<Real>*> lane_manifolds_;
  std::vector<Real> active_, violation_, speed_;
  std::vector<CacheLine> memory_;
  std::vector<std::byte*> bundles_;

  std::vector<std::pair<int, int>> stalled_;  // island and contact
  std::vector<Manifold<Real>*> island_manifolds_;
};

}  // namespace slipcheck::solver
