#pragma once

// Which normals a triangle of a surface may give. Each direction is a unit one, from the triangle to a body.

#include <optional>

#include "reference/collision/hull.hpp"

namespace slipcheck::reference {

// To within the root of rounding, which is what a tie in the gap leaves open.
bool is_normal_of_face(const Hull& triangle, const Vec3& normal);

// Whether it comes from an edge or corner from which a neighbouring triangle rises along it. Coplanar and
// concave edges give only such normals. False for a piece that is not of a surface.
bool is_inner_normal(const Hull& piece, const Vec3& normal);

// The plane of a triangle, if the lowest point of the other piece is under it. Near an inner edge that plane
// is the contact's, though the shortest way out of the one triangle is sideways.
std::optional<Distance> face_sunk_into(const Hull& triangle, const Hull& other);

}  // namespace slipcheck::reference
