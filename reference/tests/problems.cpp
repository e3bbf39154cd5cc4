#include "reference/tests/problems.hpp"

#include <algorithm>
#include <random>

#include "reference/tests/scenes.hpp"

namespace slipcheck::reference {
namespace {

constexpr int most_contacts = 16;

class Generator {
 public:
  explicit Generator(std::uint64_t seed) : random_(seed) {
    scene_.world.dt = scale(5e-4, 0.02);
    scene_.world.friction = chance(0.05) ? 0 : uniform(0, 2);
    size_ = scale(0.01, 10);
    scene_.world.speculative_distance = 0.05 * size_;
  }

  RowProblem make(Family family) {
    switch (family) {
      case Family::face:
        if (chance(0.2)) scene_.world.restitution = uniform(0, 1);
        return stack(1);
      case Family::stack:
        return stack(2 + index(3));
      case Family::corner:
        return corner();
      case Family::degenerate:
        return degenerate();
      case Family::cone_edge:
        return cone_edge();
      case Family::random_grip:
        break;
    }
    return random_grip();
  }

 private:
  // The standard distributions differ between libraries.
  double uniform(double low, double high) {
    return low + (high - low) * std::ldexp(static_cast<double>(random_() >> 11), -53);
  }
  double scale(double low, double high) { return low * std::pow(high / low, uniform(0, 1)); }
  bool chance(double probability) { return uniform(0, 1) < probability; }
  int index(int count) { return static_cast<int>(uniform(0, count)); }
  Vec3 vector() { return {uniform(-1, 1), uniform(-1, 1), uniform(-1, 1)}; }
  // Zero, tiny or ordinary.
  Vec3 motion() {
    const double speed = chance(0.3) ? 0 : chance(0.15) ? scale(1e-12, 1e-3) : scale(1e-3, 10);
    return speed * vector();
  }

  void add_plane(const Quat& orientation = {}) {
    scene_.bodies.push_back(
        {.shape = Shape::plane, .motion = Motion::fixed, .start = {.orientation = orientation}});
  }

  Body& add_body(Shape shape) {
    Body body{.shape = shape, .radius = size_, .half_length = size_, .mass = scale(0.01, 1e4)};
    if (chance(0.2)) body.mass = chance(0.5) ? 0.01 : 1e4;
    body.half_extents = size_ * Vec3{uniform(0.5, 1), uniform(0.5, 1), uniform(0.1, 1)};
    body.inertia = solid_inertia(body);
    body.start.velocity = motion();
    body.start.angular_velocity = motion() / size_;
    return scene_.bodies.emplace_back(body);
  }

  // Turning the whole scene leaves rounding in every point and normal.
  RowProblem detected() {
    const Quat turn = chance(0.5) ? Quat{} : rotation(3 * vector());
    scene_.world.gravity = rotate(turn, scene_.world.gravity);
    for (Body& body : scene_.bodies) {
      BodyState& state = body.start;
      state = {rotate(turn, state.position), turn * state.orientation, rotate(turn, state.velocity),
               rotate(turn, state.angular_velocity)};
    }
    return first_problem(scene_);
  }

  RowProblem placed(std::vector<Manifold> manifolds) {
    Stepper stepper(scene_, {});
    stepper.accelerate();
    return formulate(find_islands(scene_, stepper.solids(), std::move(manifolds)).front(), scene_.world, {})
        .problem;
  }

  Contact contact_at(const Vec3& point, const Vec3& direction) {
    const Vector normal = exact(direction) / norm(exact(direction));
    const Real gap = chance(0.8) ? 0 : 0.01 * size_ * uniform(-0.1, 1);
    return {exact(point), exact(point) + gap * normal, normal, gap};
  }

