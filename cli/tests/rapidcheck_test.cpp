// The public generators, as a user's properties meet them.

#include "slipcheck/rapidcheck.hpp"

#include <gmock/gmock.h>

#include <set>

#include "io/case_file.hpp"
#include "scene/case.hpp"
#include "scene/validate.hpp"

namespace slipcheck {
namespace {

template <class T>
rc::Shrinkable<T> sample(const rc::Gen<T>& generator, std::uint64_t seed) {
  return generator(rc::Random(seed), rc::kNominalSize);
}

// What RapidCheck would report for a property that fails wherever `fails` holds.
template <class T, class Fails>
T counterexample(const rc::Gen<T>& generator, Fails fails, std::uint64_t seed) {
  while (!fails(sample(generator, seed).value())) ++seed;
  return rc::shrinkable::findLocalMin(sample(generator, seed), fails).first;
}

std::ptrdiff_t moving_bodies(const Scene& scene) {
  return std::ranges::count(scene.bodies, Motion::dynamic, &Body::motion);
}

TEST(Generators, GiveValidScenesOfEveryShapeThatPrintAsCaseFiles) {
  std::set<Shape> shapes;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    const Scene scene = sample(rc::gen::arbitrary<Scene>(), seed).value();
    EXPECT_FALSE(find_fault(scene));
    EXPECT_EQ(parse_case(rc::toString(scene), "shown.toml").scene, scene);
    for (const Body& body : scene.bodies) shapes.insert(body.shape);
  }
  EXPECT_EQ(shapes, (std::set{Shape::box, Shape::capsule, Shape::plane, Shape::sphere}));
}

TEST(Generators, StayWithinWhatTheEngineDeclaresAlsoWhileShrinking) {
  const EngineInfo balls{.pairs = {"plane-sphere", "sphere-sphere"}};
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    rc::shrinkable::findLocalMin(sample(gen::scenes(balls), seed), [&](const Scene& scene) {
      EXPECT_EQ(why_unsupported(balls, scene), std::nullopt);
      EXPECT_FALSE(find_fault(scene));
      return moving_bodies(scene) > 1;
    });
  }
}

TEST(Generators, ShrinkASceneToTheFewestBodiesThatFail) {
  const auto is_crowd = [](const Scene& scene) { return moving_bodies(scene) >= 3; };
  for (const std::uint64_t seed : {100, 200, 300})
    EXPECT_EQ(moving_bodies(counterexample(gen::scenes(), is_crowd, seed)), 3);
}

TEST(Generators, ShrinkANumberToTheEdgeOfTheFailure) {
  const rc::Gen<double> speeds = gen::drawn([](Draw& draw) { return std::optional(draw.uniform(0, 256)); });
  const auto is_fast = [](double speed) { return speed > 10; };
  // The last step that bisection tries is less than twice the finest, which is 1 here.
  for (const std::uint64_t seed : {1, 2, 3}) EXPECT_NEAR(counterexample(speeds, is_fast, seed), 11, 1);
}

TEST(Generators, GiveALawsTrialsWithTheirParameters) {
  const Trial trial = sample(gen::trials(find_law("mirror")), 1).value();
  EXPECT_TRUE(trial.parameters.contains("axis"));
  EXPECT_THAT(rc::toString(trial), testing::HasSubstr("# parameter axis"));
}

TEST(Generators, NeverPassAPropertyWithoutAScene) {
  const EngineInfo no_bounce{.pairs = {"plane-sphere"}};
  EXPECT_FALSE(rc::check([&] { *gen::trials(find_law("restitution"), no_bounce); }));
}

}  // namespace
}  // namespace slipcheck
