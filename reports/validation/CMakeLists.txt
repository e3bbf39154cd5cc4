slipcheck_library(validation_report COLD
  SOURCES files.cpp json.cpp page.cpp plots.cpp summary.cpp text.cpp
  LINK slipcheck_reports slipcheck_io slipcheck_protocol slipcheck_text)
target_include_directories(slipcheck_validation_report SYSTEM PRIVATE ${SLIPCHECK_MUSTACHE_DIR})
