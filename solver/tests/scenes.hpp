#pragma once

// Scenes and shorthands for the solver's tests.

#include <algorithm>
#include <random>
#include <span>
#include <string>

#include "io/case_file.hpp"
#include "scene/case.hpp"
#include "slipcheck/simulation.hpp"

namespace slipcheck::test {

constexpr double g = 9.81;

inline Scene case_scene(const std::string& name) {
  return read_case(std::string(SLIPCHECK_SOURCE_DIR "/cases/") + name + ".toml").scene;
}

inline Body plane(const Quat& orientation = {}) {
  return {.shape = Shape::plane, .motion = Motion::fixed, .start = {.orientation = orientation}};
}
inline Body ball(double radius, double mass, const BodyState& start) {
  return {.shape = Shape::sphere, .radius = radius, .mass = mass, .start = start};
}
inline Body box(const Vec3& half_extents, double mass, const BodyState& start) {
  return {.shape = Shape::box, .half_extents = half_extents, .mass = mass, .start = start};
}
inline Body capsule(double radius, double half_length, double mass, const BodyState& start) {
  return {
      .shape = Shape::capsule, .radius = radius, .half_length = half_length, .mass = mass, .start = start};
}

// Names the bodies and makes them uniform solids.
inline Scene scene_of(const World& world, std::vector<Body> bodies) {
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    bodies[i].name = std::to_string(i);
    bodies[i].inertia = solid_inertia(bodies[i]);
  }
  return {world, std::move(bodies)};
}

inline Trajectory simulate(const Scene& scene, const ContactModel& model = {},
                           const SolverOptions& options = {}) {
  return make_float_engine(model, options)->run(scene, {.contacts = true}).trajectory;
}

// Stricter than ==, which takes -0 for 0.
inline bool same_bits(const Trajectory& a, const Trajectory& b) {
  const auto same_frame = [](const Frame& p, const Frame& q) {
    return std::ranges::equal(std::as_bytes(std::span(p)), std::as_bytes(std::span(q)));
  };
  return a == b && std::ranges::equal(a.states, b.states, same_frame);
}

class Random {
 public:
  explicit Random(unsigned seed) : bits_(seed) {}

  double uniform(double low, double high) {
    return low + (high - low) * std::ldexp(static_cast<double>(bits_()), -32);
  }
  Vec3 within(double limit) {
    return {uniform(-limit, limit), uniform(-limit, limit), uniform(-limit, limit)};
  }
  Quat orientation() { return rotation(within(3)); }

  // At most 0.9 m from its centre to any point.
  Body body(Shape shape, const BodyState& start) {
    const double mass = std::pow(10.0, uniform(-1, 2));
    const Vec3 sizes = Vec3{0.3, 0.3, 0.3} + within(0.15);
    if (shape == Shape::box) return box(sizes, mass, start);
    return shape == Shape::sphere ? ball(sizes.x, mass, start) : capsule(sizes.x, sizes.y, mass, start);
  }

  // Bodies of all shapes that fall on each other and on a plane, in `columns` by `columns` heaps.
  Scene heap(int bodies, int columns = 1) {
    constexpr std::array shapes{Shape::box, Shape::sphere, Shape::box, Shape::capsule};
    std::vector<Body> all{plane()};
    for (int i = 0; i < bodies; ++i) {
      const int row = i / columns % columns;
      const int layer = i / (columns * columns);
      const Vec3 place{0.7 * (i % columns), 0.7 * row, 0.4 + 0.7 * layer};
      all.push_back(body(shapes.at(bits_() % shapes.size()),
                         {place + within(0.1), orientation(), Vec3{0, 0, -2} + within(1), within(3)}));
    }
    return scene_of({.gravity = Vec3{0, 0, -g} + within(1),
                     .dt = uniform(0.004, 0.016),
                     .steps = static_cast<int>(uniform(20, 40)),
                     .friction = uniform(0, 1.2),
                     .restitution = std::max(0.0, uniform(-0.6, 0.6)),
                     .spinning_friction = std::max(0.0, uniform(-0.05, 0.05))},
                    all);
  }

 private:
  std::mt19937 bits_;
};

inline std::vector<ContactModel> every_model() {
  return {{},
          {.friction = FrictionModel::pyramid},
          {.friction = FrictionModel::patch},
          {.friction = FrictionModel::none},
          {.lever_arm = LeverArm::per_body, .spin = SpinModel::momentum_cap},
          {.contact = NormalModel::soft},
          {.friction = FrictionModel::pyramid, .contact = NormalModel::soft},
          {.friction = FrictionModel::none, .contact = NormalModel::soft}};
}

}  // namespace slipcheck::test
