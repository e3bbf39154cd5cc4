#include <gmock/gmock.h>

#include <set>

#include "io/profile_file.hpp"
#include "properties/fuzz/campaign.hpp"
#include "properties/gate/cases.hpp"
#include "properties/gate/gate.hpp"
#include "properties/gate/profiles.hpp"
#include "properties/mutants/mutants.hpp"
#include "properties/result/verdict.hpp"
#include "properties/tests/coasting.hpp"
#include "properties/tests/miswired.hpp"
#include "scene/shapes/shapes.hpp"
#include "slipcheck/error.hpp"
#include "slipcheck/simulation.hpp"

namespace slipcheck {
namespace {

using testing::HasSubstr;

const EngineFactory sound = [] { return make_float_engine(); };

Profile profile_from(const std::string& tables) {
  return parse_profile("format = 1\n" + tables, "mine.toml");
}

Settings under(const Profile& profile, std::int64_t trials) {
  return {.trials = trials, .judging = {.profile = profile}, .control = sound};
}

EngineUnderTest target_of(const EngineFactory& make) { return {"engine", make, make()->info()}; }

Result judged(const std::string& law, const Settings& settings, const EngineFactory& make = sound) {
  return run_gate({.laws = {&find_law(law)}, .shrink = Shrink::nothing}, target_of(make), settings).front();
}

// Every number that a profile bounds, of every scene that an engine is sent. It shares no code with the
// ranges.
class Recorder {
 public:
  EngineUnderTest watching(const EngineFactory& make) {
    return target_of([this, make] {
      return std::make_unique<toy::Miswired>(make()->info(), make(), [this](Scene& scene) { note(scene); });
    });
  }

  std::map<std::string, std::vector<double>> values;
  std::set<Shape> shapes;

 private:
  void note(const Scene& scene) {
    const World& world = scene.world;
    values["dt"].push_back(world.dt);
    values["gravity"].push_back(norm(world.gravity));
    values["friction"].push_back(world.friction);
    values["restitution"].push_back(world.restitution);
    for (const PairOverride& pair : scene.pairs) {
      values["friction"].push_back(pair.friction.value_or(world.friction));
      values["restitution"].push_back(pair.restitution.value_or(world.restitution));
    }
    if (scene.bodies.size() == 2)
      values["friction"].push_back(pair_friction(world, scene.bodies[0], scene.bodies[1]));
    for (const Body& body : scene.bodies) note(body, world);
  }

