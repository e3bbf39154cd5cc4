#include "solver/pieces/narrow_phase.hpp"

#include "solver/meeting/path.hpp"
#include "solver/pieces/geometry.hpp"
#include "solver/pieces/inner_edges.hpp"
#include "solver/pieces/outline.hpp"

namespace slipcheck::solver {

void PieceNarrowPhase::begin(const ContactModel& model, const World& world, double time) {
  list_.pieces.clear();
  list_.pairs.clear();
  list_.contacts.clear();
  time_ = time;
  dt_ = world.dt;
  fall_ = world.dt * world.gravity;
  // A patch is one manifold.
  most_points_ = model.friction == FrictionModel::patch ? max_points : 2 * max_points;
}

bool PieceNarrowPhase::add(const Pair& pair, const RigidBody& a, const RigidBody& b, double margin) {
  const double swing = dt_ * (a.reach * norm(a.velocity.angular) + b.reach * norm(b.velocity.angular));
  BodyPair found{pair,
                 {&a, &b},
                 {collider_at(a, time_), collider_at(b, time_)},
                 {tolerance_of(a, b), margin, swing, {&a, &b, time_, fall_}},
                 list_.contacts.size()};
  const auto keep = [&](const Piece& piece) {
    list_.pieces.push_back(piece);
    return static_cast<int>(list_.pieces.size()) - 1;
  };
  for_each_piece(b, found.poses[1], [&](int of_b, const Piece& second) {
    const std::size_t first_contact = list_.contacts.size();
    for_each_piece_near(a, found.poses[0], second, std::max(margin, 0.0), [&](int of_a) {
      const Piece first = piece_of(a, found.poses[0], of_a);
      const Axis axis = best_axis(first, second, margin);
      if (!(axis.gap <= margin)) return;
      const int place =
          list_.contacts.size() > first_contact ? list_.contacts.back().places[1] : keep(second);
      list_.contacts.push_back(
          {{of_a, of_b}, {keep(first), place}, static_cast<int>(list_.pairs.size()), axis});
      if (!first.is_triangle())
        list_.contacts.back().points = points_at_best(first, second, axis, found.outlook);
    });
    if (is_surface(a.collider.shape))
      find_points_on_surface(list_, found, std::span(list_.contacts).subspan(first_contact));
  });
  found.end_contact = list_.contacts.size();
  if (found.end_contact == found.first_contact) return false;
  list_.pairs.push_back(found);
  return true;
}

std::span<const ContactSet> PieceNarrowPhase::manifolds_of(const BodyPair& pair) {
  manifolds_.clear();
  Few<const PieceContact*> left;
  for (const PieceContact& contact : list_.contacts_of(pair)) {
    if (!contact.points.empty()) left.push_back(&contact);
  }
  const Vec3& origin = pair.poses[1].position;
  while (!left.empty()) {
    const Vec3 normal = std::ranges::min(left, {}, [](const PieceContact* contact) {
                          return contact->axis.gap;
                        })->axis.normal;
    const auto is_another = [&](const PieceContact* contact) {
      return !is_along(contact->axis.normal, normal, shared_normal_angle);
    };
    const auto sharing = std::partition(left.begin(), left.end(), is_another);
    Few<ContactPoint> points;
    for (auto contact = sharing; contact != left.end(); ++contact) {
      const Vec3 shift = list_.piece(**contact, 1).position - origin;
      for (const ContactPoint& point : (*contact)->points)
        points.push_back({point.arm + shift, point.gap, point.feature});
    }
    // A normal that has overflowed is not even near itself.
    if (points.empty()) break;
    left.erase(sharing, left.end());
    add_manifolds(normal, outline_of(std::move(points), normal, origin, most_points_, pair.outlook));
  }
  return manifolds_;
}

// The points are dealt out in turn, so that each manifold spans the whole contact and the sweeps converge
// fast.
void PieceNarrowPhase::add_manifolds(const Vec3& normal, const Few<ContactPoint>& points) {
  const std::size_t first = manifolds_.size();
  const std::size_t count = (points.size() + max_points - 1) / max_points;
  manifolds_.resize(first + count, {.normal = normal});
  for (std::size_t i = 0; i < points.size(); ++i)
    manifolds_[first + i % count].add_within(HUGE_VAL, points[i]);
}

bool PieceNarrowPhase::holds_all_pieces(const BodyPair& pair) {
  return std::ranges::all_of(list_.contacts_of(pair), [&](const PieceContact& contact) {
    const auto holds = [&](const ContactSet& set) {
      return is_along(set.normal, contact.axis.normal, shared_normal_angle);
    };
    return std::ranges::any_of(manifolds_, holds);
  });
}

}  // namespace slipcheck::solver
