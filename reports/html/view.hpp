#pragma once

// The values that the page's templates are filled with. Text goes in raw: the templates escape it.

#include <fmt/format.h>

#include <kainjow/mustache.hpp>
#include <string>

#include "reports/escape.hpp"
#include "reports/overview.hpp"
#include "reports/sizes.hpp"
#include "reports/wording.hpp"

namespace slipcheck::reports {

using Data = kainjow::mustache::data;
using Object = kainjow::mustache::object;
using List = kainjow::mustache::list;

// Empty text is false, so that a section of the template can test for it.
inline Data text(const std::string& value) { return value.empty() ? Data(false) : Data(value); }

// A list inside a section that is there only if the list has items.
inline Data optional_list(const List& items) {
  return items.empty() ? Data(false) : Data(Object{{"items", items}});
}

inline Data fields_view(const Fields& fields) {
  List list;
  for (const Field& field : fields) {
    const bool code = field.content == Field::Content::command;
    list.emplace_back(Object{{"label", field.label}, {"text", one_line(field.text)}, {"code", code}});
  }
  return list;
}

inline Object badge_view(Verdict verdict) {
  return {{"verdict", name_of(verdict)}, {"symbol", symbol_of(verdict)}};
}

inline bool has_exhibits(const Result& result) {
  return needs_attention(result) || result.verdict == Verdict::known || !result.tally.failures.empty();
}

inline std::string anchor_of(const Record& record, const Result& result) {
  return fmt::format("result-{}", &result - record.results.data());
}

// What names a result wherever it appears.
inline Object result_view(const Record& record, const Result& result) {
  Object view = badge_view(result.verdict);
  view["word"] = verdict_text(result);
  view["name"] = one_line(result.name);
  view["engine"] = one_line(result.engine);
  view["anchor"] = anchor_of(record, result);
  view["exhibited"] = has_exhibits(result);
  view["worst"] = text(result.tally.judged > 0 ? ratio_text(result.tally.ratios.worst) : "");
  view["size"] = text(one_line(worst_text(result)));
  return view;
}

// Of every how many frames the animations keep one, so that the page stays small.
std::size_t frame_stride(const Record& record);

// What example.mustache shows: `fields` and the twin in words, the chart, the animation and the case file.
Object example_view(const Record& record, const Result& result, const Example& example,
                    const Playback& playback, Fields fields, std::size_t stride);

// The findings by engine.
Data findings_view(const Record& record);

// Links to the findings that hold a result.
Data holders_view(const Record& record, const Result& result);

// The failures and crashes by engine, with what stops the gate before what is known.
Data exhibits_view(const Record& record);

}  // namespace slipcheck::reports
