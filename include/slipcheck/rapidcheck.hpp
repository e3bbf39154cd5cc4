#pragma once

// The suite's scenes as RapidCheck generators, for properties of your own:
//
//   RC_GTEST_PROP(MyEngine, NeverGainsEnergy, ()) {
//     MyEngine engine;
//     const slipcheck::Scene scene = *slipcheck::gen::scenes(engine.info());
//     RC_ASSERT(...);
//   }
//
// A value shrinks by running its generator again on simpler choices, never by editing the value. So a
// shrunk scene keeps all that its generator promises. Link RapidCheck yourself.

#include <rapidcheck.h>

#include <algorithm>
#include <cstdint>
#include <ostream>
#include <utility>
#include <vector>

#include "slipcheck/generate.hpp"
#include "slipcheck/simulation.hpp"

namespace slipcheck::gen {
namespace detail {

using Choices = std::vector<std::uint32_t>;

// The largest changes first: blocks of choices set to 0, which gives each draw its simplest value, and then
// single choices moved towards 0 by bisection. That stops at 1/256 of their range, which bounds the search.
inline rc::Seq<Choices> simpler_choices(const Choices& choices) {
  struct Edit {
    std::size_t first;
    std::size_t count;
    std::uint32_t value;
  };
  std::vector<Edit> edits;
  for (const std::size_t block : {16, 4, 1}) {
    for (std::size_t first = 0; first < choices.size(); first += block) {
      const std::span part = std::span(choices).subspan(first, std::min(block, choices.size() - first));
      if (std::ranges::max(part) > 0) edits.push_back({first, part.size(), 0});
    }
  }
  constexpr std::uint32_t finest_step = 1U << 24U;
  for (std::size_t at = 0; at < choices.size(); ++at) {
    for (std::uint32_t step = choices[at] / 2; step >= finest_step; step /= 2)
      edits.push_back({at, 1, choices[at] - step});
  }
  return rc::seq::map(rc::seq::fromContainer(std::move(edits)), [choices](const Edit& edit) {
    Choices simpler = choices;
    std::ranges::fill(std::span(simpler).subspan(edit.first, edit.count), edit.value);
    return simpler;
  });
}

}  // namespace detail

// The values of `make`, a function from Draw& to a std::optional. Where it gives nothing, other choices are
// tried; if it never gives anything, RapidCheck gives up and the property does not pass. `ranges`
// become Draw::ranges.
template <class Make>
// NOLINTNEXTLINE(performance-unnecessary-value-param): by value, so that a function decays to a pointer
auto drawn(Make make, const SceneRanges& ranges = {}) {
  const rc::Gen<detail::Choices> choices = [make, ranges](rc::Random random, int /*size*/) {
    detail::Choices tape(Draw::tape_length);
    for (std::uint32_t& choice : tape) choice = static_cast<std::uint32_t>(random.next());
    // Choices that the generator never reads would only slow the shrinking.
    Draw draw(tape, ranges);
    make(draw);
    tape.resize(std::min(draw.used(), tape.size()));
    return rc::shrinkable::shrinkRecur(std::move(tape), &detail::simpler_choices);
  };
  const auto maybe = rc::gen::map(choices, [make, ranges](const detail::Choices& tape) {
    Draw draw(tape, ranges);
    return make(draw);
  });
  return rc::gen::map(rc::gen::suchThat(maybe, [](const auto& value) { return value.has_value(); }),
                      [](auto value) { return std::move(*value); });
}

// The scenes of draw_scene.
inline rc::Gen<Scene> scenes(const EngineInfo& engine = make_float_engine()->info(),
                             const SceneRanges& ranges = {}) {
  return drawn([engine](Draw& draw) { return draw_scene(draw, engine); }, ranges);
}

// The trials that the gate draws for a law, such as find_law("coulomb-slide"), with the shapes of
// draw_trial_with.
inline rc::Gen<Trial> trials(const Law& law, const EngineInfo& engine = make_float_engine()->info(),
                             const SceneRanges& ranges = {}) {
  const auto make = [generate = law.generate, engine](Draw& draw) {
    return draw_trial_with(generate, draw, engine);
  };
  return drawn(make, ranges);
}

}  // namespace slipcheck::gen

namespace slipcheck {

// RapidCheck prints a counterexample with these, as a case file.
inline void showValue(const Scene& scene, std::ostream& out) { out << case_file_text(scene); }

inline void showValue(const Trial& trial, std::ostream& out) {
  showValue(trial.scene, out);
  for (const auto& [name, value] : trial.parameters) out << "# parameter " << name << " = " << value << '\n';
}

}  // namespace slipcheck

// Lets a property take a Scene as an argument.
template <>
struct rc::Arbitrary<slipcheck::Scene> {
  static rc::Gen<slipcheck::Scene> arbitrary() { return slipcheck::gen::scenes(); }
};