  RowProblem stack(int boxes) {
    add_plane();
    const bool at_rest = chance(0.3);
    const bool tilted = chance(0.3);
    double top = 0;
    for (int level = 0; level < boxes; ++level) {
      Body& box = add_body(Shape::box);
      if (at_rest) box.start = {};
      const Vec3 shift = chance(0.5) ? Vec3{} : 0.2 * size_ * vector();
      box.start.position = {shift.x, shift.y, top + box.half_extents.z};
      box.start.orientation = rotation({0, 0, level == 0 || chance(0.3) ? uniform(-3, 3) : 0});
      if (tilted) box.start.orientation = rotation(scale(1e-12, 1e-2) * vector()) * box.start.orientation;
      top += 2 * box.half_extents.z;
    }
    if (chance(0.3)) scene_.world.gravity += 5 * vector();
    return detected();
  }

  RowProblem corner() {
    add_plane();
    add_plane(rotation({0, M_PI / 2, 0}));
    add_plane(rotation({-M_PI / 2, 0, 0}));
    scene_.world.gravity += 5 * vector();
    double top = 0;
    for (int count = 1 + index(3); count > 0; --count) {
      Body& body = add_body(std::array{Shape::box, Shape::sphere, Shape::capsule}.at(index(3)));
      const double height = body.shape == Shape::capsule ? 2 * size_ : size_;
      const Vec3 extent = body.shape == Shape::box ? body.half_extents : Vec3{size_, size_, height};
      body.start.position = extent + Vec3{0, 0, top};
      top += 2 * extent.z;
    }
    return detected();
  }

  RowProblem degenerate() {
    add_plane();
    add_body(Shape::box);
    const Vec3 first = size_ * vector();
    const Vec3 along = chance(0.3) ? Vec3{} : size_ * vector();
    Manifold manifold{0, 1};
    for (int count = 2 + index(7); count > 0; --count) {
      const Vec3 point = first + (chance(0.5) ? index(3) - 1 : uniform(-1, 1)) * along;
      manifold.points.push_back(contact_at({point.x, point.y, -size_}, {0, 0, 1}));
    }
    return placed({manifold});
  }

  RowProblem cone_edge() {
    add_plane();
    Body& box = add_body(Shape::box);
    box.start = {.position = {0, 0, box.half_extents.z}};
    const double heading = chance(0.5) ? 0 : uniform(-3, 3);
    const double excess = chance(0.5) ? 0 : scale(1e-15, 1e-3) * uniform(-1, 1);
    const double pull = 8 * scene_.world.friction * (1 + excess);
    scene_.world.gravity = {pull * std::cos(heading), pull * std::sin(heading), -8};
    return detected();
  }

  RowProblem random_grip() {
    add_plane();
    const int bodies = 1 + index(4);
    std::vector<Manifold> manifolds;
    for (int body = 1; body <= bodies; ++body) {
      add_body(Shape::box).start.position = size_ * vector();
      Manifold& manifold = manifolds.emplace_back(Manifold{body == 1 ? 0 : 1 + index(body - 1), body});
      for (int count = 1 + index(4); count > 0; --count) {
        const Vec3 normal = direction(vector());
        manifold.points.push_back(
            contact_at(scene_.bodies[body].start.position + size_ * (0.5 * vector() - normal), normal));
      }
    }
    return placed(std::move(manifolds));
  }

  std::mt19937_64 random_;
  Scene scene_;
  double size_ = 1;
};

}  // namespace

int contact_count(const RowProblem& problem) {
  return static_cast<int>(
      std::count_if(problem.blocks.begin(), problem.blocks.end(),
                    [](const Block<Real>& block) { return block.kind == BlockKind::push; }));
}

// Draws again until the problem has the right size and needs an impulse.
RowProblem generate_problem(Family family, std::uint64_t seed) {
  std::mt19937_64 seeds(seed);
  while (true) {
    RowProblem problem = Generator(seeds()).make(family);
    const auto closes = [&](const Block<Real>& block) {
      return block.kind == BlockKind::push && problem.rows[block.row].q < 0;
    };
    if (contact_count(problem) <= most_contacts &&
        std::any_of(problem.blocks.begin(), problem.blocks.end(), closes)) {
      return problem;
    }
  }
}

}  // namespace slipcheck::reference
