#include "reference/tests/poses.hpp"

#include <cstdlib>
#include <numbers>
#include <string>

#include "scene/shapes/compound.hpp"
#include "scene/shapes/shapes.hpp"

namespace slipcheck::reference {

LeastDistance least_distance(const Solid& a, const Solid& b) {
  const Hull one = hull_of(a, {}), other = hull_of(b, {});
  LeastDistance least;
  for (int i = 0; i < std::ssize(a.geometry->pieces); ++i) {
    for (int j = 0; j < std::ssize(b.geometry->pieces); ++j) {
      const Distance distance = distance_between(one.with_piece(i), other.with_piece(j), least.distance.gap);
      if (distance.gap < least.distance.gap) least = {distance, i, j};
    }
  }
  return least;
}

Vec3 PosedPairs::any_axis() {
  Vec3 axis;
  axis[one_of(3)] = one_of(2) == 0 ? 1 : -1;
  return axis;
}

Quat PosedPairs::any_turn() {
  std::normal_distribution<double> normal;
  return normalized({normal(random_), normal(random_), normal(random_), normal(random_)});
}

// Quarter turns, and perhaps any turn about one axis.
Quat PosedPairs::aligned_turn() {
  Quat turn;
  for (int quarters = one_of(4); quarters > 0; --quarters)
    turn = rotation(std::numbers::pi / 2 * any_axis()) * turn;
  if (one_of(3) > 0) return turn;
  const double angle = uniform(0, std::numbers::pi);
  return rotation(angle * any_axis()) * turn;
}

// A cloud, a polytope in an ellipsoid, or a prism.
std::vector<Vec3> PosedPairs::hull_points() {
  const Vec3 half{length(), length(), length()};
  const int kind = one_of(3);
  std::vector<Vec3> points;
  if (kind == 0) {
    for (int sides = 3 + one_of(8), side = 0; side < sides; ++side) {
      const double angle = 2 * std::numbers::pi * side / sides;
      for (const double z : {-1, 1}) points.push_back({std::cos(angle), std::sin(angle), z});
    }
  } else {
    points = {{0.5, 0.5, 0.5}, {0.5, -0.5, -0.5}, {-0.5, 0.5, -0.5}, {-0.5, -0.5, 0.5}};
    for (int more = one_of(20); more > 0; --more)
      points.push_back(kind == 1 ? within_cube() : direction(within_cube()));
  }
  for (Vec3& point : points) point = {half.x * point.x, half.y * point.y, half.z * point.z};
  return points;
}

Body PosedPairs::sized(Shape shape) {
  Body body{.shape = shape, .motion = Motion::fixed};
  if (model_of(shape).solid) body = {.shape = shape, .mass = 1, .inertia = {1, 1, 1}};
  for (const SizeKey* key : model_of(shape).size_keys) {
    if (key->length != nullptr) body.*key->length = one_of(4) == 0 ? scale_ : length();
    if (key->lengths != nullptr) body.*key->lengths = {length(), length(), length()};
  }
  if (shape == Shape::hull) body.points = hull_points();
  if (shape == Shape::compound) {
    constexpr std::array convex{Shape::box, Shape::capsule, Shape::cylinder, Shape::hull, Shape::sphere};
    for (int parts = 1 + one_of(3); parts > 0; --parts) {
      Body part = sized(convex[one_of(convex.size())]);
      part.start = {scale_ * within_cube(), one_of(2) == 0 ? any_turn() : aligned_turn()};
      body.parts.push_back(part_of(part));
    }
  }
  if (shape == Shape::mesh) {
    for (int corner = 0, corners = 3 + one_of(4); corner < corners; ++corner) {
      body.points.push_back(2 * scale_ * within_cube());
      if (corner >= 2) body.triangles.push_back({corner - 2, corner - 1, corner});
    }
  }
  if (shape == Shape::heightfield) {
    const double relief = one_of(4) == 0 ? 0 : length();
    body.cell = {length(), length()};
    body.heights.assign(2 + one_of(2), std::vector<double>(3));
    for (std::vector<double>& row : body.heights) {
      for (double& height : row) height = relief * uniform(-1, 1);
    }
  }
  return body;
}

void PosedPairs::place(int index, const BodyState& state) {
  bodies_[index].start = state;
  set_state(solids_[index], state);
}

Vec3 PosedPairs::furthest_point(int index, const Vec3& unit) const {
  const BodyState& pose = bodies_[index].start;
  const Vec3 local = rotate(inverse(pose.orientation), unit);
  Vec3 furthest;
  double most = -HUGE_VAL;
  for (const Piece& piece : solids_[index].geometry->pieces) {
    const Vec3 point = piece.top_point(local) + piece.radius * local;
    if (dot(point, local) <= most) continue;
    most = dot(point, local);
    furthest = point;
  }
  return pose.position + rotate(pose.orientation, furthest);
}

const std::array<Solid, 2>& PosedPairs::next() {
  // Making a hull takes longer than finding its distance.
  constexpr int poses_of_one_size = 10;
  if (drawn_++ % poses_of_one_size == 0) {
    scale_ = decades(-2, 0.7);
    for (int index = 0; index < 2; ++index) {
      bodies_[index] = sized(shapes_[index]);
      solids_[index] = make_solid(bodies_[index], {});
    }
  }
  const Quat frame = one_of(4) == 0 ? Quat{} : any_turn();
  place(0, {3 * scale_ * within_cube(), frame});
  const auto slightly = [&] {
    const double angle = decades(-12, -1);
    return rotation(angle * direction(within_cube()));
  };
  const int turning = one_of(3);
  const Quat wobble = turning == 2 ? slightly() : Quat{};
  BodyState pose{.orientation = normalized(turning == 0 ? any_turn() : frame * wobble * aligned_turn())};
  place(1, pose);

  Vec3 towards = one_of(2) == 0 ? direction(within_cube()) : any_axis();
  if (one_of(4) == 0) towards = rotate(slightly(), towards);
  towards = rotate(frame, shapes_[0] == Shape::plane ? Vec3{0, 0, 1} : towards);
  const std::array gaps{0.0, decades(-10, -2), -decades(-10, -2), uniform(0, 1), uniform(-0.05, 0)};
  const double gap = scale_ * gaps[one_of(gaps.size())];
  const int placing = one_of(4);
  if (placing == 0) {
    // Straight over A's centre.
    pose.position = bodies_[0].start.position;
    pose.position +=
        (dot(furthest_point(0, towards) - furthest_point(1, -towards) - pose.position, towards) + gap) *
        towards;
  } else {
    pose.position = furthest_point(0, towards) - furthest_point(1, -towards) + gap * towards;
  }
  if (placing >= 2) {
    // Then to one side, and along the normal that it has there until its gap is the one wanted.
    const double shift = scale_ * (placing == 2 ? 1 : decades(-10, -1));
    pose.position += shift * within_cube();
    place(1, pose);
    const Distance distance = least_distance(solids_[0], solids_[1]).distance;
    pose.position += (gap - distance.gap) * distance.normal;
  }
  place(1, pose);
  return solids_;
}

int poses_wanted(int usual) {
  const char* given = std::getenv("SLIPCHECK_POSES");
  return given != nullptr ? std::stoi(given) : usual;
}

}  // namespace slipcheck::reference
