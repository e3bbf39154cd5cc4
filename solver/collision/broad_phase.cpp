#include "solver/collision/broad_phase.hpp"

#include "solver/collision/collide.hpp"

namespace slipcheck::solver {
namespace {

// Up to here, trying every pair costs less than keeping a tree.
constexpr std::size_t few_bodies = 12;

std::int64_t key_of(const Pair& pair) { return std::int64_t{pair.a} << 32 | pair.b; }
bool comes_before(const Pair& a, const Pair& b) { return key_of(a) < key_of(b); }

Bounds with_room(const RigidBody& body) {
  const double room = body.motion == Motion::fixed ? 0 : 0.15 * body.collider.size + body.travel;
  return {body.bounds.low - Vec3{room, room, room}, body.bounds.high + Vec3{room, room, room}};
}

}  // namespace

void BroadPhase::add_if_able(std::vector<Pair>& list, int one, int other) const {
  const Kind& first = kinds_[std::min(one, other)];
  const Kind& second = kinds_[std::max(one, other)];
  if (!(first.dynamic || second.dynamic) || std::max(first.rank, second.rank) == collision_rank(Shape::plane))
    return;
  const bool in_order = (first.rank <= second.rank) == (one < other);
  list.push_back({in_order ? one : other, in_order ? other : one});
}

void BroadPhase::reset(std::span<const RigidBody> bodies) {
  pairs_.clear();
  free_slots_.clear();
  slot_count_ = 0;
  kinds_.clear();
  for (const RigidBody& body : bodies) {
    kinds_.push_back({static_cast<std::uint8_t>(collision_rank(body.collider.shape)), body.is_dynamic()});
  }
  const int count = static_cast<int>(bodies.size());
  lists_all_ = bodies.size() <= few_bodies;
  if (lists_all_) {
    for (int first = 0; first < count; ++first) {
      for (int second = first + 1; second < count; ++second) add_if_able(pairs_, first, second);
    }
    for (Pair& pair : pairs_) pair.slot = take_slot();
    return;
  }
  moved_.clear();
  planes_.clear();
  bounded_.clear();
  for (int i = 0; i < count; ++i)
    (bodies[i].collider.shape == Shape::plane ? planes_ : bounded_).push_back(i);
  roomy_.assign(bodies.size(), {{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}});
  has_moved_.assign(bodies.size(), 0);
  moves_since_build_ = bodies.size() * 2;
}

void BroadPhase::update(std::span<const RigidBody> bodies) {
  if (lists_all_) return;
  find_moved(bodies);
  if (moved_.empty()) return;
  moves_since_build_ += moved_.size();
  if (moves_since_build_ > 2 * bounded_.size()) {
    tree_.build(bounded_, roomy_);
    moves_since_build_ = 0;
  } else {
    tree_.refit(roomy_);
  }
  find_neighbours(bodies);
  merge_found();
}

void BroadPhase::find_moved(std::span<const RigidBody> bodies) {
  for (const int i : moved_) {
    has_moved_[i] = 0;
  }
  moved_.clear();
  for (const int i : bounded_) {
    if (contains(roomy_[i], bodies[i].bounds)) continue;
    roomy_[i] = with_room(bodies[i]);
    has_moved_[i] = 1;
    moved_.push_back(i);
  }
}

bool BroadPhase::is_near(const RigidBody& plane, int body) const {
  if (plane.motion != Motion::fixed) return true;
  const Bounds& box = roomy_[body];
  const Vec3& normal = plane.collider.axes[2];
  return dot(0.5 * (box.low + box.high) - plane.collider.position, normal) <=
         dot(0.5 * (box.high - box.low), absolute(normal));
}

void BroadPhase::find_neighbours(std::span<const RigidBody> bodies) {
  found_.clear();
  for (const int i : moved_) {
    tree_.for_each_overlap(roomy_[i], [&](int other) {
      if (has_moved_[other] == 0 || other > i) add_if_able(found_, i, other);
    });
    for (const int plane : planes_) {
      if (is_near(bodies[plane], i)) add_if_able(found_, i, plane);
    }
  }
  std::sort(found_.begin(), found_.end(), [](const Pair& a, const Pair& b) { return comes_before(a, b); });
}

// A pair with a body that moved stays only if it was found again.
void BroadPhase::merge_found() {
  merged_.clear();
  auto next = found_.begin();
  const auto add_next = [&] {
    merged_.push_back({next->a, next->b, take_slot()});
    ++next;
  };
  for (const Pair& pair : pairs_) {
    while (next != found_.end() && comes_before(*next, pair)) add_next();
    const bool found_again = next != found_.end() && !comes_before(pair, *next);
    if (found_again) ++next;
    if (found_again || (has_moved_[pair.a] == 0 && has_moved_[pair.b] == 0)) {
      merged_.push_back(pair);
    } else {
      free_slots_.push_back(pair.slot);
    }
  }
  while (next != found_.end()) add_next();
  pairs_.swap(merged_);
}

int BroadPhase::take_slot() {
  if (free_slots_.empty()) return slot_count_++;
  const int slot = free_slots_.back();
  free_slots_.pop_back();
  return slot;
}

}  // namespace slipcheck::solver
