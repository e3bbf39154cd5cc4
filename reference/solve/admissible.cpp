#include "reference/solve/admissible.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "reference/solve/linear.hpp"

namespace slipcheck::reference {
namespace {

using Column = std::vector<double>;

double inner(const Column& a, const Column& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

void add_scaled(Column& sum, double weight, const Column& column) {
  for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += weight * column[i];
}

// The directions that a friction block's impulse may take: within `spread` radians of `heading`.
struct Arc {
  const Block<Real>* block = nullptr;
  double limit = 0;  // per unit of the normal impulse
  double heading = 0;
  double spread = 0;
};

// One edge of a contact's set of admissible impulses, with a unit effect.
struct Edge {
  std::vector<Term<double>> impulses;
  Column effect;
};

class AdmissibleSet {
 public:
  AdmissibleSet(const RowProblem& problem, const Claim& claim, const Metric& metric)
      : arcs_(problem.rows.size()) {
    const std::vector<double> y = converted<double>(row_velocities(problem, claim.changes));
    for (const Row& row : problem.rows) {
      Column& effect = effects_.emplace_back(6 * claim.changes.size());
      for (const Side& side : row.sides) {
        if (side.body < 0) continue;
        const Measured measured = metric(side.body, side.response);
        std::copy(measured.begin(), measured.end(), effect.begin() + std::ptrdiff_t{6} * side.body);
      }
    }
    for (const Block<Real>& block : problem.blocks) {
      const int row = block.row;
      if (block.kind == BlockKind::push && y[row] <= claim.slack[row]) loaded_.push_back(row);
      const double across = block.size == 2 ? y[row + 1] : 0;
      const double slip = std::hypot(y[row], across);
      const double spread = slip > claim.slack[row] ? std::asin(claim.slack[row] / slip) : std::numbers::pi;
      for (const Term<Real>& term : block.limit) {
        arcs_[term.index].push_back(
            {&block, static_cast<double>(term.weight), std::atan2(-across, -y[row]), spread});
      }
    }
  }

  // The edge that points furthest along `wanted`; it has no impulses if none points that way.
  Edge best_edge(const Column& wanted) const {
    Edge best;
    double most = 0;
    for (const int row : loaded_) {
      Edge edge = best_edge_of(row, wanted);
      const double gain = inner(edge.effect, wanted);
      if (!(gain > most)) continue;
      most = gain;
      best = std::move(edge);
    }
    return best;
  }

 private:
  Edge best_edge_of(int normal_row, const Column& wanted) const {
    Edge edge{{{normal_row, 1}}, Column(wanted.size())};
    for (const Arc& arc : arcs_[normal_row]) {
      const int row = arc.block->row;
      const bool disc = arc.block->size == 2;
      const double angle =
          std::atan2(disc ? inner(effects_[row + 1], wanted) : 0, inner(effects_[row], wanted));
      const double turn = std::remainder(angle - arc.heading, 2 * std::numbers::pi);
      // A single row has only its two ends to choose from.
      const double spread = disc || arc.spread == std::numbers::pi ? arc.spread : 0;
      const double chosen = arc.heading + std::clamp(turn, -spread, spread);
      edge.impulses.push_back({row, arc.limit * std::cos(chosen)});
      if (disc) edge.impulses.push_back({row + 1, arc.limit * std::sin(chosen)});
    }
    for (const Term<double>& term : edge.impulses) add_scaled(edge.effect, term.weight, effects_[term.index]);
    const double length = std::sqrt(inner(edge.effect, edge.effect));
    for (double& value : edge.effect) value /= length;
    for (Term<double>& term : edge.impulses) term.weight /= length;
    return edge;
  }

  std::vector<Column> effects_;         // by row
  std::vector<int> loaded_;             // the normal rows that may push
  std::vector<std::vector<Arc>> arcs_;  // by normal row
};

// Lawson and Hanson's inner loop: the least-squares amounts of the edges, dropping any that would go
// negative on the way there.
void refit(std::vector<Edge>& edges, Column& amounts, const Column& target) {
  while (!edges.empty()) {
    std::vector<Column> columns;
    columns.reserve(edges.size());
    for (const Edge& edge : edges) columns.push_back(edge.effect);
    const Column free = least_squares(columns, target);
    double share = 1;
    std::size_t blocking = edges.size();
    for (std::size_t i = 0; i < edges.size(); ++i) {
      if (free[i] > 0) continue;
      const double reach = amounts[i] > 0 ? amounts[i] / (amounts[i] - free[i]) : 0;
      if (reach > share) continue;
      share = reach;
      blocking = i;
    }
    for (std::size_t i = 0; i < edges.size(); ++i) amounts[i] += share * (free[i] - amounts[i]);
    if (blocking == edges.size()) return;
    edges.erase(edges.begin() + static_cast<std::ptrdiff_t>(blocking));
    amounts.erase(amounts.begin() + static_cast<std::ptrdiff_t>(blocking));
  }
}

}  // namespace

// Non-negative least squares, over the endless edges of the cones: each round adds the most useful one.
std::vector<Twist> nearest_admissible(const RowProblem& problem, const Claim& claim, const Metric& metric,
                                      double enough) {
  constexpr int most_rounds = 1000;
  const AdmissibleSet admissible(problem, claim, metric);
  Column target;
  for (int body = 0; body < problem.bodies; ++body) {
    const Measured measured = metric(body, claim.changes[body]);
    target.insert(target.end(), measured.begin(), measured.end());
  }
  std::vector<Edge> edges;
  Column amounts, remainder = target;
  for (int round = 0; round < most_rounds && inner(remainder, remainder) > enough * enough; ++round) {
    Edge edge = admissible.best_edge(remainder);
    if (edge.impulses.empty()) break;
    edges.push_back(std::move(edge));
    amounts.push_back(0);
    refit(edges, amounts, target);
    const double before = inner(remainder, remainder);
    remainder = target;
    for (std::size_t i = 0; i < edges.size(); ++i) add_scaled(remainder, -amounts[i], edges[i].effect);
    if (inner(remainder, remainder) >= before) break;
  }
  std::vector<Real> impulses(problem.rows.size());
  for (std::size_t i = 0; i < edges.size(); ++i) {
    for (const Term<double>& term : edges[i].impulses) impulses[term.index] += amounts[i] * term.weight;
  }
  return velocity_changes(problem, impulses);
}

}  // namespace slipcheck::reference
