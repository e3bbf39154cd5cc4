#include <algorithm>
#include <cmath>

#include "reference/fclib/fclib.hpp"
#include "reference/solve/newton.hpp"
#include "reference/solve/path.hpp"
#include "reference/solve/sweeps.hpp"
#include "scene/interrupt.hpp"

namespace slipcheck::reference {
namespace {

double length(const std::vector<double>& values) {
  const double unit = largest(values);
  if (unit == 0 || std::isinf(unit)) return unit;
  double squares = 0;
  for (const double value : values) squares += (value / unit) * (value / unit);
  return unit * std::sqrt(squares);
}

// The problem in the solvers' form: balanced, and without the tangent rows of frictionless contacts.
class Search {
 public:
  Search(const LocalProblem& given, double goal) : given_(given), goal_(goal) {
    std::vector<int> place(given.q.size(), -1);
    for (int contact = 0; contact < std::ssize(given.mu); ++contact) {
      const int normal = static_cast<int>(rows_.size());
      const double mu = given.mu[contact];
      problem_.blocks.push_back({BlockKind::push, normal, 1});
      if (mu > 0)
        problem_.blocks.push_back({BlockKind::friction, normal + 1, given.dimension - 1, {{normal, mu}}});
      for (int i = 0; i < (mu > 0 ? given.dimension : 1); ++i) {
        rows_.push_back(contact * given.dimension + i);
        place[rows_.back()] = normal + i;
      }
    }
    for (const int row : rows_) {
      std::vector<Term<double>>& terms = problem_.w.emplace_back();
      for (const Term<double>& term : given.w[row]) {
        if (place[term.index] >= 0) terms.push_back({place[term.index], term.weight});
      }
    }
    balance();
    best_.r.resize(given.q.size());
    best_.residual = fclib_residual(given, best_.r);
    best_x_.resize(rows_.size());
  }

  // Sweeps are cheap and often enough. Newton's method finishes most of the rest from there.
  void run() {
    constexpr unsigned rounds = 8;
    const bool direct = can_factor();
    std::vector<double> x = best_x_;
    for (unsigned round = 0; (round < rounds || !direct) && !done(); ++round) {
      for (int batch = 0; batch < (round == 0 ? 10 : 100) && !done(); ++batch) {
        sweep(problem_, x, 20);
        offer(x);
      }
      if (direct && !done()) newton(best_x_, 1e-2);
      if (direct && !done()) walk(round);
    }
  }

  const FclibSolution& best() const { return best_; }

 private:
  bool done() const { return best_.residual <= goal_; }

  // Beyond this, one factorisation may take minutes and gigabytes.
  bool can_factor() const {
    std::size_t entries = 0;
    for (const std::vector<Term<double>>& row : problem_.w) entries += row.size();
    return entries <= 1'000'000;
  }

  void newton(const std::vector<double>& start, double sigma) {
    offer(proximal_newton(problem_, start, {goal_ / 100, sigma, 40, [this] { return done(); }}).x);
  }

  void walk(unsigned seed) {
    const Route route = make_route(problem_, std::max(1.0, largest(best_x_)), seed);
    PathPoint<double> point = path_start(problem_, route);
    const auto try_end = [this](const std::vector<double>& end) { offer(end); };
    follow_path<double>(problem_, route, {1e-15, 300, try_end, [this] { return done(); }}, point);
    if (!done()) newton(point.x, 1e-6);
  }

  void balance() {
    units_ = balancing_factors(problem_.blocks, problem_.w);
    problem_.blocks = balanced<double>(problem_.blocks, units_);
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      problem_.q.push_back(units_[i] * given_.q[rows_[i]]);
      for (Term<double>& term : problem_.w[i]) term.weight *= units_[i] * units_[term.index];
    }
    const double speed = largest(problem_.q);
    for (std::size_t i = 0; i < rows_.size() && speed > 0; ++i) {
      problem_.q[i] /= speed;
      units_[i] *= speed;
    }
  }

  void offer(const std::vector<double>& x) {
    std::vector<double> r(given_.q.size());
    for (std::size_t i = 0; i < x.size(); ++i) r[rows_[i]] = units_[i] * x[i];
    const double residual = fclib_residual(given_, r);
    if (!(residual < best_.residual)) return;
    best_ = {std::move(r), residual};
    best_x_ = x;
  }

  const LocalProblem& given_;
  double goal_;
  Problem<double> problem_;
  std::vector<int> rows_;      // in the given problem
  std::vector<double> units_;  // of impulse
  FclibSolution best_;
  std::vector<double> best_x_;
};

}  // namespace

double fclib_residual(const LocalProblem& problem, const std::vector<double>& r) {
  std::vector<double> error = problem.q;
  for (std::size_t i = 0; i < error.size(); ++i) {
    for (const Term<double>& term : problem.w[i]) error[i] += term.weight * r[term.index];
  }
  for (std::size_t contact = 0; contact < problem.mu.size(); ++contact) {
    const std::size_t n = contact * problem.dimension, end = n + problem.dimension;
    const double mu = problem.mu[contact];
    const auto across = [&] { return std::hypot(error[n + 1], problem.dimension == 3 ? error[n + 2] : 0); };
    error[n] += mu * across();
    for (std::size_t i = n; i < end; ++i) error[i] = r[i] - error[i];
    const double size = across();
    if (size > mu * error[n] || error[n] < 0) {
      error[n] = std::max(0.0, error[n] + mu * size) / (1 + mu * mu);
      for (std::size_t i = n + 1; i < end; ++i) error[i] *= size > 0 ? mu * error[n] / size : 0;
    }
    for (std::size_t i = n; i < end; ++i) error[i] = r[i] - error[i];
  }
  const double scale = length(problem.q);
  return length(error) / (scale > 0 ? scale : 1);
}

FclibSolution solve_fclib(const LocalProblem& problem, double goal, double seconds) {
  const Interruptible work(seconds);
  Search search(problem, goal);
  try {
    search.run();
  } catch (const Interrupted&) {  // NOLINT(bugprone-empty-catch)
    // The best answer so far stands, and its residual says what it is worth.
  }
  return search.best();
}

}  // namespace slipcheck::reference
