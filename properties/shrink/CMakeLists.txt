find_package(rapidcheck REQUIRED)

slipcheck_library(shrink COLD
  SOURCES counterexample.cpp difference.cpp playback.cpp rounding_edits.cpp scene_edits.cpp shape_edits.cpp shrink.cpp
  LINK slipcheck_trial slipcheck_measure rapidcheck)

slipcheck_test(difference SOURCES tests/difference_test.cpp tests/shape_edits_test.cpp LINK slipcheck_shrink)
