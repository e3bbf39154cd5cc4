#include "scene/case.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <locale>
#include <random>

#include "io/case_file.hpp"
#include "scene/shapes/shapes.hpp"
#include "scene/validate.hpp"
#include "slipcheck/error.hpp"

namespace slipcheck {
namespace {

// The tests of messages count on these line numbers.
constexpr const char* clean = R"(format = 1
about = "Kugel für 球 🎱"
[world]
dt = 0.005
duration = 2.0
[[body]]
name = "floor"
shape = "plane"
[[body]]
name = "ball"
shape = "sphere"
radius = 0.1
mass = 1.0
position = [0.0, 0.0, 1.35]
[[load]]
body = "ball"
force = [1.0, 0.0, 0.0]
start = 0.5
[[pair]]
bodies = ["floor", "ball"]
friction = 0.25
[[expect]]
measure = "ball.velocity.x"
value = "10/7"
rel = 0.001
)";

std::string replaced(std::string text, const std::string& before, const std::string& after) {
  EXPECT_NE(text.find(before), std::string::npos) << before;
  for (auto at = text.find(before); at != std::string::npos; at = text.find(before, at + after.size())) {
    text.replace(at, before.size(), after);
  }
  return text;
}

Case parse(const std::string& text) { return parse_case(text, "my cases/a.toml"); }

std::string refusal_of(const std::string& text) {
  try {
    parse(text);
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(CaseReader, FillsInTheDefaults) {
  const Case read = parse(clean);
  EXPECT_EQ(read.name, "a");
  EXPECT_EQ(read.scene.world, (World{.dt = 0.005, .steps = 400}));
  EXPECT_EQ(read.scene.bodies.at(0).motion, Motion::fixed);
  EXPECT_EQ(read.scene.bodies.at(1).motion, Motion::dynamic);
  EXPECT_DOUBLE_EQ(read.scene.bodies.at(1).inertia.y, 0.004);
  EXPECT_EQ(read.scene.loads.at(0), (Load{1, {1, 0, 0}, {}, 100, 400}));
  EXPECT_EQ(read.scene.pairs.at(0), (PairOverride{.bodies = {0, 1}, .friction = 0.25}));
  EXPECT_EQ(read.expectations.at(0).value, 10.0 / 7);
  EXPECT_EQ(read.expectations.at(0).step, 400);
  EXPECT_TRUE(read.warnings.empty());
}

TEST(CaseReader, ReadsEverySpellingAsTheCleanFile) {
  const std::pair<const char*, const char*> spellings[] = {
      {"format",
       "\xEF\xBB\xBF"
       "format"},
      {"\n", "\r\n"},
      {"\n", "\r"},
      {"\n", " \t# it's \"a\" [note], 1,5 é\n"},
      {"mass = 1.0", "mass = 1"},
      {"mass = 1.0", "mass = \" +1E0 \""},
      {"mass = 1.0", "MASS = '1'"},
      {"mass = 1.0", "\"Mass\" = 1"},
      {"format = 1", "format = \"1\""},
      {"dt = 0.005", "dt = \"1/200\""},
      {"[0.0, 0.0, 1.35]", "[\n0,\n\"0\",\n1.35,\n]"},
      {"[world]\ndt = 0.005\nduration = 2.0", "World = {dt = 5e-3, Duration = 2}"},
      {"[world]\ndt = 0.005\nduration = 2.0", "world.dt = 0.005\nworld.duration = 2"},
      {"[[body]]\nname = \"ball\"", "[[ Body ]]\nName = \"ball\""},
      {"[[load]]", "[load]"},
      {"format", "\uFEFF\uFEFFformat"},
      {"dt = 0.005", "dt\u00A0=\u00A05e\u22123"},
      {"\"sphere\"", "\"Sphere \"\nmotion = \"DYNAMIC\""},
      {"ball.velocity.x", "Ball.Velocity.X"},
  };
  for (const auto& [before, after] : spellings) {
    EXPECT_EQ(parse(replaced(clean, before, after)), parse(clean)) << after;
  }
}

TEST(CaseReader, ReadsInlineListsOfTables) {
  const Case read = parse(R"(format = 1
world = {dt = 1, duration = 1}
body = [{name = "a", shape = "plane"}, {name = "b", shape = "sphere", radius = 1, mass = 2}])");
  EXPECT_EQ(read.scene.bodies.at(1).mass, 2);
}

TEST(CaseReader, ReadsUtf16) {
  const std::u16string text =
      u"format = 1\r\nworld = {dt = 1, duration = 1}\r\n"
      u"body = [{name = 'für 球 🎱', shape = 'plane'}]\r\n";
  for (const std::u16string mark : {u"", u"\uFEFF"}) {
    for (const int first_shift : {0, 8}) {
      std::string bytes;
      for (const char16_t unit : mark + text) {
        bytes += {static_cast<char>(unit >> first_shift), static_cast<char>(unit >> (8 - first_shift))};
      }
      EXPECT_EQ(parse(bytes).scene.bodies.at(0).name, "für 球 🎱");
    }
  }
}

TEST(CaseReader, FindsBodiesWhoseNamesHoldDotsAndAnyLetters) {
  const Case read = parse(replaced(clean, "ball", "Bälle 1.position.x"));
  EXPECT_EQ(read.expectations.at(0).probe, (Probe{1, Probe::Quantity::velocity, 0}));
}

TEST(CaseReader, IgnoresACommaDecimalLocale) {
  struct Comma : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
    char do_thousands_sep() const override { return '.'; }
    std::string do_grouping() const override { return "\3"; }
  };
  const Case expected = parse(clean);
  const std::string expected_text = format_case(expected);
  const std::locale before = std::locale::global(std::locale(std::locale::classic(), new Comma));
  EXPECT_EQ(parse(replaced(clean, "0.25", "\"0.25\"")), expected);
  EXPECT_EQ(format_case(expected), expected_text);
  std::locale::global(before);
}

TEST(CaseReader, NormalisesAQuaternionOfThreeDigits) {
  const Case read = parse(replaced(clean, "mass = 1.0", "mass = 1\norientation = [0.966, 0, 0.259, 0]"));
  EXPECT_NEAR(read.scene.bodies.at(1).start.orientation.w, 0.966 / std::hypot(0.966, 0.259), 1e-15);
  EXPECT_TRUE(read.warnings.empty());
  EXPECT_NE(format_case(read).find("orientation = [0.966, 0, 0.259, 0]"), std::string::npos);
}

// A change to the clean file, and what must then be said of it.
struct Edit {
  const char* before;
  const char* after;
  int line;
  const char* key;
  const char* cause;
};

void expect_message(const std::string& message, const Edit& edit) {
  EXPECT_TRUE(message.starts_with("my cases/a.toml:" + std::to_string(edit.line) + ": ")) << message;
  EXPECT_NE(message.find(edit.key), std::string::npos) << message;
  EXPECT_NE(message.find(edit.cause), std::string::npos) << message;
}

constexpr Edit bad_edits[] = {
    {"format = 1", "format = 2\nnew_key = 1", 1, "format", "newer"},
    {"format = 1", "format = 0.5", 1, "format", "expected 1"},
    {"format = 1", "", 1, "format", "missing"},
    {"[world]", "[wrold]", 3, "wrold", "did you mean 'world'"},
    {"radius", "raduis", 12, "body.raduis", "did you mean 'radius'"},
    {"dt = 0.005", "", 3, "world.dt", "missing; expected a number"},
    {"dt = 0.005", "dt = 0,005", 4, "dt", "decimal comma"},
    {"dt = 0.005", "dt = \"0,005\"", 4, "dt", "decimal comma"},
    {"1.35]", "1,35]", 14, "position", "decimal comma"},
    {"1.35]", "0,05]", 14, "position", "decimal comma"},
    {"dt = 0.005", "dt = .005", 4, "dt", "write .005 as 0.005"},
    {"1.35]", "-.5]", 14, "position", "write -.5 as -0.5"},
    {"name = \"ball\"", R"(name = "C:\data")", 10, "name", "single quotes"},
    {"dt = 0.005", "dt = 1/60", 4, "dt", "fraction in quotes"},
    {"dt = 0.005", "dt = 5 ms", 4, "dt", "SI units"},
    {"dt = 0.005", "dt = 0", 4, "world.dt", "positive"},
    {"dt = 0.005", "dt = true", 4, "world.dt", "expected a number"},
    {"dt = 0.005", "dt = 1e-12", 5, "world.duration", "limit of 100000000"},
    {"dt = 0.005", "dt = 0.005\nDT = 0.01", 5, "DT", "cannot redefine"},
    {"dt = 0.005", "\"DT\" = 0.01\ndt = 0.005", 5, "dt", "only once"},
    {"duration = 2.0", "duration = -2", 5, "world.duration", "positive"},
    {"duration = 2.0", "duration = 0.001", 5, "world.duration", "0.2 steps"},
    {"duration = 2.0", "duration = 2\nrestitution = 1.2", 6, "world.restitution", "from 0 to 1"},
    {"duration = 2.0", "duration = 2\nfriction = -1", 6, "world.friction", "zero or a positive"},
    {"name = \"ball\"", "name = \"floor\"", 10, "body.name", "duplicate body 'floor'"},
    {"name = \"ball\"", "name = \"\"", 10, "body.name", "empty"},
    {"name = \"ball\"", "name = \"b\xE4ll\"", 10, "", "save the file as UTF-8"},
    {"\"sphere\"", "sphere", 11, "shape", "text in quotes"},
    {"\"sphere\"", "“sphere”", 11, "shape", "plain quotes"},
    {"\"sphere\"", "\"sphear\"", 11, "body.shape", "did you mean 'sphere'"},
    {"\"sphere\"", "\"box\"", 12, "body.radius", "a box has no radius"},
    {"\"plane\"", "\"plane\"\nmotion = \"dynamic\"", 9, "body.motion", "cannot be dynamic"},
    {"\"plane\"", "\"plane\"\nvelocity = [1, 0, 0]", 9, "body.velocity", "kinematic"},
    {"radius = 0.1", "radius = 0", 12, "body.radius", "positive"},
    {"mass = 1.0", "", 9, "body.mass", "missing"},
    {"mass = 1.0", "mass = -1", 13, "body.mass", "positive"},
    {"mass = 1.0", "mass = NaN", 13, "body.mass", "finite"},
    {"mass = 1.0", "mass = \"inf\"", 13, "body.mass", "finite"},
    {"mass = 1.0", "mass = 1e300", 13, "body.mass", "limit"},
    {"mass = 1.0", "mass = 1e-300", 13, "body.mass", "limit"},
    {"mass = 1.0", "mass = 1\ninertia = [1, 1, 2.1]", 14, "body.inertia", "impossible"},
    {"mass = 1.0", "mass = 1\ninertia = [1, 1, 0]", 14, "body.inertia", "positive"},
    {"mass = 1.0", "mass = 1\norientation = [0, 0, 0, 0]", 14, "body.orientation", "zero quaternion"},
    {"0.0, 1.35]", "1.35]", 14, "body.position", "a list of 3 numbers, found a list of 2"},
    {"body = \"ball\"", "body = \"bal\"", 16, "load.body", "unknown body 'bal'; did you mean 'ball'"},
    {"body = \"ball\"", "body = \"\\u001b[2J\"", 16, "load.body", "'\\u001B[2J'"},
    {"body = \"ball\"", "body = \"floor\"", 16, "load.body", "'floor' is static"},
    {"start = 0.5", "start = -1", 18, "load.start", "zero or a positive"},
    {"start = 0.5", "start = 0.5\nstop = 0.2", 19, "load.stop", "before it starts"},
    {"[\"floor\",", "[\"ball\",", 20, "pair.bodies", "two different"},
    {"friction = 0.25", "[[pair]]\nbodies = [\"ball\", \"floor\"]", 22, "pair.bodies", "duplicate pair"},
    {"friction = 0.25", "inverse_mass_scale = [1, -1]", 21, "inverse_mass_scale", "zero or a positive"},
    {"ball.velocity.x", "cube.velocity.x", 23, "expect.measure", "unknown body 'cube'"},
    {"ball.velocity.x", "ball.velocty.x", 23, "expect.measure", "did you mean 'velocity.x'"},
    {"10/7", "10/0", 24, "expect.value", "expected a number"},
    {"rel = 0.001", "", 22, "expect", "abs, rel or both"},
    {"rel = 0.001", "rel = -1", 25, "expect.rel", "zero or a positive"},
    {"rel = 0.001", "abs = 1\nat = 2.1", 26, "expect.at", "past the end"},
    {"rel = 0.001", "abs = 1\nfrom = 1", 26, "expect.from", "needs 'over'"},
    {"rel = 0.001", "abs = 1\nat = 1\nover = 'max'", 26, "expect.at", "both"},
    {"rel = 0.001", "abs = 1\n[law]\nname = 'rest'\nangle = 'wide'", 28, "law.angle", "expected a number"},
};

TEST(CaseReader, NamesTheFileLineKeyAndCauseOfEachFault) {
  for (const Edit& edit : bad_edits)
    expect_message(refusal_of(replaced(clean, edit.before, edit.after)), edit);
  EXPECT_NE(refusal_of("").find("empty"), std::string::npos);
  EXPECT_NE(refusal_of("format = 1\nworld = {dt = 1, duration = 1}").find("no body"), std::string::npos);
}

TEST(CaseReader, WarnsOfWhatHasNoEffect) {
  constexpr Edit edits[] = {
      {"\"plane\"", "\"plane\"\nmass = 5", 9, "body.mass", "the body is static"},
      {"start = 0.5", "start = 3", 18, "load.start", "never acts"},
      {"start = 0.5", "start = 0.5\nstop = 0.501", 19, "load.stop", "less than a step"},
      {"mass = 1.0", "mass = 1\norientation = [0, 0, 1, 90]", 14, "body.orientation", "length 90"},
  };
  for (const Edit& edit : edits) {
    const Case read = parse(replaced(clean, edit.before, edit.after));
    ASSERT_EQ(read.warnings.size(), 1U) << edit.after;
    expect_message(read.warnings[0], edit);
  }
}

Case random_case(std::mt19937_64& random) {
  const auto any = [&] { return std::normal_distribution<>()(random) * std::pow(10.0, random() % 25) / 1e8; };
  const auto size = [&] { return std::uniform_real_distribution<>(0.01, 1)(random); };
  const auto vector = [&] { return Vec3{any(), any(), any()}; };
  const int steps = static_cast<int>(2 + random() % 1'000'000);
  Case made{.name = "a", .about = "\"\\\n\t\x01\x7F</script>é", .source = "'''"};
  made.scene.world = {vector(), size() / 50, steps, size(), size(), size(), size(), size()};
  made.scene.bodies = {
      {.name = "a.b \"c\"", .shape = Shape::capsule, .radius = size(), .half_length = size()},
      {.name = "B", .shape = Shape::box, .half_extents = {size(), size(), size()}},
      {.name = "b", .shape = Shape::plane, .motion = Motion::kinematic}};
  for (Body& body : made.scene.bodies) {
    body.start = {vector(), rotation(vector()) * rotation(vector()), vector(), vector()};
    if (body.motion != Motion::dynamic) continue;
    body.mass = size();
    body.inertia = (body.shape == Shape::box ? 1 : size()) * solid_inertia(body);
  }
  made.scene.loads = {{1, vector(), vector(), steps / 3, steps - 1}, {0, {}, vector(), 0, steps + 5}};
  made.scene.pairs = {{{2, 0}, size(), std::nullopt, {0, size()}, {size(), 1}}};
  made.expectations = {
      {"b.tilt", {2, Probe::Quantity::tilt}, Expectation::Over::range, steps / 2, any(), size()},
      {"B.position.z", {1, Probe::Quantity::position, 2}, Expectation::Over::at, 0, any()}};
  made.law = {"rest", {{"angle", any()}, {"Odd key", 5e-324}}};
  return made;
}

TEST(CaseWriter, ReadsBackToTheSameBits) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 300; ++trial) {
    const Case made = random_case(random);
    ASSERT_EQ(parse(format_case(made)), made) << format_case(made);
  }
  Case signed_zero = parse(clean);
  signed_zero.scene.bodies[1].start.velocity.y = -0.0;
  EXPECT_TRUE(std::signbit(parse(format_case(signed_zero)).scene.bodies[1].start.velocity.y));
}

