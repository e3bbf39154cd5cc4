#pragma once

// What every format says about one result. The text is raw: each format escapes it in its own way.

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "properties/result/record.hpp"

namespace slipcheck::reports {

// A labelled line, such as "measured" or "replay".
struct Field {
  enum class Content { prose, command, engine_log };

  std::string label;
  std::string text;
  Content content = Content::prose;
};
using Fields = std::vector<Field>;

// Adds nothing for an empty text, and clips a very long one.
void add_field(Fields& fields, const char* label, const std::string& text,
               Field::Content content = Field::Content::prose);

// "1 trial", "1,200 trials".
std::string counted(std::int64_t count, std::string_view noun);

std::string joined(const std::vector<std::string>& parts, std::string_view separator);

// "a, b and c", or with `most` 2, "a, b and 1 more".
std::string listed(const std::vector<std::string>& names, std::size_t most);

// Error over allowance in a few characters. A ratio above 1 never reads as 1.
std::string ratio_text(double ratio);

// A sign for each verdict, so that none is told by colour alone.
const char* symbol_of(Verdict verdict);

// The SPEC and the version: "jolt 5.5.0".
std::string engine_label(const Record& record, const std::string& spec);

// Six digits, or as many as it takes to show the first two in which the values differ.
int digits_to_tell_apart(double a, double b);

// "speed: 0.200000 -> 0.203024 m/s (+1.51 %) at step 101; allowed 0.001 %". A percentage is of the effect.
std::string measure_text(const Measure& measure);

// "37 of 200 trials failed, 3 undecided"
std::string trials_text(const Result& result);

// "12 trials worse, 3 better"; empty for a case, or if no trial is either.
std::string pairing_text(const Result& result);

// Why the verdict is what it is, in one line; empty if that goes without saying.
std::string remark(const Result& result);

// What was measured, its cause and how to replay it.
Fields example_fields(const Result& result, const Example& example, const std::filesystem::path& folder = {});
Fields failure_fields(const Result& result, const Failure& failure, const std::filesystem::path& folder = {});
Fields crash_fields(const Result& result, const Crash& crash, const std::filesystem::path& folder = {});

// What holds for all of a result's failures: the statement first, and the counts and baseline last.
Fields opening_fields(const Result& result);
Fields closing_fields(const Result& result);

// The opening, the first few failures and crashes, and the closing.
Fields result_fields(const Result& result, const std::filesystem::path& folder = {});

// Aligned lines of printable text.
std::string field_lines(const Fields& fields, std::string_view indent = {});

// The name and values of a run's profile, or nothing if it has none.
std::string profile_text(const RunInfo& run);

// The settings, build and machine of a run.
Fields run_fields(const RunInfo& run);

}  // namespace slipcheck::reports
