find_package(rapidcheck REQUIRED)
find_package(Threads REQUIRED)

slipcheck_library(trial
  SOURCES count.cpp draw_trial.cpp engine_instance.cpp jobs.cpp judge.cpp pipeline.cpp sanity.cpp saved_trial.cpp settings.cpp tape.cpp
  LINK slipcheck_result slipcheck_laws slipcheck_scene rapidcheck Threads::Threads)

slipcheck_test(pipeline SOURCES tests/pipeline_test.cpp LINK slipcheck_trial)
