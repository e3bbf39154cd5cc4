#pragma once

// A mechanism is one known way to get contact wrong. Each has a file in mechanisms/ with a probe, which says
// whether an engine has it and how strongly, and how our own solver can be given the same fault.

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "properties/findings/imitation.hpp"
#include "properties/findings/probe_rig.hpp"

namespace slipcheck::findings {

// What a probe found. It must hold on several unlike scenes, since one scene can fit a formula by chance.
struct Detected {
  std::string title;     // of the finding: what a user sees
  std::string measured;  // what the engine does, with the probe's numbers
  std::function<void(Imitation&)> imitate;
  // Optional, for runs without the mechanism, so that they differ from those with it in just the mechanism.
  // It applies after the others' `imitate`.
  std::function<void(Imitation&)> leave_out{};
};

using Probe = std::optional<Detected>(ProbeRig& rig);

struct Mechanism {
  const char* name;
  Probe* probe;
  // True if it mostly opens the way for others, as a contact that is found late gives an overlap to push on.
  bool is_last_resort = false;
};

// Where a failure would pass without any one of several, it is laid to the one that comes first. One that
// brings another with it comes after that one.
std::span<const Mechanism> all_mechanisms();

// Nothing also if the engine cannot run the probe's scenes.
std::optional<Detected> detect(const Mechanism& mechanism, ProbeRig& rig);

// "3 % too high", for a scale of 1.03.
std::string departure_text(double scale);

Probe probe_body_order_sign, probe_bounce_less_gap, probe_combine_rule, probe_damping, probe_friction_scale,
    probe_frictionless_bounce, probe_ghost_contact, probe_gravity_in_bounce, probe_inertia_from_shape,
    probe_inertia_scale, probe_inner_pyramid, probe_late_contact, probe_lever_arm, probe_no_friction,
    probe_no_gyroscopic_term, probe_no_restitution, probe_overlap_push, probe_patch_friction,
    probe_per_axis_mass, probe_restitution_scale, probe_soft_contact, probe_square_friction_limit;

}  // namespace slipcheck::findings
