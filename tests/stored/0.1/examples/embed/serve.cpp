// The engine as a program that speaks the protocol:
//   slipcheck check --engine exec:build/serve

#include <slipcheck/protocol.hpp>

#include "ball_engine.hpp"

int main() {
  BallEngine engine;
  return slipcheck::serve(engine);
}
