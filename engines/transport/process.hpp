#pragma once

// A program with pipes to its three streams, whose whole family ends when this object or this process does.

#include <sys/types.h>

#include <string>
#include <utility>
#include <vector>

namespace slipcheck {

// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() { close(); }

  void close();
  int number() const { return number_; }  // -1 once closed, which poll ignores

 private:
  int number_;
};

struct Ending {
  int exec_error = 0;  // if not 0: the errno with which the program could not be started
  int status = 0;      // as from waitpid
};

// "was killed by signal 11 (SIGSEGV)" or "exited with status 3".
std::string describe(const Ending& ending);

// The program is the child of a small guard process, which adopts whatever the program leaves behind.
// When the program ends, or the guard's line to this process closes (as it does even on SIGKILL), the
// guard kills them all. Any thread may make a Process, and it may outlive that thread.
class Process {
 public:
  // Throws std::system_error if the system has no process or pipe to spare.
  explicit Process(const std::vector<std::string>& command);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  // None of these blocks, and a write to `input` never raises SIGPIPE.
  Descriptor input;
  Descriptor output;
  Descriptor errors;

  // Becomes readable once the program has ended, and then `ending` does not block.
  int ending_descriptor() const { return lifeline_.number(); }
  Ending ending() const;

  // Bytes written to `input` that the program has not read yet.
  int unread_input() const;

 private:
  Descriptor input_reader_;  // held so that the pipe always has a reader
  Descriptor lifeline_;
  pid_t guard_ = -1;
};

}  // namespace slipcheck
