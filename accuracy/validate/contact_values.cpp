#include "accuracy/validate/contact_values.hpp"

#include <algorithm>

namespace slipcheck::validation {

bool has_own_values(const Scene& scene, const Coefficient& coefficient) {
  const auto has_value = [&](const PairOverride& pair) { return (pair.*coefficient.of_pair).has_value(); };
  return has_own(scene, coefficient) || std::ranges::any_of(scene.pairs, has_value);
}

bool uses_world_value(const Scene& scene, const Coefficient& coefficient) {
  const auto is_plain = [&](const Body& body) { return !(body.*coefficient.of_body); };
  const auto is_dynamic = [](const Body& body) { return body.motion == Motion::dynamic; };
  std::int64_t dynamic = 0, others = 0;
  for (const Body& body : scene.bodies) {
    if (is_plain(body)) ++(is_dynamic(body) ? dynamic : others);
  }
  const auto overridden = std::ranges::count_if(scene.pairs, [&](const PairOverride& pair) {
    const Body& a = scene.bodies[pair.bodies[0]];
    const Body& b = scene.bodies[pair.bodies[1]];
    return pair.*coefficient.of_pair && is_plain(a) && is_plain(b) && (is_dynamic(a) || is_dynamic(b));
  });
  return dynamic * (dynamic - 1) / 2 + dynamic * others > overridden;
}

Scene with_one_value(Scene scene, const Coefficient& coefficient, double value) {
  scene.world.*coefficient.of_world = value;
  for (Body& body : scene.bodies) (body.*coefficient.of_body).reset();
  for (PairOverride& pair : scene.pairs) (pair.*coefficient.of_pair).reset();
  // An override of nothing would still shut out the engines that have no overrides.
  std::erase_if(scene.pairs, [](const PairOverride& pair) { return pair == PairOverride{pair.bodies}; });
  return scene;
}

}  // namespace slipcheck::validation
