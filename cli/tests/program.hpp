#pragma once

// The real program, run as a user would: in a folder of its own, with its output caught.

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "io/files.hpp"
#include "properties/tests/coasting.hpp"

namespace slipcheck {

using Words = std::vector<std::string>;

struct Ending {
  int status = -1;  // -1 if a signal ended it
  std::string out;
  std::string err;
};

class Program : public testing::Test {
 protected:
  std::filesystem::path at(const std::string& name) const { return folder_.path() / name; }

  pid_t start(Words words) const {
    words.insert(words.begin(), SLIPCHECK_PROGRAM);
    std::vector<char*> arguments;
    for (std::string& word : words) arguments.push_back(word.data());
    arguments.push_back(nullptr);
    const pid_t child = fork();
    if (child != 0) return child;
    if (chdir(folder_.path().c_str()) == 0) {
      dup2(creat("stdout", 0600), STDOUT_FILENO);
      dup2(creat("stderr", 0600), STDERR_FILENO);
      execv(arguments[0], arguments.data());
    }
    _exit(127);
  }

  Ending wait_for(pid_t child) const {
    int status = 0;
    waitpid(child, &status, 0);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_file(at("stdout")), read_file(at("stderr"))};
  }

  Ending run(const Words& words) const { return wait_for(start(words)); }

  // Sends the signal once `ready` holds, or after a minute.
  Ending signal_when(const Words& words, int signal, const std::function<bool()>& ready) const {
    const pid_t child = start(words);
    for (int waits = 0; waits < 6000 && !ready(); ++waits)
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    kill(child, signal);
    return wait_for(child);
  }

 private:
  toy::Scratch folder_;
};

inline Words operator+(Words first, const Words& rest) {
  first.insert(first.end(), rest.begin(), rest.end());
  return first;
}

}  // namespace slipcheck
