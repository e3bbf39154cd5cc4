#pragma once

// The reference's step, in named stages.

#include <map>
#include <utility>
#include <vector>

#include "reference/models/models.hpp"
#include "reference/solve/certify.hpp"
#include "slipcheck/engine.hpp"

namespace slipcheck::reference {

class Stepper {
 public:
  // `scene` must outlive the stepper.
  Stepper(const Scene& scene, const ContactModel& model);

  // Continues from another's frame after `step` steps, and forgets the last impulses.
  void restart(const Frame& frame, int step);
  void set_model(const ContactModel& model);

  // Takes a whole step and returns its worst certificate, or infinity if it has none. If `contacts` is
  // given, it receives the step's impulses.
  double step(std::vector<ContactImpulse>* contacts = nullptr);

  // The stages before the solve, for those who want a step's problem. `accelerate` applies the
  // gyroscopic term, gravity and loads, and is false if a body spins too fast for that.
  bool accelerate();
  std::vector<Island> islands() const;

  // The number of rows of the last island that got no certificate; zero if there was none.
  std::size_t uncertified_rows() const { return uncertified_rows_; }

  const std::vector<Solid>& solids() const { return solids_; }
  Frame states() const;

 private:
  using Impulses = std::map<std::pair<int, int>, std::vector<Real>>;

  double solve(const Island& island, Impulses& remembered, std::vector<ContactImpulse>* contacts);
  void cap_spin(const Island& island, const std::vector<Real>& loads);
  void remove_overlap(const Island& island, std::vector<Twist>& drift) const;

  const Scene& scene_;
  ContactModel model_;
  std::vector<Solid> solids_;
  int step_ = 0;
  std::size_t uncertified_rows_ = 0;
  Impulses last_impulses_;  // by pair of bodies
};

}  // namespace slipcheck::reference
