#include "slipcheck/check.hpp"

int main(int argc, char** argv) { return slipcheck::run_command_line(argc, argv); }
