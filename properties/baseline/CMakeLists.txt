slipcheck_library(baseline COLD SOURCES baseline.cpp policy.cpp LINK slipcheck_result slipcheck_laws slipcheck_io)
