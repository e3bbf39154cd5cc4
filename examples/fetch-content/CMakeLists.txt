# Builds slipcheck as part of your own project:
#   cmake -S . -B build -DSLIPCHECK_URL=GIT_URL -DSLIPCHECK_TAG=COMMIT && cmake --build build
cmake_minimum_required(VERSION 3.25)
project(my_checker CXX)

include(FetchContent)
FetchContent_Declare(slipcheck GIT_REPOSITORY "${SLIPCHECK_URL}" GIT_TAG "${SLIPCHECK_TAG}")
FetchContent_MakeAvailable(slipcheck)

add_executable(my_checker main.cpp)
target_link_libraries(my_checker PRIVATE slipcheck::slipcheck)
