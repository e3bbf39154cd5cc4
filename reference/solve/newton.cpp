#include "reference/solve/newton.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

namespace slipcheck::reference {
namespace {

template <class T>
double sum_of_squares(const std::vector<T>& values) {
  double sum = 0;
  for (const T& value : values) sum += std::pow(static_cast<double>(value), 2);
  return sum;
}

// One proximal step: the problem with y + sigma (x - centre) in place of y.
template <class T>
class ProximalStep {
 public:
  ProximalStep(const Problem<T>& problem, const std::vector<T>& centre, double sigma)
      : problem_(problem), centre_(centre), sigma_(sigma) {}

  // Impulses whose defect is within `tolerance`, if a few Newton steps find them.
  std::optional<std::vector<T>> solve(double tolerance) {
    constexpr int most_steps = 10;
    Point point = evaluate(centre_);
    while (steps_ < most_steps) {
      ++steps_;
      if (!descend(point, factor_newton(problem_, point.derivative, sigma_)(point.defect))) break;
      if (largest(point.defect) <= std::max(tolerance, rounding_floor(point.x))) return std::move(point.x);
    }
    return std::nullopt;
  }

  int steps() const { return steps_; }

 private:
  struct Point {
    std::vector<T> x, defect;
    std::vector<Entry<T>> derivative;
    double merit = 0;
  };

  Point evaluate(std::vector<T> x) const {
    std::vector<T> y = velocities(problem_, x);
    const T sigma = sigma_;
    for (std::size_t i = 0; i < y.size(); ++i) y[i] += sigma * (x[i] - centre_[i]);
    Point point{std::move(x)};
    point.derivative.reserve(3 * y.size());
    point.defect = defect(problem_.blocks, point.x, y, &point.derivative);
    point.merit = sum_of_squares(point.defect);
    return point;
  }

  // The first steps are taken whole even if the defect grows: they cross the kinks that a line search
  // would only creep up to.
  bool descend(Point& point, const std::vector<T>& correction) const {
    constexpr int whole_steps = 4;
    constexpr int most_halvings = 8;
    for (int halvings = 0; halvings <= most_halvings; ++halvings) {
      const T length = std::ldexp(1.0, -halvings);
      std::vector<T> x = point.x;
      for (std::size_t i = 0; i < x.size(); ++i) x[i] -= length * correction[i];
      Point next = evaluate(std::move(x));
      if (!std::isfinite(next.merit)) return false;
      if (steps_ <= whole_steps || next.merit < point.merit) {
        point = std::move(next);
        return true;
      }
    }
    return false;
  }

  const Problem<T>& problem_;
  const std::vector<T>& centre_;
  double sigma_;
  int steps_ = 0;
};

}  // namespace

// With D for P's derivative, that of x - P(x - y) is I - D + D (W + sigma).
template <class T>
Inverse<T> factor_newton(const Problem<T>& problem, const std::vector<Entry<T>>& derivative, double sigma) {
  std::vector<Entry<T>> own;
  own.reserve(problem.q.size() + 2 * derivative.size());
  const T one = 1;
  const T weight = sigma;
  for (int i = 0; i < problem.size(); ++i) own.push_back({i, i, one});
  for (const Entry<T>& entry : derivative) own.push_back({entry.row, entry.column, -entry.value});
  // Added last, so that a tiny sigma is not lost against the one.
  for (const Entry<T>& entry : derivative) own.push_back({entry.row, entry.column, weight * entry.value});
  return factor(own, derivative, problem.w);
}

template <class T>
Attempt<T> proximal_newton(const Problem<T>& problem, std::vector<T> x, const NewtonSettings& settings) {
  constexpr double least_sigma = std::is_same_v<T, double> ? 1e-13 : 1e-42;
  double current = residual(problem, x);
  Attempt<T> best{x, current};
  double sigma = settings.sigma;
  for (int steps = 0; steps < settings.most_steps && current > std::max(settings.goal, rounding_floor(x));) {
    ProximalStep<T> step(problem, x, sigma);
    std::optional<std::vector<T>> next = step.solve(0.1 * current);
    steps += step.steps();
    if (!next) {
      sigma *= 8;
      continue;
    }
    x = std::move(*next);
    current = residual(problem, x);
    if (current < best.residual) best = {x, current};
    sigma = std::max(least_sigma, sigma / (step.steps() == 1 ? 100 : 5));
  }
  return best;
}

template Inverse<double> factor_newton(const Problem<double>&, const std::vector<Entry<double>>&, double);
template Attempt<double> proximal_newton(const Problem<double>&, std::vector<double>, const NewtonSettings&);
template Attempt<Real> proximal_newton(const Problem<Real>&, std::vector<Real>, const NewtonSettings&);

}  // namespace slipcheck::reference
