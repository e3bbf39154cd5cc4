#include "properties/measure/effect.hpp"

#include "properties/measure/mechanics.hpp"

namespace slipcheck {

double momentum_in_play(const Scene& scene, const Magnitudes& sizes) {
  double lightest = HUGE_VAL;
  for (const Body& body : scene.bodies) {
    if (is_dynamic(body)) lightest = std::min(lightest, body.mass);
  }
  return lightest * speed_in_play(sizes);
}

}  // namespace slipcheck
