unset(Jolt_DIR CACHE)
find_package(Jolt CONFIG QUIET HINTS "${conda_prefix}")
if(NOT Jolt_FOUND)
  report_missing(jolt)
  return()
endif()

# Jolt's package picks these definitions by the configuration of the project that uses it. They must
# match the library's instead, or the two disagree on the layout of their classes.
get_target_property(library Jolt::Jolt LOCATION)
get_target_property(definitions Jolt::Jolt INTERFACE_COMPILE_DEFINITIONS)
list(FILTER definitions EXCLUDE REGEX "JPH_(PROFILE_ENABLED|DEBUG_RENDERER|ENABLE_ASSERTS)")
set(features JPH_PROFILE_ENABLED JPH_DEBUG_RENDERER JPH_ENABLE_ASSERTS)
set(symbols 3JPH8Profiler 3JPH13DebugRenderer 3JPH12AssertFailed)
foreach(feature symbol IN ZIP_LISTS features symbols)
  library_mentions(present "${library}" ${symbol})
  if(present)
    list(APPEND definitions ${feature})
  endif()
endforeach()
set_target_properties(Jolt::Jolt PROPERTIES INTERFACE_COMPILE_DEFINITIONS "${definitions};JPH_NO_DEBUG")

slipcheck_adapter(jolt LINK "${library}" Jolt::Jolt)
