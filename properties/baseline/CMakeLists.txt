slipcheck_library(baseline SOURCES baseline.cpp policy.cpp LINK slipcheck_result slipcheck_laws slipcheck_io)
