// The probes name the mechanisms that an engine has, and no others.

#include <gmock/gmock.h>

#include <set>

#include "properties/findings/reproduce.hpp"
#include "properties/mutants/mutants.hpp"
#include "properties/tests/miswired.hpp"
#include "properties/trial/settings.hpp"
#include "slipcheck/error.hpp"
#include "slipcheck/simulation.hpp"

namespace slipcheck::findings {
namespace {

using Names = std::set<std::string>;

std::vector<KnownMechanism> probed(const EngineFactory& make) {
  EngineInstance instance(make);
  return probe_mechanisms(instance);
}

Names names_in(const EngineFactory& make) {
  Names names;
  for (const KnownMechanism& known : probed(make)) names.insert(known.mechanism->name);
  return names;
}

EngineFactory model_engine(const ContactModel& model) {
  return [model] { return make_float_engine(model); };
}

// From what each mutant's code does. Every other mutant has none of the mechanisms.
const std::map<std::string, std::string>& mechanism_of_mutant() {
  static const std::map<std::string, std::string> table{{"linear-damping", "damping"},
                                                        {"angular-damping", "damping"},
                                                        {"no-gyroscopic-term", "no-gyroscopic-term"},
                                                        {"inertia-2-percent", "inertia-scale"},
                                                        {"solid-balls", "inertia-from-shape"},
                                                        {"friction-2-percent-high", "friction-scale"},
                                                        {"friction-2-percent-low", "friction-scale"},
                                                        {"friction-product", "combine-rule"},
                                                        {"friction-of-first-body", "combine-rule"},
                                                        {"friction-minimum", "combine-rule"},
                                                        {"square-limit", "square-friction-limit"},
                                                        {"per-axis-tangent-mass", "per-axis-mass"},
                                                        {"restitution-2-percent-high", "restitution-scale"},
                                                        {"restitution-2-percent-low", "restitution-scale"},
                                                        {"restitution-product", "combine-rule"},
                                                        {"restitution-average", "combine-rule"},
                                                        {"gravity-in-bounce", "gravity-in-bounce"},
                                                        {"body-order-sign", "body-order-sign"},
                                                        {"bounce-less-gap", "bounce-less-gap"},
                                                        {"overlap-through-velocity", "overlap-push"}};
  return table;
}

TEST(Probes, FindNothingInSoundSolvers) {
  EXPECT_EQ(names_in(model_engine({})), Names{});
  EXPECT_EQ(
      names_in([] { return make_float_engine({}, {.iterations = 10, .precision = Precision::float64}); }),
      Names{});
}

TEST(Probes, GiveEachMutantItsOwnMechanismAndNoOther) {
  for (const Mutant& mutant : all_mutants()) {
    const auto own = mechanism_of_mutant().find(mutant.name);
    EXPECT_EQ(names_in(mutant.make), own == mechanism_of_mutant().end() ? Names{} : Names{own->second})
        << mutant.name;
  }
}

// Two faults of one kind make a third, and two solves cannot both run. Once gravity counts as approach speed,
// none is left to take out with the wrong sign, and our solver no longer bounces across a gap.
// A ball with a solid's inertia has neither a scaled one nor the unequal moments that show `per-axis-mass`.
bool are_independent(const std::string& a, const std::string& b) {
  const Names pair{mechanism_of_mutant().at(a), mechanism_of_mutant().at(b)};
  return pair.size() == 2 && pair != Names{"square-friction-limit", "per-axis-mass"} &&
         pair != Names{"gravity-in-bounce", "body-order-sign"} &&
         pair != Names{"gravity-in-bounce", "bounce-less-gap"} &&
         pair != Names{"inertia-from-shape", "inertia-scale"} &&
         pair != Names{"inertia-from-shape", "per-axis-mass"};
}

// A fault that replaces a pair's value would undo one that came before it.
bool replaces_value(const std::string& mutant) { return mechanism_of_mutant().at(mutant) == "combine-rule"; }

TEST(SlowProbes, NameBothMechanismsOfEveryPairOfMutants) {
  for (const auto& [a, first] : mechanism_of_mutant()) {
    for (const auto& [b, second] : mechanism_of_mutant()) {
      if (a >= b || !are_independent(a, b)) continue;
      const std::string both =
          replaces_value(b) ? std::string(b).append("+").append(a) : std::string(a).append("+").append(b);
      EXPECT_EQ(names_in(mutant_engine(both)), (Names{first, second})) << both;
    }
  }
}

TEST(Probes, NameTheContactModels) {
  const std::vector<std::pair<ContactModel, Names>> models{
      {{.friction = FrictionModel::pyramid}, {"square-friction-limit"}},
      {{.friction = FrictionModel::patch}, {"patch-friction"}},
      {{.friction = FrictionModel::none}, {"no-friction"}},
      {{.lever_arm = LeverArm::midpoint}, {"lever-arm"}},
      {{.lever_arm = LeverArm::per_body}, {"lever-arm"}},
      {{.spin = SpinModel::momentum_cap}, {}},
      {{.detect = Detection::swept}, {"ghost-contact"}},
      {{.detect = Detection::fixed}, {"ghost-contact", "late-contact"}},
      {{.contact = NormalModel::soft}, {"soft-contact", "lever-arm", "late-contact"}},
      {{.friction = FrictionModel::pyramid, .contact = NormalModel::soft},
       {"soft-contact", "inner-pyramid", "lever-arm", "late-contact"}},
      {{.friction = FrictionModel::patch, .lever_arm = LeverArm::midpoint, .detect = Detection::swept},
       {"patch-friction", "lever-arm", "ghost-contact"}}};
  for (const auto& [model, names] : models) EXPECT_EQ(names_in(model_engine(model)), names);
}

TEST(Probes, MeasureTheSizeOfAMechanism) {
  const auto last = [](const EngineFactory& make) {
    const std::vector<KnownMechanism> known = probed(make);
    return known.at(known.size() - 1).detected;
  };
  EXPECT_EQ(last(mutant_engine("friction-2-percent-low")).title, "Friction is 2 % too low");
  EXPECT_EQ(last(mutant_engine("inertia-2-percent")).title, "Inertia is 2 % too high");
  EXPECT_THAT(last(mutant_engine("linear-damping")).measured,
              testing::HasSubstr("velocity is damped at 0.01 a second"));
  EXPECT_THAT(last(mutant_engine("overlap-through-velocity")).measured,
              testing::HasSubstr("20 % of an overlap"));
  EXPECT_THAT(
      last(model_engine({.contact = NormalModel::soft, .solref_time = 0.05, .solref_damping = 0.7})).measured,
      testing::HasSubstr("50 ms and a damping ratio of 0.7"));
}

TEST(Probes, MakeDoWithTheShapesThatAnEngineHas) {
  for (const char* pair : {"box-sphere", "box-plane", "box-box", "plane-sphere"}) {
    const EngineFactory whole = mutant_engine("friction-2-percent-high+linear-damping");
    EngineInfo info = whole()->info();
    info.pairs = {pair};
    EXPECT_EQ(names_in(declaring({"", whole, info}, info).make), (Names{"friction-scale", "damping"}))
        << pair;
  }
}

EngineFactory miswired(const toy::Slip& slip, const EngineFactory& make = model_engine({})) {
  return [=, info = make()->info()] { return std::make_unique<toy::Miswired>(info, make(), slip); };
}

EngineFactory with_only_balls(const EngineFactory& whole, bool has_loads) {
  EngineInfo info = whole()->info();
  info.pairs = {"plane-sphere"};
  if (!has_loads) std::erase(info.features, "loads");
  return declaring({"", whole, info}, info).make;
}

void take_inertia_from_shape(Scene& scene) {
  for (Body& body : scene.bodies) {
    if (body.motion == Motion::dynamic) body.inertia = solid_inertia(body);
  }
}

// A ball with equal moments keeps its axis of spin too, so that alone shows no missing term.
TEST(Probes, TellEqualMomentsFromAMissingGyroscopicTerm) {
  const auto take_first_moment = [](Scene& scene) {
    for (Body& body : scene.bodies) body.inertia = body.inertia.x * Vec3{1, 1, 1};
  };
  for (const bool has_loads : {true, false}) {
    EXPECT_EQ(names_in(with_only_balls(miswired(take_inertia_from_shape), has_loads)),
              Names{"inertia-from-shape"});
    EXPECT_EQ(names_in(with_only_balls(miswired(take_first_moment), has_loads)), Names{});
    EXPECT_EQ(names_in(with_only_balls(mutant_engine("no-gyroscopic-term"), has_loads)),
              Names{"no-gyroscopic-term"});
  }
  EXPECT_EQ(names_in(miswired(take_first_moment)), Names{});
  EXPECT_EQ(names_in(miswired(take_inertia_from_shape)), Names{"inertia-from-shape"});
  EXPECT_EQ(names_in(miswired(take_inertia_from_shape, mutant_engine("no-gyroscopic-term"))),
            (Names{"inertia-from-shape", "no-gyroscopic-term"}));
}

TEST(Probes, NameValuesThatAnAdapterLosesOrDistorts) {
  EXPECT_EQ(names_in(miswired([](Scene& scene) { scene.world.friction = 0; })), Names{"no-friction"});
  EXPECT_EQ(names_in(miswired([](Scene& scene) { scene.world.restitution = 0; })), Names{"no-restitution"});
  EXPECT_EQ(names_in(miswired([](Scene& scene) { scene.world.friction *= 1.2 * scene.world.friction; })),
            (Names{"combine-rule", "friction-scale"}));
  // The geometric mean with a default of 0.05 is half of that with 0.2, but nothing is scaled.
  EXPECT_EQ(
      names_in(miswired([](Scene& scene) { scene.world.friction = std::sqrt(0.05 * scene.world.friction); })),
      Names{});
}

// A free body's velocity after k steps is (1 − share)^k of its first.
class DampedEachStep final : public Engine {
 public:
  EngineInfo info() const override { return engine_->info(); }

  Outcome run(const Scene& scene, const RunOptions& options) override {
    Outcome outcome = engine_->run(scene, options);
    double left = 1;
    for (Frame& frame : outcome.trajectory.states) {
      for (BodyState& state : frame) state.velocity = left * state.velocity;
      left *= 1 - 0.0005;
    }
    return outcome;
  }

 private:
  std::unique_ptr<Engine> engine_ = make_float_engine();
};

TEST(Probes, MeasureDampingThatIsAShareOfEachStep) {
  EngineInstance instance([] { return std::make_unique<DampedEachStep>(); });
  ProbeRig rig(instance);
  EXPECT_EQ(probe_damping(rig).value_or(Detected{}).measured, "velocity is damped by 0.05 % a step");
}

TEST(Mutants, WithTwoSolvesAreRefused) {
  EXPECT_THROW(mutant_engine("square-limit+per-axis-tangent-mass"), InputError);
  EXPECT_THROW(mutant_engine("creep+"), InputError);
}

}  // namespace
}  // namespace slipcheck::findings
