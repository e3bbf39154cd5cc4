find_engine_library(library ode)
find_engine_headers(headers ode/ode.h)
if(NOT library OR NOT headers)
  report_missing(ode)
  return()
endif()

find_package(Threads REQUIRED)
slipcheck_adapter(ode INCLUDE "${headers}" LINK "${library}" Threads::Threads)
