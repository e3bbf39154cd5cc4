find_package(hwy REQUIRED)

set(mechanisms acting_inertia body_order_sign bounce_less_gap coefficients combine_rule damping friction_arm
  friction_limit friction_scale frictionless_bounce ghost_contact gravity_in_bounce inertia_from_shape inertia_scale
  inner_pyramid late_contact lever_arm no_friction no_gyroscopic_term no_restitution overlap_push patch_friction
  per_axis_mass reflected_gravity restitution_scale soft_contact square_friction_limit tangent_rule)
list(TRANSFORM mechanisms REPLACE ".+" "mechanisms/\\0.cpp")
slipcheck_library(mechanisms COLD
  SOURCES mechanism.cpp probe_rig.cpp ${mechanisms}
  LINK slipcheck_imitation slipcheck_trial slipcheck_measure)

slipcheck_library(imitation
  SOURCES imitation.cpp imitation_kernels.cpp tangents.cpp
  LINK slipcheck_measure slipcheck_solver slipcheck_scene hwy::hwy)
set_source_files_properties(imitation_kernels.cpp PROPERTIES COMPILE_DEFINITIONS HWY_COMPILE_ONLY_SCALAR)
# As for the solver, whose rounding these files inline.
target_compile_options(slipcheck_imitation PRIVATE -fno-tree-slp-vectorize)

slipcheck_library(findings COLD
  SOURCES cure.cpp cure_search.cpp examination.cpp examples.cpp failing_trials.cpp findings.cpp mechanism_cure.cpp
    reproduce.cpp traits.cpp
  LINK slipcheck_mechanisms slipcheck_shrink slipcheck_trial slipcheck_result slipcheck_measure)

slipcheck_test(findings SOURCES tests/findings_test.cpp tests/probes_test.cpp
  LINK slipcheck_gate slipcheck_findings slipcheck_mutants GTest::gmock)