TEST(CaseWriter, LeavesOutDefaultsAndNeedlessDigits) {
  Case made;
  made.scene.world = {.dt = 0.1, .steps = 3};
  made.scene.bodies = {{.name = "ball", .radius = 0.1, .mass = 3}};
  made.scene.bodies[0].inertia = solid_inertia(made.scene.bodies[0]);
  EXPECT_EQ(format_case(made),
            "format = 1\n\n[world]\ndt = 0.1\nduration = 0.3\n\n"
            "[[body]]\nname = \"ball\"\nshape = \"sphere\"\nradius = 0.1\nmass = 3\n");
}

TEST(Validate, RefusesWhatOnlyCodeCanBuild) {
  const Scene sound = parse(clean).scene;
  EXPECT_NO_THROW(validate(sound));
  const auto key_blamed = [&](auto change) {
    Scene scene = sound;
    change(scene);
    EXPECT_THROW(validate(scene), InputError);
    return find_fault(scene).value_or(SceneFault{}).key;
  };
  EXPECT_EQ(key_blamed([](Scene& scene) { scene.loads[0].body = 2; }), "body");
  EXPECT_EQ(key_blamed([](Scene& scene) { scene.pairs[0].bodies[1] = -1; }), "bodies");
  for (const int value : {-1, static_cast<int>(all_shapes().size())}) {
    EXPECT_EQ(key_blamed([&](Scene& scene) { scene.bodies[1].shape = static_cast<Shape>(value); }), "shape");
  }
  EXPECT_EQ(key_blamed([](Scene& scene) { scene.world.steps = 0; }), "duration");
  EXPECT_EQ(key_blamed([](Scene& scene) { scene.bodies[1].start.orientation.x = 1; }), "orientation");
  EXPECT_EQ(key_blamed([](Scene& scene) { scene.bodies[1].start.position.x = std::nan(""); }), "position");
}

