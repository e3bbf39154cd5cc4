#include "slipcheck/model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "slipcheck/error.hpp"

namespace slipcheck {
namespace {

void require_positive(const char* name, double value) {
  if (!(std::isfinite(value) && value > 0)) {
    throw InputError(fmt::format("{} must be a positive number, not {}", name, value));
  }
}

}  // namespace

void validate(const ContactModel& model) {
  require_positive("static_ratio", model.static_ratio);
  require_positive("solref_time", model.solref_time);
  require_positive("solref_damping", model.solref_damping);
  require_positive("solref_friction_time", model.solref_friction_time.value_or(model.solref_time));
  require_positive("impratio", model.impratio);
  const bool caps_spin = model.spin == SpinModel::momentum_cap;
  if (caps_spin && model.friction == FrictionModel::none) {
    throw InputError("spin=momentum-cap is a kind of friction, so it has no meaning with friction=none");
  }
  if (model.contact != NormalModel::soft) return;
  if (model.friction == FrictionModel::patch) {
    throw InputError("contact=soft has no patch form; use friction=cone, pyramid or none");
  }
  if (caps_spin) throw InputError("contact=soft has no twist row, so spin=momentum-cap has no meaning");
  if (model.lever_arm == LeverArm::per_body) {
    throw InputError("contact=soft acts at the midpoint, so lever_arm=per-body has no meaning");
  }
  if (model.friction != FrictionModel::cone && model.solref_friction_time) {
    throw InputError("solref_friction_time needs friction=cone, which alone has separate tangent rows");
  }
}

double combine(CombineRule rule, double a, double b) {
  switch (rule) {
    case CombineRule::average:
      return (a + b) / 2;
    case CombineRule::geometric_mean:
      return std::sqrt(a * b);
    case CombineRule::product:
      return a * b;
    case CombineRule::min:
      return std::min(a, b);
    case CombineRule::max:
      break;
  }
  return std::max(a, b);
}

}  // namespace slipcheck
