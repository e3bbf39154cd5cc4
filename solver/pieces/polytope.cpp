#include "solver/pieces/polytope.hpp"

#include <algorithm>
#include <map>

namespace slipcheck::solver {
namespace {

// The mean over its fan, since a face is flat only to `face_flatness`.
Vec3 normal_of_face(const std::vector<int>& face, const std::vector<Vec3>& corners) {
  Vec3 area;
  for (std::size_t i = 2; i < face.size(); ++i)
    area += cross(corners[face[i - 1]] - corners[face[0]], corners[face[i]] - corners[face[0]]);
  return direction(area);
}

}  // namespace

Polytope polytope_of(const Polyhedron& hull) {
  Polytope polytope{.corners = hull.corners, .faces = hull.faces};
  polytope.neighbours.resize(hull.corners.size());
  std::map<std::pair<int, int>, int> first_faces;  // by edge
  for (int index = 0; index < std::ssize(hull.faces); ++index) {
    const std::vector<int>& face = hull.faces[index];
    polytope.directions.push_back(normal_of_face(face, hull.corners));
    for (std::size_t i = 0; i < face.size(); ++i) {
      const int from = face[i];
      const int to = face[(i + 1) % face.size()];
      polytope.neighbours[from].push_back(to);
      const auto [known, is_new] = first_faces.emplace(std::minmax(from, to), index);
      if (!is_new) polytope.arcs.push_back({from, to, known->second, index});
    }
  }
  return polytope;
}

const Polytope& unit_point() {
  static const Polytope point{.corners = {Vec3{}}, .neighbours = {{}}};
  return point;
}

const Polytope& unit_segment() {
  static const Polytope segment{.corners = {{0, 0, -1}, {0, 0, 1}},
                                .directions = {{1, 0, 0}, {0, 1, 0}, {-1, 0, 0}, {0, -1, 0}},
                                .arcs = {{0, 1, 0, 1}, {0, 1, 1, 2}, {0, 1, 2, 3}, {0, 1, 3, 0}},
                                .neighbours = {{1}, {0}}};
  return segment;
}

const Polytope& unit_cube() {
  static const Polytope cube = polytope_of(
      {.corners = {{-1, -1, -1},
                   {1, -1, -1},
                   {-1, 1, -1},
                   {1, 1, -1},
                   {-1, -1, 1},
                   {1, -1, 1},
                   {-1, 1, 1},
                   {1, 1, 1}},
       .faces = {{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}}});
  return cube;
}

const Polytope& triangle_layout() {
  static const Polytope triangle{
      .faces = {{0, 1, 2}, {0, 2, 1}},
      .arcs = {{0, 1, 0, 2}, {0, 1, 1, 2}, {1, 2, 0, 3}, {1, 2, 1, 3}, {2, 0, 0, 4}, {2, 0, 1, 4}},
      .neighbours = {{1, 2}, {0, 2}, {0, 1}}};
  return triangle;
}

}  // namespace slipcheck::solver
