#include "io/measured/measured.hpp"

#include <algorithm>

#include "scene/validate.hpp"
#include "tests/fuzz/target.hpp"

void slipcheck::exercise(std::string_view bytes) {
  Scene scene{.world = {.dt = 0.01, .steps = 1}};
  scene.bodies = {{.name = "floor", .shape = Shape::plane, .motion = Motion::fixed},
                  {.name = "ball", .radius = 1, .mass = 1, .inertia = {1, 1, 1}},
                  {.name = "belt", .shape = Shape::plane, .motion = Motion::kinematic}};
  MeasuredData data;
  try {
    data = parse_measured(bytes, "data.csv", scene);
  } catch (const InputError& error) {
    promise(std::string_view(error.what()).starts_with("data.csv:"), "a refusal names the file");
    return;
  }
  promise(!data.trials.empty(), "there is a trial");
  for (const MeasuredTrial& trial : data.trials) {
    promise(trial.rows.front().time == 0 && trial.duration() > 0, "a trial starts at 0 and lasts");
    promise(std::ranges::is_sorted(trial.rows, {}, &MeasuredRow::time), "rows are in order");
    promise(trial.duration() / scene.world.dt <= limits::measured_trial_steps, "a trial is within the limit");
    for (const MeasuredRow& row : trial.rows) {
      scene.bodies.at(row.body).start = row.state;
      promise(!find_fault(scene), "every row is a valid state of a dynamic body");
    }
  }
}
