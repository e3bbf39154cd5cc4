slipcheck_library(measure
  SOURCES allowance.cpp causes.cpp contact_step.cpp encounter.cpp findings.cpp footing.cpp geometry.cpp impact.cpp
    mechanics.cpp one_answer.cpp transform.cpp twins.cpp
  LINK slipcheck_reference slipcheck_scene)
