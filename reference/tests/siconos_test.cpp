// The reference beside Siconos, on problems that have one answer.

#include <gtest/gtest.h>

#include <array>
#include <random>
#include <vector>

#include "reference/fclib/fclib.hpp"
#include "reference/stepper.hpp"
#include "reference/tests/scenes.hpp"
#include "reference/tests/siconos_peer.hpp"

namespace slipcheck::reference {
namespace {

// A ball's contact has one solution at any friction, and so has a box's corner at low friction. A face
// that slides without spin has many impulses, but one velocity.
TEST(Siconos, AgreesWhereTheSolutionIsUnique) {
  std::mt19937 random(1);
  const auto any = [&] { return std::uniform_real_distribution<double>(-1, 1)(random); };
  for (int trial = 0; trial < 300; ++trial) {
    const Vec3 velocity{any(), any(), -1 + any() / 2}, spin{any(), any(), any()};
    const Quat on_corner = rotation({0.4 + any() / 10, 0.5 + any() / 10, 0});
    const Vec3 half{0.1, 0.1, 0.1};
    const Vec3 vertical = rotate(inverse(on_corner), {0, 0, 1});
    const double height = 0.1 * (std::abs(vertical.x) + std::abs(vertical.y) + std::abs(vertical.z));
    const std::array scenes{scene_of({floor_plane(), ball(0.1, {{0, 0, 0.1}, {}, velocity, 10 * spin})}),
                            scene_of({floor_plane(), box(half, {{0, 0, height}, on_corner, velocity, spin})}),
                            slab_scene({velocity.x, velocity.y, 0})};
    Scene scene = scenes.at(trial % 3);
    scene.world.friction = (trial % 3 == 0 ? 1 : 0.2) * (1.01 + any());
    const LocalProblem problem = problem_of_step(scene, 0);
    const std::vector<double> r = SiconosPeer(problem).solve(1e-14, 100'000);
    Vec3 impulse;
    for (std::size_t row = 0; row < r.size(); row += 3) impulse += Vec3{r[row + 1], r[row + 2], r[row]};
    Stepper stepper(scene, {});
    ASSERT_LE(stepper.step(), 1e-30);
    const Vec3 expected = scene.bodies[1].start.velocity + 0.005 * scene.world.gravity + impulse;
    EXPECT_LT(norm(stepper.states()[1].velocity - expected), 1e-10) << trial;
  }
}

}  // namespace
}  // namespace slipcheck::reference
