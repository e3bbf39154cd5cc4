// The engine passes over the inertia that a body is given, and takes a multiple of a uniform solid's. That is
// usually a slip of the adapter.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "properties/findings/mechanism.hpp"
#include "properties/findings/mechanisms/acting_inertia.hpp"

namespace slipcheck::findings {
namespace {

// What acts over a uniform solid's moment, on unlike bodies that are given unlike multiples of it.
std::optional<Readings> shares_of_solid(ProbeRig& rig, bool is_slab) try {
  struct Given {
    double size, mass, multiple;
  };
  Readings shares;
  for (const Given& given : {Given{0.25, 1, 0.6}, Given{0.05, 0.1, 1.5}, Given{1, 200, 0.9}}) {
    const Setup setup{.is_slab = is_slab, .size = given.size, .mass = given.mass};
    const Vec3 solid = rig.scene_of(setup).bodies[1].inertia;
    const std::optional<double> acting = acting_moment(rig, setup, given.multiple * solid, {0, 1, 0});
    if (!acting) return std::nullopt;
    shares.values.push_back(*acting / solid.y);
  }
  return shares;
} catch (const ProbeDeclined&) {
  return std::nullopt;  // an engine without boxes can still do it to balls
}

}  // namespace

std::optional<Detected> probe_inertia_from_shape(ProbeRig& rig) {
  constexpr double most_spread = 0.01;  // chosen: the given multiples spread by 90 %
  std::map<Shape, double> scales;
  bool is_of_every_shape = true;
  for (const bool is_slab : {false, true}) {
    const std::optional<Readings> shares = shares_of_solid(rig, is_slab);
    if (!shares) continue;
    if (shares->spread() < most_spread * shares->mean()) {
      scales[rig.scene_of({.is_slab = is_slab}).bodies[1].shape] = shares->mean();
    } else {
      is_of_every_shape = false;
    }
  }
  if (scales.empty()) return std::nullopt;
  std::vector<std::string> words;
  words.reserve(scales.size());
  for (const auto& [shape, scale] : scales) {
    const std::string times = std::abs(scale - 1) < most_spread ? "" : fmt::format("{:.3g} times ", scale);
    words.push_back(fmt::format("a {} turns with {}that of a uniform solid", name_of(shape), times));
  }
  // A shape that was not probed is taken to go with the others, if they all have the fault.
  const auto edit = [=](Scene& scene) {
    for (Body& body : scene.bodies) {
      const auto probed = scales.find(body.shape);
      if (body.motion != Motion::dynamic || (probed == scales.end() && !is_of_every_shape)) continue;
      body.inertia = (probed == scales.end() ? 1 : probed->second) * solid_inertia(body);
    }
  };
  return Detected{"A body does not get the inertia that it was given",
                  fmt::format("whatever inertia it is given, {}", fmt::join(words, ", and ")),
                  [edit](Imitation& imitation) { imitation.scene_edits.emplace_back(edit); }};
}

}  // namespace slipcheck::findings
