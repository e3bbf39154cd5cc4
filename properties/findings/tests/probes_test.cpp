// The probes name the mechanisms that an engine has, and no others.

#include <gmock/gmock.h>

#include <set>

#include "properties/findings/reproduce.hpp"
#include "properties/mutants/mutants.hpp"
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
bool are_independent(const std::string& a, const std::string& b) {
  const Names pair{mechanism_of_mutant().at(a), mechanism_of_mutant().at(b)};
  return pair.size() == 2 && pair != Names{"square-friction-limit", "per-axis-mass"} &&
         pair != Names{"gravity-in-bounce", "body-order-sign"} &&
         pair != Names{"gravity-in-bounce", "bounce-less-gap"};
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
      {{.friction = FrictionModel::none}, {}},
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

TEST(Mutants, WithTwoSolvesAreRefused) {
  EXPECT_THROW(mutant_engine("square-limit+per-axis-tangent-mass"), InputError);
  EXPECT_THROW(mutant_engine("creep+"), InputError);
}

}  // namespace
}  // namespace slipcheck::findings
