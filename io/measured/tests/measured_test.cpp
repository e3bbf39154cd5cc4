#include "io/measured/measured.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <numbers>

#include "slipcheck/error.hpp"

namespace slipcheck {
namespace {

using testing::HasSubstr;

const Scene one_ball{.world = {.dt = 0.01},
                     .bodies = {{.name = "floor", .motion = Motion::fixed}, {.name = "ball"}}};
const Scene two_balls{.world = {.dt = 0.01}, .bodies = {{.name = "=left"}, {.name = "right"}}};

const std::string columns = "time,x,y,z,qw,qx,qy,qz,vx,vy,vz,wx,wy,wz\n";
const std::string at_rest = ",0,0,1,1,0,0,0,0,0,0,0,0,0\n";  // all after the time
const std::string clean = "trial," + columns +
                          "a,2,0.5,-1,3,1,0,0,0,4,5,6,7,8,9\n"
                          "a,2.5,1.5,-2,3,0.5,0.5,-0.5,0.5,4,5,6,7,8,9\n"
                          "b,0,0,0,1,1,0,0,0,0,0,0,0,0,0\n"
                          "b,1,0,0,2,1,0,0,0,0,0,0,0,0,0\n";

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
  return text;
}

std::vector<std::vector<MeasuredRow>> rows_in(const std::string& text, const Scene& scene = one_ball) {
  std::vector<std::vector<MeasuredRow>> rows;
  for (const MeasuredTrial& trial : parse_measured(text, "m.csv", scene).trials) rows.push_back(trial.rows);
  return rows;
}

std::string refusal(const std::string& text, const Scene& scene = one_ball) {
  try {
    parse_measured(text, "m.csv", scene);
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(MeasuredData, HasTrialsWhoseTimeStartsAtTheirFirstRow) {
  const MeasuredData data = parse_measured(clean, "m.csv", one_ball);
  ASSERT_EQ(data.trials.size(), 2U);
  const MeasuredTrial& first = data.trials[0];
  EXPECT_EQ(first.name, "a");
  EXPECT_EQ(first.start_time, 2);
  const MeasuredRow start{0, 1, {{0.5, -1, 3}, {}, {4, 5, 6}, {7, 8, 9}}};
  const MeasuredRow end{0.5, 1, {{1.5, -2, 3}, {0.5, 0.5, -0.5, 0.5}, {4, 5, 6}, {7, 8, 9}}};
  EXPECT_EQ(first.starts, std::vector{start});
  EXPECT_EQ(first.rows, (std::vector{start, end}));
  EXPECT_EQ(data.trials[1].line, 4U);
}

TEST(MeasuredData, IsTheSameAsPeopleSaveIt) {
  std::string utf16 = "\xff\xfe";
  for (const char letter : replaced(clean, ",", "\t")) utf16 += {letter, '\0'};
  const std::string semicolons = replaced(clean, ",", ";");
  const std::string interleaved_and_reversed =
      "wz,wy,wx,vz,vy,vx,qz,qy,qx,qw,z,y,x,time,step,trial\n"
      "9,8,7,6,5,4,0,0,0,1,3,-1,5e-1,2,0,a\n"
      "0,0,0,0,0,0,0,0,0,1,1,0,0,0,0,b\n"
      "9,8,7,6,5,4,.5,-.5,.5,+.5,3,-2,1.5,2.5,50,a\n"
      ",,,,,,0,0,0,1,2,0,0,1,9,b";
  const std::vector<std::string> variants{
      "\xef\xbb\xbf" + replaced(clean, "\n", "\r\n"),
      replaced(clean, "\n", "\r"),
      utf16,
      "sep=;\n" + replaced(semicolons, ".", ","),
      replaced(clean, ",", " "),
      replaced(clean, ",", " , "),
      "\"" + replaced(replaced(replaced(clean, ",", "\",\""), ".", ","), "\n", "\"\n\"") + "\"",
      replaced(clean, "\n", ",,\n \n,,,\n"),
      replaced(clean, "trial,time,x", "\"Trial\",TIME (s),X [m]"),
      "Tosses, \"2 June\nthe columns are time, x, y, z and more\n\n" + clean,
      "# " + replaced(clean, "\nb,0,", "\n# b, \"again\n#note\nb,0,"),
      "```csv\n" + clean + "```",
      replaced(clean, "\nb,0,", "\ntrial," + columns + "b,0,"),
      replaced(replaced(clean, "wz\n", "wz,note\n"), "9\n", "9,\"one, \"\"two\"\"\nthree\"\n"),
      replaced(replaced(clean, "a,", "#1,"), "b,", "#2,"),
      replaced(replaced(clean, "a,2,", "7,2,"), "a,", "7.00,"),
      replaced(clean, "-", "\u2212"),
      replaced(clean, "0.5,0.5,-0.5,0.5", "-2,-2,2,-2"),
      interleaved_and_reversed};
  for (const std::string& variant : variants) {
    SCOPED_TRACE(variant);
    EXPECT_EQ(rows_in(variant), rows_in(clean));
  }
}

TEST(MeasuredData, TakesUnitsFromTheHeaderOrTheRowBelow) {
  const std::string rows = "0,250,0,0,1,0,0,0,0,0,0,180,0,0\n500" + at_rest;
  for (const char* header : {"time (ms),x [mm],y,z,qw,qx,qy,qz,vx,vy,vz,wx (deg/s),wy,wz\n",
                             "time,x,y,z,qw,qx,qy,qz,vx,vy,vz,wx,wy,wz\nms,mm,m,m,-,-,-,-,,,,°/s,,\n"}) {
    const std::vector<MeasuredRow> read = rows_in(header + rows)[0];
    EXPECT_DOUBLE_EQ(read[0].state.position.x, 0.25);
    EXPECT_DOUBLE_EQ(read[0].state.angular_velocity.x, std::numbers::pi);
    EXPECT_DOUBLE_EQ(read[1].time, 0.5);
  }
}

TEST(MeasuredData, KeepsStaticBodiesOutOfTheRowsAndSortsTheOthersByTime) {
  const std::string header = "body," + columns;
  const MeasuredTrial trial =
      parse_measured(header + "floor,0" + at_rest + "ball,0" + at_rest + "ball,1" + at_rest, "", one_ball)
          .trials[0];
  EXPECT_EQ(trial.starts.size(), 2U);
  EXPECT_EQ(trial.rows.size(), 2U);

  const std::string by_body =
      "right,0" + at_rest + "right,2" + at_rest + "'=left,0" + at_rest + "=left,1" + at_rest;
  const std::vector<MeasuredRow> rows = rows_in(header + by_body, two_balls)[0];
  std::vector<std::pair<double, int>> order(rows.size());
  std::ranges::transform(rows, order.begin(),
                         [](const MeasuredRow& row) { return std::pair(row.time, row.body); });
  EXPECT_EQ(order, (std::vector<std::pair<double, int>>{{0, 0}, {0, 1}, {1, 0}, {2, 1}}));
}

TEST(MeasuredData, IsRefusedWithTheLineAndTheCause) {
  const std::string start = columns + "0" + at_rest;
  const std::vector<std::pair<std::string, std::string>> faults{
      {"", "1: the file is empty"},
      {"0" + at_rest, "1: found no header"},
      {columns, "1: there are no rows of data"},
      {"A title\n" + replaced(clean, "qz", "q3"), "2: missing column 'qz'"},
      {"x," + start, "1: the column 'x' is there twice"},
      {replaced(clean, ",x,", ",x (in),"), "1: x: unknown unit 'in'"},
      {replaced(columns, ",x,", ",x (m),") + "s,mm\n", "2: x: the unit 'mm' is not the header's"},
      {replaced(clean, "1.5", "NaN"), "3: x: expected a finite number, found 'NaN'"},
      {replaced(clean, "1.5", ""), "3: x: expected a finite number, found an empty cell"},
      {replaced(clean, "1.5", "1e31"), "3: x: 1e+31 is past the limit"},
      {replaced(clean, "1.5", "\"1,500\""), "3: x: '1,500' has a ',', and line 2 has the decimal mark '.'"},
      {replaced(clean, "1.5", "1,5"), "3: this row has 16 fields, and the header has 15; decimal commas"},
      {replaced(clean, "1.5", "\"1.5"), "3: a quote opens in this row and is never closed"},
      {start + "1,0,0,1,1,0,0,0", "3: this row has 8 fields"},
      {replaced(clean, "a,2.5", "a,1"), "3: time runs backwards: 1 s follows 2 s on line 2"},
      {start + "0" + at_rest, "3: time stands still"},
      {replaced(clean, "a,2.5", ",2.5"), "3: trial: expected a name"},
      {replaced(clean, "b,", "#b,"), "4: some rows start with '#'"},
      {replaced(clean, "0.5,0.5,-0.5,0.5", "0,0,0,0"), "3: the quaternion qw,qx,qy,qz is zero"},
      {replaced(clean, "0,4,5", "0,,5"), "2: vx: found an empty cell"},
      {replaced(clean, "b,1", "c,1"), "4: trial 'b' has only one row"},
      {"body," + columns + "bal,0" + at_rest, "2: the case has no body 'bal'; did you mean 'ball'?"},
      {"body," + columns + "floor,0" + at_rest, "2: the trial has no row of a dynamic body"},
      {start + "1e6" + at_rest, "3: the trial lasts 1e+06 s, which is 1e+08 steps"},
      {start + std::string(20'000, ','), "3: too many columns"}};
  for (const auto& [text, cause] : faults) EXPECT_THAT(refusal(text), HasSubstr("m.csv:" + cause));

  EXPECT_THAT(refusal(clean, two_balls), HasSubstr("m.csv:1: missing column 'body'"));
  EXPECT_THAT(refusal("body," + columns + "right,0" + at_rest + "=left,1" + at_rest, two_balls),
              HasSubstr("m.csv:3: '=left' first appears at 1 s"));
}

TEST(MeasuredData, IsRefusedPastTheLimitsOnAllTrials) {
  const auto trials = [](std::size_t count, double duration) {
    std::string text = "trial," + columns;
    for (std::size_t i = 0; i < count; ++i) text += fmt::format("{0},0{1}{0},{2}{1}", i, at_rest, duration);
    return text;
  };
  // 9 million steps each.
  EXPECT_EQ(refusal(trials(11, 9e4)), "accepted");
  EXPECT_THAT(refusal(trials(12, 9e4)), HasSubstr("m.csv:24: with trial '11', the trials pass the limit"));
  EXPECT_THAT(refusal(trials(limits::measured_trials + 1, 1)), HasSubstr("m.csv:200002: too many trials"));
}

}  // namespace
}  // namespace slipcheck
