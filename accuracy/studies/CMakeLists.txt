slipcheck_library(studies COLD
  SOURCES error_against_iterations.cpp error_against_reference.cpp error_against_step.cpp error_budgets.cpp
    friction_by_heading.cpp hop_against_creep.cpp rise_against_speed.cpp rolling_against_gap.cpp studies.cpp test_rig.cpp
  LINK slipcheck_explain slipcheck_generate slipcheck_reference slipcheck_solver slipcheck_scene)

slipcheck_test(studies SOURCES tests/studies_test.cpp LINK slipcheck_studies slipcheck_solver slipcheck_scene)