TEST(Shapes, AreListedInTheOrderOfTheirValuesAndNames) {
  std::vector<std::string> names;
  for (const Shape shape : all_shapes()) {
    EXPECT_EQ(static_cast<std::size_t>(shape), names.size());
    names.emplace_back(name_of(shape));
  }
  EXPECT_EQ(names, (std::vector<std::string>{"box", "capsule", "plane", "sphere", "cylinder", "hull",
                                             "compound", "mesh", "heightfield"}));
}

TEST(Shapes, AValueOutsideTheEnumerationIsNoOtherShape) {
  Scene scene = parse(clean).scene;
  scene.bodies[1].shape = static_cast<Shape>(all_shapes().size());
  EXPECT_THROW(solid_inertia(scene.bodies[1]), InputError);
  EXPECT_THROW(format_case({.scene = scene}), InputError);
  EXPECT_EQ(why_unsupported({.features = {"loads", "pair_overrides"}}, scene),
            "has a body of an unknown shape");
}

TEST(Observe, ReadsAStepOrAnExtreme) {
  Trajectory run;
  for (const double x : {9.0, 1.0, 4.0, 2.0}) run.states.push_back({{.position = {x, 0, 0}}});
  const auto seen = [&](Expectation::Over over) {
    const Observation observation = observe({.over = over, .step = 1}, run);
    return std::pair(observation.value, observation.step);
  };
  EXPECT_EQ(seen(Expectation::Over::at), std::pair(1.0, 1));
  EXPECT_EQ(seen(Expectation::Over::max), std::pair(4.0, 2));
  EXPECT_EQ(seen(Expectation::Over::min), std::pair(1.0, 1));
  EXPECT_EQ(seen(Expectation::Over::range), std::pair(3.0, 2));
  run.states[2][0].position.x = std::numeric_limits<double>::quiet_NaN();
  EXPECT_TRUE(std::isnan(seen(Expectation::Over::max).first));
}

