#include "scene/ranges.hpp"

#include <algorithm>
#include <cmath>

#include "scene/materials.hpp"
#include "scene/shapes/shapes.hpp"

namespace slipcheck {
namespace {

// A share of a range's end. Turning a scene or changing its units moves a number by a few roundings.
constexpr double range_rounding = 1e-12;

// A share of a size. The controls of a symmetry law grow or shrink the bodies by less; see twins.hpp.
constexpr double control_growth = 0.02;

void extend(std::optional<ValueRange>& span, double value) {
  span =
      span ? ValueRange{std::min(span->least, value), std::max(span->most, value)} : ValueRange{value, value};
}

bool is_outside(const std::optional<ValueRange>& span, const std::optional<ValueRange>& range) {
  return span && range &&
         (span->least < (1 - range_rounding) * range->least ||
          span->most > (1 + range_rounding) * range->most);
}

// Every value that the scene gives, and what the rule makes of those of two bodies.
std::optional<ValueRange> span_of(const Scene& scene, const Coefficient& coefficient) {
  const double of_world = scene.world.*coefficient.of_world;
  std::optional<ValueRange> own;
  for (const Body& body : scene.bodies) extend(own, (body.*coefficient.of_body).value_or(of_world));
  std::optional<ValueRange> span = own;
  extend(span, of_world);
  if (has_own(scene, coefficient)) {
    // Every rule grows with both values. Among more than two bodies, this is a bound.
    const bool is_pair = scene.bodies.size() == 2;
    extend(span, combine(scene.world.*coefficient.rule, own->least, is_pair ? own->most : own->least));
    extend(span, combine(scene.world.*coefficient.rule, own->most, is_pair ? own->least : own->most));
  }
  for (const PairOverride& pair : scene.pairs) extend(span, (pair.*coefficient.of_pair).value_or(of_world));
  return span;
}

bool is_among(const std::vector<Shape>& shapes, Shape shape) {
  return shapes.empty() || std::ranges::count(shapes, shape) > 0;
}

bool is_rescaled(const Scene& twin, const Scene& original) {
  if (twin.world.dt != original.world.dt) return true;
  const std::optional<ValueRange> size = span_of(twin).size;
  const std::optional<ValueRange> before = span_of(original).size;
  return size && before &&
         (size->least < (1 - control_growth) * before->least ||
          size->most > (1 + control_growth) * before->most);
}

}  // namespace

SceneSpan span_of(const Scene& scene) {
  SceneSpan span;
  for (const Body& body : scene.bodies) {
    if (body.motion == Motion::fixed) continue;
    span.fastest = std::max(span.fastest, norm(body.start.velocity));
    if (body.motion != Motion::dynamic) continue;
    const Vec3 widths = model_of(body.shape).widths(body);
    for (int axis = 0; axis < 3; ++axis) extend(span.size, widths[axis]);
    extend(span.mass, body.mass);
    extend(span.speed, norm(body.start.velocity));
  }
  return span;
}

bool allows(const SceneRanges& ranges, Shape shape) { return is_among(ranges.shapes, shape); }

std::optional<std::string> key_out_of_range(const Scene& scene, const SceneRanges& ranges) {
  for (const Body& body : scene.bodies) {
    if (body.motion == Motion::dynamic && !allows(ranges, body.shape)) return "shapes";
    if (body.motion != Motion::dynamic && !is_among(ranges.supports, body.shape)) return "supports";
  }
  if (is_outside(span_of(scene, friction_coefficient), ranges.friction)) return "friction";
  if (is_outside(span_of(scene, restitution_coefficient), ranges.restitution)) return "restitution";
  SceneSpan span = span_of(scene);
  extend(span.speed, span.fastest);
  if (is_outside(span.size, ranges.size)) return "size";
  if (is_outside(span.mass, ranges.mass)) return "mass";
  if (is_outside(ValueRange{scene.world.dt, scene.world.dt}, ranges.dt)) return "dt";
  if (is_outside(span.speed, ranges.speed)) return "speed";
  if (ranges.gravity && norm(scene.world.gravity) > (1 + range_rounding) * *ranges.gravity) return "gravity";
  return std::nullopt;
}

std::optional<std::string> twin_key_out_of_range(const Scene& twin, const Scene& original,
                                                 SceneRanges ranges) {
  if (is_rescaled(twin, original)) return std::nullopt;
  // A range as narrow as one size has no room for the controls, which must then be rescaled too.
  if (ranges.size && ranges.size->most < (1 + 4 * control_growth) * ranges.size->least) ranges.size.reset();
  ranges.supports.clear();  // a twin's floor may be the plain one that the scene's is compared with
  return key_out_of_range(twin, ranges);
}

}  // namespace slipcheck
