#pragma once

// What the C++ adapters share. An adapter turns off its engine's conveniences (damping, sleep, speed
// caps), maps the scene exactly, and otherwise keeps the engine's defaults. It never repairs physics.

#include <functional>
#include <memory>
#include <stdexcept>
#include <string>

#include "engines/adapter/geometry.hpp"
#include "engines/adapter/options.hpp"
#include "slipcheck/engine.hpp"

namespace slipcheck::adapter {

// The engine cannot express the scene, for the reason given.
class Unsupported : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// What follows an adapter's switch over the shapes that it maps.
[[noreturn]] inline void decline(Shape shape) {
  throw Unsupported(std::string("the adapter does not map the shape ") + name_of(shape));
}

// One scene, set up in the engine. `body` is an index into the scene's bodies.
class Simulator {
 public:
  Simulator() = default;
  Simulator(const Simulator&) = delete;
  Simulator& operator=(const Simulator&) = delete;
  virtual ~Simulator() = default;

  // Adds to what acts on a dynamic body in the next step only.
  virtual void push(int body, const Vec3& force, const Vec3& torque) = 0;
  virtual void step() = 0;
  virtual BodyState state(int body) const = 0;  // of a body that is not static
};

struct Adapter {
  // `sampling` is added to the features. Values that the arguments set already are taken out of the options.
  EngineInfo info;
  std::function<std::unique_ptr<Simulator>(const Scene&)> build;  // the scene outlives the result
};

// Called for the arguments, and again for each set of options that requests lay over them. So it must leave
// the engine's global settings to `build`.
using Describe = Adapter (*)(Options&);

// An adapter's main. `start` readies the engine, once. Exits 2, with the reason on standard error, for a bad
// option.
int run(int argc, char** argv, Describe describe, void (*start)() = nullptr);

// The pairs of a box, capsule, compound, cylinder, hull or sphere with one of those or of `surfaces`. They
// are spelt out, so that no adapter declares a new shape before it maps it. `collide` may rule some out.
std::vector<std::string> pairs_with(std::vector<Shape> surfaces,
                                    bool (*collide)(Shape solid, Shape other) = nullptr);

// `features`, and `continuous` too if the engine's continuous collision is on.
std::vector<std::string> with_continuous(bool on, std::vector<std::string> features);

template <class Vector>
Vec3 to_vec3(const Vector& v) {
  return {v[0], v[1], v[2]};
}

}  // namespace slipcheck::adapter
