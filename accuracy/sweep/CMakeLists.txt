slipcheck_library(sweep COLD SOURCES hold_cases.cpp ranking.cpp sweep.cpp task_runs.cpp tasks.cpp LINK slipcheck_gate)

slipcheck_test(sweep SOURCES tests/sweep_test.cpp LINK slipcheck_sweep slipcheck_mutants GTest::gmock)
