#include "reference/island.hpp"

#include <utility>

#include "reference/disjoint_sets.hpp"

namespace slipcheck::reference {

std::vector<Island> find_islands(const Scene& scene, std::span<const Solid> solids,
                                 std::vector<Manifold> manifolds) {
  if (manifolds.empty()) return {};
  DisjointSets joined(solids.size());
  for (const Manifold& manifold : manifolds) {
    if (solids[manifold.a].dynamic() && solids[manifold.b].dynamic()) joined.join(manifold.a, manifold.b);
  }

  std::vector<Island> islands;
  std::vector<int> island_of_root(solids.size(), -1);
  std::vector<int> place(solids.size(), -1);
  for (Manifold& manifold : manifolds) {
    const std::array bodies{manifold.a, manifold.b};
    int& index = island_of_root[joined.root(solids[manifold.a].dynamic() ? manifold.a : manifold.b)];
    if (index < 0) {
      index = static_cast<int>(islands.size());
      islands.emplace_back();
    }
    Island& island = islands[index];
    Pair& pair = island.pairs.emplace_back(make_pair(scene, solids, std::move(manifold)));
    for (int side = 0; side < 2; ++side) {
      const int body = bodies[side];
      if (solids[body].dynamic() && place[body] < 0) {
        place[body] = static_cast<int>(island.bodies.size());
        island.bodies.push_back(body);
      }
      pair.in_island[side] = place[body];
    }
  }
  return islands;
}

}  // namespace slipcheck::reference
