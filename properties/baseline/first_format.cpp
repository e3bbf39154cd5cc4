#include "properties/baseline/first_format.hpp"

#include <array>
#include <cmath>

#include "properties/laws/built_in.hpp"
#include "properties/result/chance.hpp"

namespace slipcheck {
namespace {

// These are history, and never grow.
// clang-format off
constexpr std::array first_laws{
    "free-flight", "normal-axis-invariance", "contact-angular-momentum", "cone-clamp", "rolling-end-state",
    "linear-momentum", "total-angular-momentum", "energy", "non-penetration", "no-adhesion", "restitution",
    "coulomb-slide", "stiction", "max-dissipation", "slide-stays-flat", "spin-down", "slide-spin-coupling",
    "rest", "isotropy", "mirror", "translation", "galilean", "body-order", "unit-scaling",
    "equivalent-setups", "determinism", "reference-agreement", "step-convergence"};
constexpr std::array first_cases{
    "ball-curves", "ball-hollow", "ball-keeps-its-spin", "ball-slides-then-rolls", "ball-spinning-friction",
    "ball-with-backspin", "balls-head-on", "balls-part-at-right-angles", "balls-throw", "bounce-height",
    "bounce-threshold", "bouncing-sphere", "bouncing-sphere-on-box", "box-lands-on-an-edge",
    "boxes-edge-on-edge", "capsule-along-a-rim", "capsule-rolls", "capsule-slides-on-box",
    "capsule-spins-down", "capsule-struck-by-ball", "capsules-cross", "capsules-cross-shallowly",
    "diagonal-slide", "elastic-ball-listed-first", "flat-elastic-cube", "free-flight-precession",
    "free-flight-with-loads", "incline-ball-rolls", "incline-ball-slips", "incline-holds", "incline-slides",
    "kinematic-lift", "kinematic-paddle", "kinematic-turntable", "moving-floor", "no-creep-on-slope",
    "no-impulse-across-gap", "oblique-impact-experiment", "oblique-impact-grips", "oblique-impact-slides",
    "oblique-slide", "painleve-rod", "pair-friction", "pair-inertia-scale", "pair-mass-scale",
    "pair-restitution", "pushed-cube", "pushed-cube-10cm", "pushed-cube-5cm", "pushed-flat-box",
    "pushed-tall-box", "pushed-tall-box-tips", "rocking-block", "spinning-slab", "stack-carried",
    "stack-mass-ratio-100", "stack-mass-ratio-10000", "stack-mass-ratio-million", "stack-of-five",
    "stack-overhangs", "stack-tablecloth", "stack-without-speculative-distance", "stopping-distance",
    "wedge-ball-rolls", "wedge-elastic-ball", "weight-as-a-load"};
// clang-format on

}  // namespace

const std::string_view first_format_preamble =
    R"(# Known failures. Write each reason yourself: --update-baseline keeps reasons, but not comments.
# A failure is known while it stays within its band, where an error is in multiples of its allowance:
#   max_share        the share of trials that fail
#   max_typical      the median error of those trials
#   max_worst        the largest error
#   max_worst_there  the largest error in a repeat of the run that the entry was fitted_to
# A limit that is left out does not apply.
)";

Scope first_format_scope(const Baseline& baseline, const std::string& engine) {
  Scope scope{.engine = engine,
              .pairs = {"box-box", "box-capsule", "box-plane", "box-sphere", "capsule-capsule",
                        "capsule-plane", "capsule-sphere", "plane-sphere", "sphere-sphere"},
              .features = {"restitution", "loads", "kinematic", "spinning_friction", "pair_overrides",
                           "contacts", "sampling"}};
  for (const char* name : first_laws) scope.judged[{Kind::law, name}] = false;
  for (const char* name : first_cases) scope.judged[{Kind::case_file, name}] = false;
  static const std::size_t built_in = built_in_laws().size();
  for (std::size_t own = built_in; own < all_laws().size(); ++own)
    scope.judged[{Kind::law, all_laws()[own].name}] = false;
  for (const BaselineEntry& entry : baseline.entries) {
    if (entry.engine == engine) scope.judged[{entry.kind, entry.name}] = true;
  }
  return scope;
}

double first_format_min_share(const BaselineEntry& entry) {
  const std::int64_t fitted = count_of_trials(entry.fitted_to);
  if (entry.kind != Kind::law || (fitted == 0 && entry.known.max_share == 1)) return 0;
  // A limit that someone typed is read as if a default gate had fitted it.
  const std::int64_t trials = fitted > 0 ? fitted : CheckOptions{}.trials;
  constexpr double parts = 1e5;  // so that it reads well when the file is written again
  return std::floor(parts * lower_share(share_seen(entry.known.max_share, trials), trials)) / parts;
}

}  // namespace slipcheck
