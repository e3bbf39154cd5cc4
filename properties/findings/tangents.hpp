#pragma once

// The usual ways to choose a contact's tangents from its normal. A limit or a mass that goes by the tangents
// gives the same errors on a tilted floor only if they are chosen in the same way.

#include <span>

#include "slipcheck/scene.hpp"

namespace slipcheck::findings {

// Returns one tangent. The faults that depend on it do not tell it from the other, or from their opposites.
using TangentRule = Vec3 (*)(const Vec3& normal);

// Our own solver's comes first. All of them give the x or y axis on a level floor.
std::span<const TangentRule> tangent_rules();

struct Tangents {
  TangentRule rule = tangent_rules().front();
  double turn = 0;  // rad about the normal, from the rule's tangent
};

// The rotation of a scene that makes our solver's tangents fall as `wanted` does in the scene as it is. It
// turns about the normal of the scene's floor, or else about the line between its first two bodies, so other
// contacts keep our own tangents.
Quat turn_to_imitate(const Scene& scene, const Tangents& wanted);

}  // namespace slipcheck::findings
