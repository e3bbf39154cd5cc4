slipcheck_library(laws
  SOURCES
    built_in.cpp
    registry.cpp
    cone_clamp.cpp
    contact_angular_momentum.cpp
    energy.cpp
    free_flight.cpp
    linear_momentum.cpp
    no_adhesion.cpp
    non_penetration.cpp
    normal_axis_invariance.cpp
    restitution.cpp
    rolling_end_state.cpp
    total_angular_momentum.cpp
  LINK slipcheck_generate slipcheck_measure slipcheck_scene)