TEST(Observe, MeasuresTiltApartFromYaw) {
  const Frame frame{{.orientation = rotation({0, 0, 2}) * rotation({0.5, 0, 0})}};
  EXPECT_NEAR(read_probe({0, Probe::Quantity::tilt}, frame), 28.6478897565, 1e-9);  // half a radian
}

TEST(Materials, AreReadAndWrittenBack) {
  std::string text = replaced(clean, "mass = 1.0", "mass = 1.0\nFriction = \"1/4\"\nrestitution = 0");
  text = replaced(text, "dt = 0.005", "dt = 0.005\nfriction_combine = \" Min\"");
  const Case read = parse(text);
  EXPECT_EQ(read.scene.bodies[0].friction, std::nullopt);
  EXPECT_EQ(read.scene.bodies[1].friction, 0.25);
  EXPECT_EQ(read.scene.bodies[1].restitution, 0);
  EXPECT_EQ(read.scene.world.friction_combine, CombineRule::min);
  EXPECT_EQ(read.scene.world.restitution_combine, CombineRule::max);
  EXPECT_TRUE(read.warnings.empty());
  EXPECT_EQ(parse(format_case(read)), read);
}

TEST(Materials, BadValuesAreRefusedAndAnIdleRuleIsPointedOut) {
  const auto with_body = [](const std::string& line) {
    return replaced(clean, "mass = 1.0", "mass = 1.0\n" + line);
  };
  const auto with_world = [](const std::string& line) {
    return replaced(clean, "dt = 0.005", "dt = 0.005\n" + line);
  };
  EXPECT_EQ(refusal_of(with_body("friction = -1")),
            "my cases/a.toml:14: body.friction: expected zero or a positive number, found -1");
  EXPECT_EQ(refusal_of(with_body("restitution = 1.5")),
            "my cases/a.toml:14: body.restitution: expected a number from 0 to 1, found 1.5");
  EXPECT_EQ(refusal_of(with_world("friction_combine = \"geometric_mean\"")),
            "my cases/a.toml:5: world.friction_combine: unknown word 'geometric_mean'; did you mean "
            "'geometric-mean'?");
  EXPECT_EQ(parse(with_world("restitution_combine = \"min\"")).warnings.size(), 1);
}

