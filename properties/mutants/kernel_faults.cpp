// Faults inside the sweep: the solver's kernel on scalars, with a model that gets one thing wrong. They go
// without the direct method, which would solve the right problem.

#include <utility>

#include "properties/mutants/fault.hpp"
#include "solver/kernel/stages-inl.hpp"
#include "solver/models/point_friction-inl.hpp"

namespace slipcheck::mutants {
namespace {

using namespace solver::HWY_NAMESPACE;
using V = Lanes<float>;
using Tangents = std::array<Row<V>, 2>;

struct PerAxisMass : DiscLimit<V> {
  static void prepare(Tangents& tangent, const Rows<V>& rows, const Geometry<V>& geometry,
                      const PointGeometry<V>& point) {
    make_tangent_rows(tangent, rows, geometry, point);
  }
};

struct ClampedIncrement : DiscLimit<V> {
  static void solve(Visit<V>& visit, Tangents& tangent, V limit) {
    const V so_far_1 = std::exchange(tangent[0].impulse, zero<V>());
    const V so_far_2 = std::exchange(tangent[1].impulse, zero<V>());
    solve_disc(visit, tangent, limit);
    tangent[0].impulse += so_far_1;
    tangent[1].impulse += so_far_2;
  }
};

// Starts each step without friction, so that the excess does not also pile up from step to step.
struct FrictionIncrements : PointFriction<V, ClampedIncrement> {
  static void warm_start(Rows<V>& rows, Visit<V>& visit) {
    for (int i = 0; i < rows.count; ++i)
      rows.point[i].tangent[0].impulse = rows.point[i].tangent[1].impulse = zero<V>();
    PointFriction::warm_start(rows, visit);
  }
};

struct NormalIncrements : Cone<V> {
  static void solve_normal(Rows<V>& rows, Visit<V>& visit, int i) {
    Row<V>& row = rows.point[i].normal;
    solve_unilateral(visit, row, along_normal, Min(visit.velocity(row, along_normal), zero<V>()));
  }
};

// The cached pair of numbers is applied along tangents that follow the slip, but is counted along the
// rows' own.
struct StaleBasis : Cone<V> {
  static void warm_start(Rows<V>& rows, Visit<V>& visit) {
    Cone<V>::warm_start(rows, visit);
    for (int i = 0; i < rows.count; ++i) {
      const Tangents& tangent = rows.point[i].tangent;
      const V slip = Sqrt(tangent[0].bias * tangent[0].bias + tangent[1].bias * tangent[1].bias);
      if (!any_positive(slip)) continue;
      const V cosine_less_one = tangent[0].bias / slip - splat<V>(1);
      const V sine = tangent[1].bias / slip;
      visit.push(tangent[0], along_t1, cosine_less_one * tangent[0].impulse - sine * tangent[1].impulse);
      visit.push(tangent[1], along_t2, sine * tangent[0].impulse + cosine_less_one * tangent[1].impulse);
    }
  }
};

// The previous step's normal impulse sets the limit.
struct LaggingLimit : Cone<V> {
  static constexpr bool is_soft = true;  // for a spare field in each point

  static void prepare(Rows<V>& rows, const Geometry<V>& geometry) {
    Cone<V>::prepare(rows, geometry);
    for (int i = 0; i < rows.count; ++i) previous_load(rows, i) = rows.point[i].normal.impulse;
  }

  static void solve_friction(Rows<V>& rows, Visit<V>& visit, int i) {
    solve_disc(visit, rows.point[i].tangent, rows.friction * previous_load(rows, i));
  }

  static V& previous_load(Rows<V>& rows, int i) { return rows.soft[i].softness; }
};

struct RollingByAxis : Rolling<V> {
  static void solve(RollingRows<V>& rolling, const Rows<V>& rows, Visit<V>& visit) {
    for (Row<V>& row : rolling.about) solve_interval(visit, row, as_couple, limit(rolling, rows));
  }
};

struct SquareRollingLimit : Cone<V> {
  using RollingModel = RollingByAxis;
};

template <class Model>
solver::Method<float> sweeps_of() {
  return {Stages<float, Model>::make(), nullptr};
}

constexpr std::array kernel_table{
    Fault{.name = "per-axis-tangent-mass",
          .about = "each tangent is divided by its own mass before the pair is scaled to the disc",
          .method = sweeps_of<PointFriction<V, PerAxisMass>>},
    Fault{.name = "friction-clamps-increment",
          .about = "each sweep's friction is clamped instead of the total",
          .method = sweeps_of<FrictionIncrements>,
          .iterations = 10},
    Fault{.name = "normal-clamps-increment",
          .about = "no sweep may take back part of a normal impulse",
          .method = sweeps_of<NormalIncrements>},
    Fault{.name = "stale-tangent-basis",
          .about = "the warm start applies friction in another tangent basis than it is counted in",
          .method = sweeps_of<StaleBasis>},
    Fault{.name = "lagging-friction-limit",
          .about = "friction is limited by the previous step's normal impulse",
          .method = sweeps_of<LaggingLimit>},
    Fault{.name = "rolling-friction-by-axis",
          .about = "rolling friction is clamped about each tangent by itself",
          .method = sweeps_of<SquareRollingLimit>},
};

}  // namespace

std::span<const Fault> kernel_faults() { return kernel_table; }

}  // namespace slipcheck::mutants
