// MuJoCo's soft contact, in impulses: a row asks for the velocity that the reference acceleration
// gives in one step, and yields to its own impulse by the regulariser R.

#include <algorithm>

#include "reference/models/models.hpp"

namespace slipcheck::reference {
namespace {

// d0 and d1, and the overlap in metres over which the impedance rises from one to the other.
Real least_impedance() { return Real(9) / 10; }
Real most_impedance() { return Real(19) / 20; }
Real impedance_width() { return Real(1) / 1000; }

Real impedance(const Real& gap) {
  const Real x = std::min(Real(1), abs(gap) / impedance_width());
  const Real y = x <= 0.5 ? 2 * x * x : 1 - 2 * (1 - x) * (1 - x);
  return least_impedance() + y * (most_impedance() - least_impedance());
}

// How one row responds.
struct Softness {
  Real damping;      // b, 1/s
  Real restoring;    // -k d gap, m/s^2
  Real regulariser;  // R, 1/kg
};

Real damping(double time_constant, double h) {
  return 2 / (most_impedance() * std::max(time_constant, 2 * h));
}

Softness normal_softness(const Pair& pair, const Contact& contact, double h, const ContactModel& model) {
  const Real d = impedance(contact.gap);
  const Real period = most_impedance() * std::max(model.solref_time, 2 * h) * model.solref_damping;
  return {damping(model.solref_time, h), -d * contact.gap / (period * period),
          (pair.inverse_mass(0) + pair.inverse_mass(1)) * (1 - d) / d};
}

}  // namespace

void add_soft_contact(Formulation& out, const Pair& pair, int index, double h, const ContactModel& model) {
  const Real mu = model.friction == FrictionModel::none ? 0 : pair.friction;
  for (const Contact& contact : pair.manifold.points) {
    if (contact.gap >= 0) continue;
    const Application at = application(pair, contact, LeverArm::midpoint);
    const auto soft_row = [&](const Vector& direction, const Softness& softness) {
      Row row = impulse_row(pair, at, direction);
      const Real u = approach_velocity(pair, row);
      set_target(row, u + h * (softness.restoring - softness.damping * u));
      row.compliance = softness.regulariser;
      return row;
    };
    const Softness normal = normal_softness(pair, contact, h, model);
    const auto [first, second] = tangents(contact.normal);
    Site site{index, at[1], contact.normal, contact.gap};
    if (is_zero(mu) && model.friction != FrictionModel::pyramid) {
      site.normal_rows = {{out.add(BlockKind::push, {soft_row(contact.normal, normal)}), 0}};
    } else if (model.friction == FrictionModel::cone) {
      const Softness tangential{damping(model.solref_friction_time.value_or(model.solref_time), h), 0,
                                normal.regulariser / model.impratio};
      const int row = static_cast<int>(out.problem.rows.size());
      out.add(BlockKind::cone,
              {soft_row(contact.normal, normal), soft_row(first, tangential), soft_row(second, tangential)},
              {{row, mu}});
      site.normal_rows = {{row, 0}};
      site.friction_rows = {{row + 1, rounded(first)}, {row + 2, rounded(second)}};
    } else {
      const Softness edge{normal.damping, normal.restoring,
                          2 * mu * mu / model.impratio * (1 + mu * mu) * normal.regulariser};
      for (const Vector& across : {mu * first, -mu * first, mu * second, -mu * second}) {
        const int row = out.add(BlockKind::push, {soft_row(contact.normal + across, edge)});
        site.normal_rows.push_back({row, 0});
        site.friction_rows.push_back({row, rounded(across)});
      }
    }
    out.sites.push_back(std::move(site));
  }
}

}  // namespace slipcheck::reference