TEST(Materials, APairHasItsOverrideThenItsBodiesThenTheWorld) {
  World world{.friction = 0.5};
  const Body plain;
  const Body smooth{.friction = 0.02};
  const Body rough{.friction = 2};
  const std::pair<CombineRule, double> rules[] = {{CombineRule::average, 1.01},
                                                  {CombineRule::geometric_mean, 0.2},
                                                  {CombineRule::product, 0.04},
                                                  {CombineRule::min, 0.02},
                                                  {CombineRule::max, 2}};
  EXPECT_DOUBLE_EQ(pair_friction(world, smooth, plain), 0.1);
  for (const auto& [rule, value] : rules) {
    world.friction_combine = rule;
    const PairOverride given{.friction = 0.7};
    const PairOverride silent{.restitution = 1};
    EXPECT_DOUBLE_EQ(pair_friction(world, smooth, rough), value);
    EXPECT_DOUBLE_EQ(pair_friction(world, rough, smooth, &silent), value);
    EXPECT_EQ(pair_friction(world, rough, smooth, &given), 0.7);
    EXPECT_EQ(pair_friction(world, plain, plain), 0.5);
  }
}

TEST(Materials, AnEngineGetsOnlyWhatItsRuleMeans) {
  Scene scene = parse(clean).scene;
  scene.bodies[1].friction = 0.1;
  EngineInfo engine{.pairs = {"plane-sphere", "sphere-sphere"}, .features = {"loads", "pair_overrides"}};
  const auto why = [&] { return why_unsupported(engine, scene).value_or("supported"); };
  EXPECT_EQ(why(), "needs the feature materials");
  engine.features.emplace_back("materials");
  engine.restitution_combine = CombineRule::min;  // of no account, since no body has a restitution
  EXPECT_EQ(why(), "supported");
  engine.friction_combine = CombineRule::product;
  EXPECT_EQ(why(), R"(needs friction_combine = "geometric-mean", and the engine's rule is "product")");
  scene.world.friction_combine = CombineRule::product;
  EXPECT_EQ(why(), "supported");
  scene.bodies.push_back({.name = "plain ball"});
  EXPECT_NE(why().find("would square the world's"), std::string::npos);
  engine.friction_combine.reset();
  EXPECT_EQ(why(), "supported");
  scene.bodies[0].restitution = 0.5;
  EXPECT_EQ(why(), "needs the feature restitution");
}

}  // namespace
}  // namespace slipcheck
