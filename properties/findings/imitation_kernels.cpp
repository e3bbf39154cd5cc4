#include "properties/findings/imitation_kernels.hpp"

#include "solver/kernel/stages-inl.hpp"
#include "solver/models/patch-inl.hpp"
#include "solver/models/point_friction-inl.hpp"

namespace slipcheck::findings {
namespace {

using namespace solver::HWY_NAMESPACE;
using V = Lanes<double>;

// Undoes make_disc_rows, which gives both tangents one step.
template <class Model, bool is_patch>
struct OwnMasses : Model {
  static void prepare(Rows<V>& rows, const Geometry<V>& geometry) {
    Model::prepare(rows, geometry);
    for (int i = 0; i < (is_patch ? 1 : rows.count); ++i) {
      for (Row<V>& row : rows.point[i].tangent)
        set_mobility(row, geometry.point[i].used, mobility(rows, row));
    }
  }
};

}  // namespace

solver::Method<double> per_axis_sweeps(FrictionModel friction) {
  if (friction == FrictionModel::patch) return {Stages<double, OwnMasses<Patch<V>, true>>::make(), nullptr};
  return {Stages<double, OwnMasses<Cone<V>, false>>::make(), nullptr};
}

}  // namespace slipcheck::findings
