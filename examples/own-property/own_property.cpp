// A RapidCheck property of your own, on slipcheck's scenes. Put your engine in the float solver's place.

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <slipcheck/rapidcheck.hpp>

using namespace slipcheck;

RC_GTEST_PROP(MyEngine, AShorterRunIsTheStartOfALongerOne, ()) {
  const std::unique_ptr<Engine> engine = make_float_engine();
  const Scene scene = *gen::scenes(engine->info());
  Scene longer = scene;
  longer.world.steps += *rc::gen::inRange(1, 10);

  const Outcome part = engine->run(scene, {});
  const Outcome whole = engine->run(longer, {});
  RC_ASSERT(part.status == Outcome::Status::ok && whole.status == Outcome::Status::ok);
  RC_ASSERT(part.trajectory.states.back() == whole.trajectory.states[scene.world.steps]);
}
