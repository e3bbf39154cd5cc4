// Sorts the records of a file into trials, and checks that each trial can be simulated.

#include "io/measured/measured.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "io/decode.hpp"
#include "io/files.hpp"
#include "io/measured/records.hpp"
#include "io/text/text.hpp"

namespace slipcheck {
namespace {

// What has been read of one body in one trial.
struct BodyRows {
  MeasuredRow first;
  std::size_t first_line = 0;
  double last_time = 0;
  std::size_t last_line = 0;
};

struct OpenTrial {
  MeasuredTrial trial;  // with times on the file's clock
  std::map<int, BodyRows> bodies;
};

class TrialCollector {
 public:
  TrialCollector(const std::string& file_name, const Scene& scene, const Header& header)
      : file_name_(file_name), scene_(scene), header_(header) {
    for (int body = 0; body < std::ssize(scene.bodies); ++body) bodies_[scene.bodies[body].name] = body;
    // `run --format csv` puts an apostrophe before a name that looks like a formula.
    for (int body = 0; body < std::ssize(scene.bodies); ++body) {
      const std::string& name = scene.bodies[body].name;
      for (const std::string& spelling : {name, "'" + name}) bodies_.emplace(trim(spelling), body);
    }
    if (!header.body) bodies_[""] = only_dynamic_body();
  }

  void add(const MeasuredRecord& record) {
    if (++rows_ > limits::measured_rows)
      refuse(record.line, fmt::format("too many rows; the limit is {}", limits::measured_rows));
    OpenTrial& open = trial_of(record);
    const MeasuredRow row{record.time, body_of(record), record.state};
    const auto [entry, is_first] = open.bodies.try_emplace(row.body, BodyRows{row, record.line});
    BodyRows& earlier = entry->second;
    if (!is_first && record.time <= earlier.last_time) refuse_order(record, earlier);
    if (is_first && motion_of(row.body) != Motion::fixed && !record.empty_velocity.empty()) {
      refuse(record.line, fmt::format("{}: found an empty cell, but a trial's first row needs its velocities",
                                      record.empty_velocity));
    }
    earlier.last_time = record.time;
    earlier.last_line = record.line;
    if (motion_of(row.body) == Motion::dynamic) open.trial.rows.push_back(row);
  }

  std::vector<MeasuredTrial> finish() {
    if (open_.empty()) refuse(header_.row.line, "there are no rows of data below this header");
    std::vector<MeasuredTrial> trials;
    double steps = 0;
    for (OpenTrial& open : open_) {
      const MeasuredTrial& trial = trials.emplace_back(closed(open));
      steps += trial.duration() / scene_.world.dt;
      if (steps <= limits::steps) continue;
      refuse(trial.line, fmt::format("with {}, the trials pass the limit of {} steps in all; {}",
                                     label(trial), limits::steps, advice_on_steps));
    }
    return trials;
  }

 private:
  static constexpr const char* advice_on_steps = "check that time is in seconds, and the case's dt";

  [[noreturn]] void refuse(std::size_t line, const std::string& cause) const {
    refuse_line(file_name_, line, cause);
  }

  Motion motion_of(int body) const { return scene_.bodies[body].motion; }

  std::string label(const MeasuredTrial& trial) const {
    return header_.trial ? fmt::format("trial '{}'", printable(trial.name)) : "the trial";
  }

  int only_dynamic_body() const {
    const auto count = std::ranges::count(scene_.bodies, Motion::dynamic, &Body::motion);
    if (count != 1) {
      refuse(header_.row.line,
             fmt::format("missing column 'body', which is needed as the case has {} dynamic bodies", count));
    }
    return static_cast<int>(std::ranges::find(scene_.bodies, Motion::dynamic, &Body::motion) -
                            scene_.bodies.begin());
  }

  int body_of(const MeasuredRecord& record) const {
    if (const auto found = bodies_.find(record.body); found != bodies_.end()) return found->second;
    std::vector<std::string> names(scene_.bodies.size());
    std::ranges::transform(scene_.bodies, names.begin(), &Body::name);
    refuse(record.line,
           fmt::format("the case has no body '{}'{}", printable(record.body), suggest(record.body, names)));
  }

