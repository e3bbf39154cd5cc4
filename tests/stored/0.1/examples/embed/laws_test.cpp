// Every law as a GoogleTest test. One that needs what the engine lacks is skipped.

#include <slipcheck/gtest.hpp>

#include "ball_engine.hpp"

SLIPCHECK_TEST_LAWS(Ball, [] { return std::make_unique<BallEngine>(); }, {.trials = 100});
