// `validate` as its users run it.

#include <gmock/gmock.h>

#include "cli/tests/program.hpp"
#include "io/protocol/json.hpp"

namespace slipcheck {
namespace {

using testing::HasSubstr;

class Validate : public Program {
 protected:
  // Saves what `run` prints as data.csv.
  void record(const Words& words) const {
    write_file_atomically(at("data.csv"), run(Words{"run", "--format", "csv"} + words).out);
  }

  Ending validate(const Words& words) const { return run(Words{"validate", "--data", "data.csv"} + words); }

  // The text of a member of a JSON object.
  static std::string member(const std::string& object, const std::string& name) {
    JsonReader json(object);
    std::string found = "absent";
    json.object([&](const std::string& key) {
      const std::string_view value = json.skip();
      if (key == name) found = value;
    });
    return found;
  }
};

TEST_F(Validate, FindsNoErrorInWhatRunPrinted) {
  for (const char* name : {"stack-of-five", "kinematic-turntable", "pushed-cube"}) {
    for (const char* every : {"1", "37", "1000000"}) {
      record({name, "--every", every});
      const Ending same = validate({name, "--format", "json"});
      EXPECT_EQ(same.status, 0) << same.err;
      EXPECT_EQ(member(same.out, "trials"), "1");
      EXPECT_LT(std::stod(member(same.out, "position_error")), 1e-9) << name << every;
      EXPECT_LT(std::stod(member(same.out, "rotation_error")), 1e-9) << name << every;
    }
  }
}

TEST_F(Validate, RanksEnginesAndNamesTheFittedValues) {
  record({"stopping-distance", "--every", "10"});
  const Ending table =
      validate({"stopping-distance", "--engine", "float:friction=none", "--engine", "float"});
  EXPECT_THAT(table.out,
              testing::ContainsRegex("\nfloat +1 of 1 +0 mm +0 % +0°\nfloat:friction=none +1 of 1 +[1-9]"));

  const Ending fit = validate({"stopping-distance", "--fit", "Friction", "--format", "json"});
  EXPECT_GT(std::stod(member(member(fit.out, "fitted"), "friction")), 0);
  EXPECT_EQ(member(fit.out, "held_out"), "false");
  EXPECT_THAT(validate({"stopping-distance", "--fit", "fricton"}).err, HasSubstr("did you mean 'friction'?"));
}

TEST_F(Validate, TellsBadDataFromAnEngineThatJudgedNothing) {
  record({"pushed-cube"});
  const Ending late = validate({"pushed-cube", "--engine", "reference", "--timeout", "0.001", "--out", "o"});
  EXPECT_EQ(late.status, 3);
  EXPECT_THAT(late.out, HasSubstr("reference: It failed on 1 of 1 trial"));
  EXPECT_EQ(member(read_file(at("o/validation.json")), "position_error"), "null");

  write_file_atomically(at("data.csv"), "time,x\n");
  const Ending bad = validate({"pushed-cube"});
  EXPECT_EQ(bad.status, 2);
  EXPECT_THAT(bad.err, HasSubstr("data.csv:1: missing columns 'y'"));
}

TEST_F(Validate, ReplacesOnlyItsOwnFiles) {
  record({"pushed-cube"});
  const Words into_o{"pushed-cube", "--out", "o"};
  for (const char* name : {"index.html", "validation.json"}) {
    write_file_atomically(at("o") / name, "mine");
    EXPECT_EQ(validate(into_o).status, 2);
    EXPECT_EQ(read_file(at("o") / name), "mine");
    std::filesystem::remove_all(at("o"));
  }
  EXPECT_EQ(validate(into_o).status, 0);
  EXPECT_EQ(validate(into_o).status, 0);
  EXPECT_EQ(run(Words{"check"} + into_o).status, 2);

  EXPECT_EQ(run({"check", "pushed-cube", "--out", "checked"}).status, 0);
  const std::string page = read_file(at("checked/index.html"));
  EXPECT_EQ(validate({"pushed-cube", "--out", "checked"}).status, 2);
  EXPECT_EQ(read_file(at("checked/index.html")), page);
}

TEST_F(Validate, StopsOnCtrlC) {
  record({"stack-of-five"});
  const Ending stopped =
      signal_when({"validate", "stack-of-five", "--data", "data.csv", "--engine", "reference", "--fit",
                   "friction", "--out", "o"},
                  SIGINT, [&] { return std::filesystem::exists(at("o/.slipcheck.lock")); });
  EXPECT_EQ(stopped.status, 3);
  EXPECT_THAT(stopped.err, HasSubstr("interrupted"));
  EXPECT_EQ(validate({"stack-of-five", "--out", "o"}).status, 0);
}

}  // namespace
}  // namespace slipcheck
