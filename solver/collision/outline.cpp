#include "solver/collision/outline.hpp"

namespace slipcheck::solver {
namespace {

using Vertex = Outline::Vertex;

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

double Outline::least_gap() const {
  double least = HUGE_VAL;
  for (const Vertex& vertex : *this) least = std::min(least, vertex.gap);
  return least;
}

void Outline::clip(const std::array<double, 2>& half_extents, double tolerance) {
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

void Outline::clip_side(int axis, double sign, double limit, double tolerance) {
  if (count_ == 0) return;
  const Outline whole = *this;
  const int side = 2 * axis + (sign > 0 ? 1 : 2);
  clear();
  const Vertex* from = whole.end() - 1;
  double from_beyond = sign * from->at[axis] - limit;
  for (const Vertex& to : whole) {
    const double to_beyond = sign * to.at[axis] - limit;
    if (std::min(from_beyond, to_beyond) < -tolerance && std::max(from_beyond, to_beyond) > tolerance) {
      const int feature = 8 * side + (to_beyond > 0 ? 4 : 0) + from->feature % 4;
      add(between(*from, to, from_beyond / (from_beyond - to_beyond), feature));
    }
    if (to_beyond <= tolerance) add(to);
    from = &to;
    from_beyond = to_beyond;
  }
}

// Among equally deep vertices the outermost wins, so that rounding does not change the choice.
int Outline::deepest(double tolerance) const {
  Vertex centre{};
  for (const Vertex& vertex : *this) {
    centre.at[0] += vertex.at[0] / count_;
    centre.at[1] += vertex.at[1] / count_;
  }
  const double deep = least_gap() + tolerance;
  return best_of(
      count_, [&](int i) { return vertices_[i].gap <= deep ? squared_distance(vertices_[i], centre) : -1; });
}

void Outline::reduce(double margin, double tolerance) {
  const auto too_far = [margin](const Vertex& vertex) { return vertex.gap > margin; };
  count_ = static_cast<int>(std::remove_if(vertices_.data(), vertices_.data() + count_, too_far) - begin());
  if (count_ <= max_points) return;
  const Outline whole = *this;
  const auto& v = whole.vertices_;
  const int first = deepest(tolerance);
  const int second = best_of(count_, [&](int i) { return squared_distance(v[first], v[i]); });
  const int third = best_of(count_, [&](int i) { return std::abs(area(v[first], v[second], v[i])); });
  const double turn = sign_of(area(v[first], v[second], v[third]));
  const int fourth = best_of(count_, [&](int i) {
    if (i == first || i == second || i == third) return -HUGE_VAL;
    return -std::min({turn * area(v[first], v[second], v[i]), turn * area(v[second], v[third], v[i]),
                      turn * area(v[third], v[first], v[i])});
  });
  clear();
  for (int i = 0; i < whole.count_; ++i) {
    if (i == first || i == second || i == third || i == fourth) add(v[i]);
  }
}

}  // namespace slipcheck::solver