  OpenTrial& trial_of(const MeasuredRecord& record) {
    const auto [entry, is_new] = indices_.try_emplace(record.trial, open_.size());
    if (!is_new) return open_[entry->second];
    if (open_.size() == limits::measured_trials)
      refuse(record.line, fmt::format("too many trials; the limit is {}", limits::measured_trials));
    if (header_.trial == 0U && !open_.empty() &&
        record.trial.starts_with('#') != open_[0].trial.name.starts_with('#')) {
      refuse(record.line,
             "some rows start with '#' and some do not, so they may be comments or trials; put a "
             "space after the '#' of a comment, or rename the trial");
    }
    return open_.emplace_back(OpenTrial{{.name = header_.trial ? record.trial : "1", .line = record.line}});
  }

  [[noreturn]] void refuse_order(const MeasuredRecord& record, const BodyRows& earlier) const {
    const bool repeats = record.time == earlier.last_time;
    const char* advice = "sort each trial's rows by time";
    if (!header_.trial) advice = "several trials need a column 'trial'";
    if (repeats) advice = "remove the repeated row, or save time with more digits";
    if (repeats && !header_.body)
      advice = "remove the repeated row, add a column 'body', or save time with more digits";
    refuse(record.line, fmt::format("time {}: {} s follows {} s on line {}; {}",
                                    repeats ? "stands still" : "runs backwards", record.time,
                                    earlier.last_time, earlier.last_line, advice));
  }

  // With times from its start.
  MeasuredTrial closed(OpenTrial& open) const {
    MeasuredTrial& trial = open.trial;
    if (trial.rows.empty()) refuse(trial.line, label(trial) + " has no row of a dynamic body");
    std::ranges::sort(trial.rows, {}, [](const MeasuredRow& row) { return std::pair(row.time, row.body); });
    trial.start_time = trial.rows.front().time;
    for (MeasuredRow& row : trial.rows) row.time -= trial.start_time;
    for (const auto& [body, rows] : open.bodies) {
      if (motion_of(body) != Motion::fixed && rows.first.time != trial.start_time) {
        refuse(rows.first_line,
               fmt::format(
                   "'{}' first appears at {} s, but {} starts at {} s; each moving body needs a row then",
                   printable(scene_.bodies[body].name), rows.first.time, label(trial), trial.start_time));
      }
      trial.starts.push_back({0, body, rows.first.state});
    }
    if (trial.duration() == 0)
      refuse(trial.line,
             label(trial) + " has only one row in time; it needs a start and a later row to compare");
    if (const double steps = trial.duration() / scene_.world.dt; steps > limits::measured_trial_steps) {
      refuse(open.bodies.at(trial.rows.back().body).last_line,
             fmt::format("{} lasts {:.6g} s, which is {:.3g} steps, and the limit is {}; {}", label(trial),
                         trial.duration(), steps, limits::measured_trial_steps, advice_on_steps));
    }
    return std::move(trial);
  }

  const std::string& file_name_;
  const Scene& scene_;
  const Header& header_;
  std::map<std::string, int> bodies_;  // by each spelling of their names
  std::map<std::string, std::size_t> indices_;
  std::vector<OpenTrial> open_;
  std::size_t rows_ = 0;
};

}  // namespace

MeasuredData parse_measured(std::string_view bytes, const std::string& file_name, const Scene& scene) {
  const std::string text = decode_text(bytes, file_name);
  RecordReader records(text, file_name);
  TrialCollector trials(file_name, scene, records.header());
  while (const std::optional<MeasuredRecord> record = records.next()) trials.add(*record);
  return {file_name, trials.finish()};
}

MeasuredData read_measured(const std::filesystem::path& file, const Scene& scene) {
  return parse_measured(read_file(file, limits::measured_bytes), file.string(), scene);
}

}  // namespace slipcheck
