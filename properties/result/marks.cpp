#include "properties/result/marks.hpp"

#include <algorithm>
#include <cmath>

#include "properties/result/distribution.hpp"

namespace slipcheck {
namespace {

constexpr std::string_view judged_marks = ".,:abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ#!";
constexpr int lowest_level = -2;
constexpr int highest_bounded_level = 53;

// Marks are rounded up, so two that are three levels apart stand for ratios that are more than two apart.
constexpr int levels_of_doubling = 3;

}  // namespace

char mark_of(double ratio) {
  if (ratio >= unbounded_ratio) return judged_marks.back();
  const double level =
      std::clamp<double>(std::ceil(2 * std::log2(ratio)), lowest_level, highest_bounded_level);
  return judged_marks[static_cast<int>(level) - lowest_level];
}

bool is_judged_mark(char mark) { return judged_marks.find(mark) != std::string_view::npos; }
bool is_mark(char letter) {
  return is_judged_mark(letter) || letter == unjudged_mark || letter == not_run_mark;
}
bool is_failing_mark(char mark) { return is_judged_mark(mark) && level_of(mark) > 0; }

int level_of(char mark) {
  if (mark == judged_marks.back()) return highest_bounded_level + levels_of_doubling;
  return static_cast<int>(judged_marks.find(mark)) + lowest_level;
}

bool is_worse(char before, char now) {
  return is_judged_mark(before) && is_failing_mark(now) &&
         level_of(now) - level_of(before) >= levels_of_doubling;
}

void set_mark(std::string& marks, std::int64_t trial, char mark) {
  if (trial >= most_marks) return;
  if (trial >= std::ssize(marks)) marks.resize(trial + 1, not_run_mark);
  marks[trial] = mark;
}

void overlay(std::string& marks, std::string_view part) {
  for (std::int64_t trial = 0; trial < std::ssize(part); ++trial) {
    if (part[trial] != not_run_mark) set_mark(marks, trial, part[trial]);
  }
}

}  // namespace slipcheck
