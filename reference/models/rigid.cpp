// Rigid contact: speculative gaps, Newton's restitution with Moreau's rule, and overlap removal.

#include <algorithm>
#include <limits>

#include "reference/models/models.hpp"

namespace slipcheck::reference {
namespace {

// The velocity that just closes the gap in one step.
Real closing_target(const Real& gap, const Real& h) { return gap > 0 ? -gap / h : Real(); }

bool bounces(const Pair& pair, const Contact& contact, const Row& row, const World& world) {
  if (pair.restitution <= 0 || contact.gap + world.dt * row.q >= 0) return false;
  // What the last step's solution left over is no approach.
  const double leftover = 1e-24 * row.speed;
  return -approach_velocity(pair, row) > Real(world.restitution_threshold) + leftover;
}

// The overlap that is left alone, so that resting contacts stay closed.
double slop(const Pair& pair) {
  double size = std::numeric_limits<double>::infinity();
  for (const Solid* solid : pair.solids) {
    if (solid->dynamic()) size = std::min(size, dimensions_of(*solid->body).smallest);
  }
  return 1e-3 * size;
}

bool too_deep(const Pair& pair) {
  return std::any_of(pair.manifold.points.begin(), pair.manifold.points.end(),
                     [limit = Real(-slop(pair))](const Contact& contact) { return contact.gap < limit; });
}

}  // namespace

NormalRows rigid_normal_rows(const Island& island, const World& world) {
  NormalRows result;
  for (const Pair& pair : island.pairs) {
    std::vector<Row>& rows = result.of_pair.emplace_back();
    rows.reserve(pair.manifold.points.size());
    for (const Contact& contact : pair.manifold.points) {
      rows.push_back(normal_row(pair, contact));
      result.bounces = result.bounces || bounces(pair, contact, rows.back(), world);
    }
  }
  for (std::size_t index = 0; index < island.pairs.size(); ++index) {
    const Pair& pair = island.pairs[index];
    for (std::size_t i = 0; i < pair.manifold.points.size(); ++i) {
      const Contact& contact = pair.manifold.points[i];
      Row& row = result.of_pair[index][i];
      Real target = closing_target(contact.gap, world.dt);
      if (result.bounces) {
        // Without Moreau's rule for the opening contacts, a bounce in a wedge can gain energy.
        const Real rebound = -pair.restitution * approach_velocity(pair, row);
        target = bounces(pair, contact, row, world) ? rebound : std::min(target, rebound);
      }
      set_target(row, target);
    }
  }
  return result;
}

RowProblem overlap_problem(const Island& island, double h) {
  if (std::none_of(island.pairs.begin(), island.pairs.end(), too_deep)) return {};
  Formulation out{.problem = {.bodies = static_cast<int>(island.bodies.size())}};
  for (const Pair& pair : island.pairs) {
    for (const Contact& contact : pair.manifold.points) {
      Row row = normal_row(pair, contact);
      const Real excess = -contact.gap - slop(pair);
      // An open contact may give up what the real velocities leave of its gap.
      const Real target = excess > 0 ? excess / (5 * Real(h)) : closing_target(contact.gap + h * row.q, h);
      row.q = 0;
      row.speed = 0;
      set_target(row, target);
      out.add(BlockKind::push, {row});
    }
  }
  return std::move(out.problem);
}

}  // namespace slipcheck::reference
