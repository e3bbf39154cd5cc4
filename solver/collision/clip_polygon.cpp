#include "solver/collision/clip_polygon.hpp"

#include <bit>

namespace slipcheck::solver {
namespace {

using Vertex = ClipPolygon::Vertex;

double squared_distance(const Vertex& a, const Vertex& b) {
  const double x = a.at[0] - b.at[0];
  const double y = a.at[1] - b.at[1];
  return x * x + y * y;
}

// Twice the signed area of the triangle.
double area(const Vertex& a, const Vertex& b, const Vertex& c) {
  return (b.at[0] - a.at[0]) * (c.at[1] - a.at[1]) - (b.at[1] - a.at[1]) * (c.at[0] - a.at[0]);
}

Vertex between(const Vertex& a, const Vertex& b, double share, int feature) {
  const auto mix = [share](double from, double to) { return from + share * (to - from); };
  return {{mix(a.at[0], b.at[0]), mix(a.at[1], b.at[1])}, mix(a.gap, b.gap), feature};
}

template <class Score>
int best_of(int count, const Score& score) {
  int best = 0;
  double highest = score(0);
  for (int i = 1; i < count; ++i) {
    const double value = score(i);
    best = value > highest ? i : best;
    highest = std::max(highest, value);
  }
  return best;
}

}  // namespace

void ClipPolygon::clip(const std::array<double, 2>& half_extents, double tolerance) {
  for (int axis = 0; axis < 2; ++axis) {
    double low = 0;
    double high = 0;
    for (const Vertex& vertex : *this) {
      low = std::min(low, vertex.at[axis]);
      high = std::max(high, vertex.at[axis]);
    }
    if (high > half_extents[axis] + tolerance) clip_side(axis, 1, half_extents[axis], tolerance);
    if (-low > half_extents[axis] + tolerance) clip_side(axis, -1, half_extents[axis], tolerance);
  }
}

// Writes every candidate and counts only those that stay, since which do is hard to predict.
void ClipPolygon::clip_side(int axis, double sign, double limit, double tolerance) {
  if (count_ == 0) return;
  std::array<Vertex, 2 * capacity + 1> kept;
  int count = 0;
  const int side = 2 * axis + (sign > 0 ? 1 : 2);
  const Vertex* from = end() - 1;
  double from_beyond = sign * from->at[axis] - limit;
  for (const Vertex& to : *this) {
    const double to_beyond = sign * to.at[axis] - limit;
    const int feature = 8 * side + (to_beyond > 0 ? 4 : 0) + (from->feature & 3);
    const double drop = std::copysign(std::max(std::abs(from_beyond - to_beyond), tolerance), from_beyond);
    kept[count] = between(*from, to, from_beyond / drop, feature);
    count +=
        std::min(-std::min(from_beyond, to_beyond), std::max(from_beyond, to_beyond)) > tolerance ? 1 : 0;
    kept[count] = to;
    count += to_beyond <= tolerance ? 1 : 0;
    from = &to;
    from_beyond = to_beyond;
  }
  count_ = std::min(count, capacity);
  std::copy_n(kept.begin(), capacity, vertices_.begin());
}

// Among equally deep vertices the outermost wins, so that rounding does not change the choice.
int ClipPolygon::deepest(double tolerance) const {
  const double share = 1.0 / count_;
  Vertex centre{};
  for (const Vertex& vertex : *this) {
    centre.at[0] += share * vertex.at[0];
    centre.at[1] += share * vertex.at[1];
  }
  const double deep = least_gap() + tolerance;
  return best_of(
      count_, [&](int i) { return vertices_[i].gap <= deep ? squared_distance(vertices_[i], centre) : -1; });
}

void ClipPolygon::reduce(double margin, double tolerance) {
  const auto too_far = [margin](const Vertex& vertex) { return vertex.gap > margin; };
  count_ = static_cast<int>(std::remove_if(vertices_.data(), vertices_.data() + count_, too_far) - begin());
  if (count_ <= max_points) return;
  auto& v = vertices_;
  const int first = deepest(tolerance);
  const int second = best_of(count_, [&](int i) { return squared_distance(v[first], v[i]); });
  const int third = best_of(count_, [&](int i) { return std::abs(area(v[first], v[second], v[i])); });
  const double turn = sign_of(area(v[first], v[second], v[third]));
  const int fourth = best_of(count_, [&](int i) {
    if (i == first || i == second || i == third) return -HUGE_VAL;
    return -std::min({turn * area(v[first], v[second], v[i]), turn * area(v[second], v[third], v[i]),
                      turn * area(v[third], v[first], v[i])});
  });
  unsigned chosen = 1U << first | 1U << second | 1U << third | 1U << fourth;
  for (clear(); chosen != 0; chosen &= chosen - 1) add(v[std::countr_zero(chosen)]);
}

}  // namespace slipcheck::solver
