# A unity build, which the sanitizer trees use, compiles a library's files as one and takes half the time.
# These have a private name that a neighbour has too, so they are compiled alone.

set_target_properties(slipcheck_laws slipcheck_mutants PROPERTIES UNITY_BUILD OFF)

set_source_files_properties(
  engines/conversation.cpp
  properties/run/judge.cpp
  properties/run/tests/gate_test.cpp
  properties/studies/friction_by_heading.cpp
  properties/studies/rolling_against_gap.cpp
  reference/solve/admissible.cpp
  scene/protocol_json.cpp
  scene/protocol_request.cpp
  solver/collision/capsule.cpp
  DIRECTORY engines properties/run properties/studies reference scene solver
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
