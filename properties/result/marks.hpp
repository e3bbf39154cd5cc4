#pragma once

// A law's trials, one character each, so that a later run of the same trials can be compared with them one
// by one. A mark is a trial's error over its allowance, rounded up to a power of √2:
//
//   .  ,  :      passed, within 1/2, 1/√2 and 1 of the allowance
//   a-z  A-Z     failed: a up to √2, b up to 2, d up to 4, and so on to Z, up to 2^26
//   #  !         failed by more than that, and without bound
//   -  ?         was not judged, and was not run
//
// All that is well within the allowance has one mark, so rounding errors do not show in a baseline's history.

#include <cstdint>
#include <string>
#include <string_view>

namespace slipcheck {

constexpr char unjudged_mark = '-';
constexpr char not_run_mark = '?';

// Later trials get no mark, which bounds the size of results and baselines.
constexpr std::int64_t most_marks = 100'000;

char mark_of(double ratio);

bool is_mark(char letter);
bool is_judged_mark(char mark);
bool is_failing_mark(char mark);

// The exponent of √2 that a judged mark stands for.
int level_of(char mark);

// Whether a trial fails with the mark `now`, and by more than twice as much as with `before`. With the two
// swapped, it says that the trial is better. False unless both were judged.
bool is_worse(char before, char now);

// Sets the mark of one trial, and marks the trials before it as not run if they have none yet.
void set_mark(std::string& marks, std::int64_t trial, char mark);

// Copies the marks of the trials that `part` ran.
void overlay(std::string& marks, std::string_view part);

}  // namespace slipcheck
