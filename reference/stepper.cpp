#include "reference/stepper.hpp"

#include <algorithm>
#include <limits>

#include "reference/collision/detect.hpp"

namespace slipcheck::reference {
namespace {

constexpr double no_certificate = std::numeric_limits<double>::infinity();

// The most speed that this step's gravity and loads gave any point of a body.
double largest_push(const std::vector<Solid>& solids) {
  double most = 0;
  for (const Solid& solid : solids) {
    if (!solid.dynamic()) continue;
    const double linear = norm(rounded(solid.velocity.linear - solid.approach.linear));
    const double angular = norm(rounded(solid.velocity.angular - solid.approach.angular));
    most = std::max(most, linear + angular * dimensions_of(*solid.body).bounding_radius);
  }
  return most;
}

// The normal impulse between each pair of the island.
std::vector<Real> loads_of(const Formulation& formulation, const std::vector<Real>& impulses) {
  std::vector<Real> loads(formulation.first_rows.size() - 1);
  for (const Site& site : formulation.sites) {
    for (const Term<double>& term : site.normal_rows)
      loads[site.pair] += std::max(Real(), impulses[term.index]);
  }
  return loads;
}

// A pair's couple is shared among its points as its load is.
ContactImpulse report(const Manifold& manifold, const Site& site, const std::vector<Real>& impulses,
                      const Real& load) {
  const auto impulse = [&](int row) { return static_cast<double>(impulses[row]); };
  ContactImpulse result{manifold.a, manifold.b, rounded(site.position), rounded(site.normal),
                        static_cast<double>(site.gap)};
  double moment = 0;
  for (const Term<double>& term : site.normal_rows) {
    result.normal_impulse += std::max(0.0, impulse(term.index));
    moment += term.weight * std::max(0.0, impulse(term.index));
  }
  if (result.normal_impulse <= 0) return result;
  result.patch_radius = moment / result.normal_impulse;
  for (const Term<Vec3>& term : site.friction_rows)
    result.friction_impulse += impulse(term.index) * term.weight;
  if (site.twist_row)
    result.twist_impulse = static_cast<double>(impulses[*site.twist_row] * result.normal_impulse / load);
  return result;
}

}  // namespace

Stepper::Stepper(const Scene& scene, const ContactModel& model) : scene_(scene) {
  set_model(model);
  for (const Body& body : scene.bodies) solids_.push_back(make_solid(body, body.start));
}

void Stepper::restart(const Frame& frame, int step) {
  for (std::size_t i = 0; i < solids_.size(); ++i) solids_[i] = make_solid(scene_.bodies[i], frame[i]);
  step_ = step;
  last_impulses_.clear();
}

void Stepper::set_model(const ContactModel& model) {
  validate(model);
  model_ = model;
  last_impulses_.clear();
}

Frame Stepper::states() const {
  Frame frame;
  frame.reserve(solids_.size());
  for (const Solid& solid : solids_) frame.push_back(state_of(solid));
  return frame;
}

bool Stepper::accelerate() {
  const Real h = scene_.world.dt;
  const Vector fall = h * exact(scene_.world.gravity);
  bool solved = true;
  for (Solid& solid : solids_) {
    if (!solid.dynamic()) continue;
    solved = precess(solid, scene_.world.dt) && solved;
    solid.approach = solid.velocity;
    solid.velocity.linear = solid.velocity.linear + fall;
  }
  for (const Load& load : scene_.loads) {
    if (step_ < load.from_step || step_ >= load.to_step) continue;
    Solid& solid = solids_[load.body];
    solid.velocity = solid.velocity + response(solid, h * Twist{exact(load.force), exact(load.torque)});
  }
  return solved;
}

std::vector<Island> Stepper::islands() const {
  const World& world = scene_.world;
  Reach reach;
  if (model_.contact == NormalModel::rigid) reach.distance = world.speculative_distance;
  if (model_.contact == NormalModel::rigid && model_.detect != Detection::fixed) {
    // Bodies that fall together do not approach each other, until a contact stops one of them.
    reach.distance += 2 * world.dt * largest_push(solids_);
    reach.time = world.dt;
  }
  return find_islands(scene_, solids_, detect(solids_, reach));
}

double Stepper::step(std::vector<ContactImpulse>* contacts) {
  double certificate = accelerate() ? 0 : no_certificate;
  Impulses remembered;
  std::vector<Twist> drift(solids_.size());
  for (const Island& island : islands()) {
    certificate = std::max(certificate, solve(island, remembered, contacts));
    if (model_.contact == NormalModel::rigid) remove_overlap(island, drift);
  }
  last_impulses_ = std::move(remembered);
  const Real h = scene_.world.dt;
  for (std::size_t i = 0; i < solids_.size(); ++i) {
    if (scene_.bodies[i].motion != Motion::fixed) advance_pose(solids_[i], solids_[i].velocity + drift[i], h);
  }
  ++step_;
  return certificate <= certificate_limit ? certificate : no_certificate;
}

double Stepper::solve(const Island& island, Impulses& remembered, std::vector<ContactImpulse>* contacts) {
  const Formulation formulation = formulate(island, scene_.world, model_);
  const std::vector<int>& first_rows = formulation.first_rows;
  const auto key = [&](std::size_t i) {
    return std::pair(island.pairs[i].manifold.a, island.pairs[i].manifold.b);
  };

  std::vector<Real> guess(formulation.problem.rows.size());
  for (std::size_t i = 0; i < island.pairs.size(); ++i) {
    const auto last = last_impulses_.find(key(i));
    if (last == last_impulses_.end() || std::ssize(last->second) != first_rows[i + 1] - first_rows[i])
      continue;
    std::copy(last->second.begin(), last->second.end(), guess.begin() + first_rows[i]);
  }
  const Solution solution = certify(formulation.problem, guess);
  const std::vector<Real>& impulses = solution.impulses;
  for (std::size_t i = 0; i < island.pairs.size(); ++i) {
    remembered[key(i)].assign(impulses.begin() + first_rows[i], impulses.begin() + first_rows[i + 1]);
  }

  const std::vector<Twist> changes = velocity_changes(formulation.problem, impulses);
  for (std::size_t i = 0; i < changes.size(); ++i) {
    Twist& velocity = solids_[island.bodies[i]].velocity;
    velocity = velocity + changes[i];
  }
  if (model_.spin == SpinModel::momentum_cap) cap_spin(island, loads_of(formulation, impulses));
  if (contacts != nullptr) {
    const std::vector<Real> loads = loads_of(formulation, impulses);
    for (const Site& site : formulation.sites) {
      contacts->push_back(report(island.pairs[site.pair].manifold, site, impulses, loads[site.pair]));
    }
  }
  if (solution.certificate > certificate_limit) uncertified_rows_ = impulses.size();
  return solution.certificate;
}

void Stepper::cap_spin(const Island& island, const std::vector<Real>& loads) {
  for (std::size_t i = 0; i < loads.size(); ++i) {
    const Pair& pair = island.pairs[i];
    const std::array<Vector, 2> changes = momentum_cap(pair, loads[i], model_.static_ratio);
    for (int side = 0; side < 2; ++side) {
      Vector& spin = solids_[side == 0 ? pair.manifold.a : pair.manifold.b].velocity.angular;
      spin = spin + changes[side];
    }
  }
}

// Bodies that are squeezed from both sides have no way out, and stay where they are.
void Stepper::remove_overlap(const Island& island, std::vector<Twist>& drift) const {
  const RowProblem problem = overlap_problem(island, scene_.world.dt);
  if (problem.rows.empty()) return;
  const Solution solution = certify(problem, {}, certificate_limit);
  if (solution.certificate > certificate_limit) return;
  const std::vector<Twist> changes = velocity_changes(problem, solution.impulses);
  for (std::size_t i = 0; i < changes.size(); ++i) drift[island.bodies[i]] = changes[i];
}

}  // namespace slipcheck::reference