  void note(const Body& body, const World& world) {
    values["friction"].push_back(body.friction.value_or(world.friction));
    values["restitution"].push_back(body.restitution.value_or(world.restitution));
    if (body.motion != Motion::dynamic) return;
    shapes.insert(body.shape);
    values["mass"].push_back(body.mass);
    values["speed"].push_back(norm(body.start.velocity));
    const auto support = model_of(body.shape).support;
    for (const Vec3& axis : {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}})
      values["size"].push_back(support(body, axis) + support(body, -axis));
  }
};

std::map<std::string, ValueRange> bounds_of(const SceneRanges& ranges) {
  return {{"size", ranges.size.value()},
          {"mass", ranges.mass.value()},
          {"friction", ranges.friction.value()},
          {"restitution", ranges.restitution.value()},
          {"dt", ranges.dt.value()},
          {"speed", ranges.speed.value()},
          {"gravity", {0, ranges.gravity.value()}}};
}

void expect_within(const Recorder& recorder, const SceneRanges& ranges) {
  for (const auto& [key, range] : bounds_of(ranges)) {
    for (const double value :
         recorder.values.contains(key) ? recorder.values.at(key) : std::vector<double>()) {
      ASSERT_GE(value, range.least * (1 - 1e-9)) << key;
      ASSERT_LE(value, range.most * (1 + 1e-9)) << key;
    }
  }
  for (const Shape shape : recorder.shapes)
    EXPECT_TRUE(ranges.shapes.empty() || std::ranges::count(ranges.shapes, shape) > 0);
}

// Each fifth of each range is reached, on a logarithmic scale for those that cannot be 0.
void expect_filled(const Recorder& recorder, const SceneRanges& ranges) {
  for (const auto& [key, range] : bounds_of(ranges)) {
    if (range.least == range.most) continue;
    const bool is_scale = key == "size" || key == "mass" || key == "dt";
    const auto place = [is_scale](double value) { return is_scale ? std::log(value) : value; };
    std::set<int> fifths;
    for (const double value : recorder.values.at(key))
      fifths.insert(std::clamp(static_cast<int>(5 * (place(value) - place(range.least)) /
                                                (place(range.most) - place(range.least))),
                               0, 4));
    EXPECT_EQ(fifths.size(), 5) << key;
  }
}

// Of these, only the trial's own scene is recorded.
bool rescales(const Law& law) {
  return law.name == "unit-scaling" || law.name == "step-convergence" || law.name == "fast-impact";
}

std::vector<Profile> some_profiles() {
  return {load_profile("manipulation"), load_profile("games"), profile_from(R"([range]
shapes = ["box", "capsule"]
size = [0.002, 0.01]
mass = [1e-5, 1e-3]
friction = [1, 3]
restitution = [0.2, 0.6]
dt = [1e-4, 3e-4]
speed = [0, 0.5]
gravity = 1.62)")};
}

TEST(SlowProfile, EverySceneOfEveryLawIsWithinTheRangesAndTheyAreFilled) {
  for (Profile profile : some_profiles()) {
    profile.tolerances = {};
    Recorder all;
    int passed = 0;
    for (Law law : all_laws()) {
      SCOPED_TRACE(profile.name + " " + law.name);
      Recorder twins;
      const Result result =
          run_gate({.laws = {&law}}, (rescales(law) ? twins : all).watching(sound), under(profile, 100))
              .front();
      EXPECT_EQ(result.tally.failed, 0);
      passed += result.verdict == Verdict::pass ? 1 : 0;
      if (!rescales(law)) continue;
      law.scenes = {};
      law.measure = [](auto&&...) { return Measure{}; };
      run_gate({.laws = {&law}, .shrink = Shrink::nothing}, all.watching(sound), under(profile, 100));
    }
    expect_within(all, profile.ranges);
    expect_filled(all, profile.ranges);
    // At the last profile's sizes and steps, single precision blurs what several laws need to see.
    EXPECT_GE(3 * passed, 2 * std::ssize(all_laws())) << profile.name;
  }
}

TEST(SlowProfile, TheFuzzerAndTheShrinkerKeepWithinTheRanges) {
  const Profile profile = load_profile("manipulation");
  const toy::Scratch folder;
  Recorder recorder;
  const std::array targets{recorder.watching(mutant_engine("friction-2-percent-high+adhesion"))};
  const std::vector laws{&find_law("coulomb-slide"), &find_law("cone-clamp"), &find_law("energy"),
                         &find_law("galilean")};
  Record record{.runs = {{.command = "fuzz"}},
                .engines = {{"engine", targets[0].info}},
                .results = planned_results({.laws = laws}, "engine", {})};
  run_campaign({.laws = laws, .folder = folder.path()}, targets, under(profile, 400), record);
  expect_within(recorder, profile.ranges);
  const Failure& failure = record.results.at(0).tally.failures.at(0);
  EXPECT_NE(failure.simplest.saved.scene, failure.worst.saved.scene);
  EXPECT_GT(record.results.at(2).tally.judged, 350);
}

TEST(Profile, FitsTheScenesOfAGeneratorThatKnowsNothingOfIt) {
  const Profile profile = load_profile("manipulation");
  Law law = toy::coasting();
  law.regimes.clear();
  law.generate = [](Draw& draw, const EngineInfo& /*engine*/) {
    Body ball{.name = "ball", .radius = draw.scale(0.001, 10, 1), .mass = draw.scale(0.001, 1000, 1)};
    ball.inertia = solid_inertia(ball);
    return Trial{{.world = {.dt = 0.01, .steps = 3, .friction = draw.uniform(0, 2)}, .bodies = {ball}}};
  };
  Recorder recorder;
  const Result result =
      run_gate({.laws = {&law}, .shrink = Shrink::nothing}, recorder.watching(sound), under(profile, 200))
          .front();
  EXPECT_EQ(result.tally.sent, 200);
  expect_within(recorder, profile.ranges);
  expect_filled(recorder, {.size = profile.ranges.size,
                           .mass = profile.ranges.mass,
                           .friction = profile.ranges.friction,
                           .restitution = ValueRange{},
                           .dt = ValueRange{},
                           .speed = ValueRange{},
                           .gravity = 0});
}

TEST(Profile, SupportsChooseTheFloors) {
  const auto floors_under = [](const std::string& range) {
    std::set<Shape> floors;
    const auto note = [&](Scene& scene) {
      for (const Body& body : scene.bodies) {
        if (body.motion != Motion::dynamic) floors.insert(body.shape);
      }
    };
    const auto watched = [&] { return std::make_unique<toy::Miswired>(sound()->info(), sound(), note); };
    EXPECT_EQ(judged("coulomb-slide", under(profile_from("[range]\n" + range), 200), watched).verdict,
              Verdict::pass);
    return floors;
  };
  EXPECT_GT(floors_under("").size(), 4);
  EXPECT_EQ(floors_under("supports = ['plane', 'box']"), std::set({Shape::plane, Shape::box}));
  EXPECT_EQ(floors_under("supports = 'heightfield'"), std::set{Shape::heightfield});
}

TEST(Profile, WhatCannotBeMetIsOutOfRangeAndNeverPasses) {
  const Settings settings =
      under(profile_from("[range]\nshapes = 'box'\nfriction = [0.3, 1]\nrestitution = 0"), 32);
  for (const auto& [law, why] : {std::pair("rolling-end-state", "shapes"),
                                 {"central-impact", "friction"},
                                 {"restitution", "bounce"}}) {
    const Result result = judged(law, settings);
    EXPECT_EQ(result.verdict, Verdict::unsupported) << law;
    EXPECT_TRUE(result.out_of_range) << law;
    EXPECT_THAT(result.note, HasSubstr(why));
    EXPECT_EQ(exit_status({.engines = {{"engine"}}, .results = {result}}), 3);
  }
  const std::vector<Case> cases = built_in_cases();
  const Case& ball = *std::ranges::find(cases, "bouncing-sphere", &Case::name);
  EXPECT_TRUE(run_gate({.cases = {ball}}, target_of(sound), settings).front().out_of_range);
}

TEST(Profile, AFeatureThatTheEngineLacksIsNotLaidToTheRanges) {
  EngineInfo info = sound()->info();
  std::erase(info.features, "materials");
  const Result result = run_gate({.laws = {&find_law("materials")}}, declaring(target_of(sound), info),
                                 under(load_profile("games"), 16))
                            .front();
  EXPECT_EQ(result.verdict, Verdict::unsupported);
  EXPECT_FALSE(result.out_of_range);
}

TEST(Profile, SlidingIsJudgedWhereRestitutionCannotBeZero) {
  const Settings settings = under(profile_from("[range]\nrestitution = 0.5"), 32);
  EXPECT_EQ(judged("coulomb-slide", settings).verdict, Verdict::pass);
  EXPECT_EQ(judged("coulomb-slide", settings, mutant_engine("friction-2-percent-low")).verdict,
            Verdict::fail);
}

TEST(SlowProfile, AFaultOfTwoPercentFailsWithOneAndPassesWithFive) {
  GatePlan gate{.cases = built_in_cases(), .shrink = Shrink::nothing};
  for (const Law& law : all_laws()) gate.laws.push_back(&law);
  for (const char* mutant : {"friction-2-percent-high", "restitution-2-percent-low", "inertia-2-percent"}) {
    const auto failing = [&](const std::string& share) {
      const Settings settings = under(profile_from("[tolerance]\nrelative = " + share), 64);
      return std::ranges::count(run_gate(gate, target_of(mutant_engine(mutant)), settings), Verdict::fail,
                                &Result::verdict);
    };
    EXPECT_GT(failing("0.01"), 0) << mutant;
    EXPECT_EQ(failing("0.05"), 0) << mutant;
  }
}

TEST(Profile, EachToleranceAppliesToItsOwnUnitAlone) {
  const auto verdict = [](const char* unit, double error, const std::string& tolerance) {
    Law law = toy::coasting();
    law.regimes.clear();
    law.measure = [=](auto&&...) {
      return Measure{.error = error, .allowance = 1e-9, .quantity = "q", .unit = unit, .effect = 1};
    };
    return run_gate({.laws = {&law}, .shrink = Shrink::nothing}, toy::target(),
                    under(profile_from("[tolerance]\n" + tolerance), 4))
        .front()
        .verdict;
  };
  EXPECT_EQ(verdict("m", 0.0009, "length = 0.001"), Verdict::pass);
  EXPECT_EQ(verdict("m", 0.0011, "length = 0.001"), Verdict::fail);
  EXPECT_EQ(verdict("m/s", 0.0009, "length = 0.001\nangle = 1"), Verdict::fail);
  EXPECT_EQ(verdict("m/s", 0.0009, "speed = 0.001"), Verdict::pass);
  EXPECT_EQ(verdict("rad", 0.017, "angle = 1"), Verdict::pass);
  EXPECT_EQ(verdict("rad", 0.018, "angle = 1"), Verdict::fail);
  EXPECT_EQ(verdict("m", 0.009, "length = 0.001\nrelative = 0.01"), Verdict::pass);
}

TEST(ProfileFile, ReadsNumbersAsRangesAndWritesThemBack) {
  const Profile profile = profile_from(
      "engine = 'jolt'\n[Range]\nshapes = ['Box']\nsize = [0.03, 0.15]\ndt = '1/500'\ngravity = [0, "
      "9]\n[tolerance]\nangle = 2");
  EXPECT_EQ(
      profile,
      (Profile{
          .name = "mine.toml",
          .engine = "jolt",
          .ranges = {.shapes = {Shape::box}, .size = {{0.03, 0.15}}, .dt = {{0.002, 0.002}}, .gravity = 9},
          .tolerances = {.angle = 2}}));
  EXPECT_EQ(parse_profile(format_profile(profile), "mine.toml"), profile);
  EXPECT_THAT(built_in_profiles(), testing::Contains(load_profile("jolt")));
}

TEST(ProfileFile, NamesTheLineAndCauseOfEachFault) {
  for (const auto& [text, message] : std::map<std::string, std::string>{
           {"[range]\nsize = [0.15, 0.03]", "mine.toml:3: range.size: expected [least, most]"},
           {"[range]\nsize = [0, 1]", "range.size: expected a number from 0.0001"},
           {"[range]\nmass = [0,05, 2]", "mine.toml:3"},
           {"[range]\nmass = [1, 2, 3]", "a list of 2 numbers"},
           {"[range]\nfrictoin = 1", "did you mean 'friction'"},
           {"[range]\nrestitution = 1.5", "from 0 to 1"},
           {"[range]\ndt = 2", "range.dt"},
           {"[range]\nspeed = nan", "finite"},
           {"[range]\ngravity = -9.81", "without a sign"},
           {"[range]\ngravity = 1e-9", "or 0"},
           {"[range]\ngravity = [1, 9]", "only its most"},
           {"[range]\nshapes = []", "at least one shape"},
           {"[range]\nshapes = ['plane']", "moving bodies"},
           {"[range]\nshapes = ['cube']", "unknown shape 'cube'"},
           {"[tolerance]\nrelative = 1", "1 % is 0.01"},
           {"[tolerance]\nlength = -1", "mine.toml:3: tolerance.length"}}) {
    const auto read = [tables = text] { profile_from(tables); };
    EXPECT_THAT(read, testing::ThrowsMessage<InputError>(HasSubstr(message)));
  }
}

}  // namespace
}  // namespace slipcheck
