#include "engines/transport/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <charconv>
#include <csignal>
#include <cstring>
#include <system_error>

namespace slipcheck {
namespace {

// From here to `guard`, code runs in the fork of a threaded process, so it must not allocate or lock.

constexpr int lifeline = 3;  // the guard's descriptor for it, after the program's three streams

void report(const Ending& ending) { send(lifeline, &ending, sizeof ending, MSG_NOSIGNAL); }

[[noreturn]] void become_program(char* const* arguments) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (int number = 1; number < NSIG; ++number) signal(number, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  execvp(arguments[0], arguments);
  report({.exec_error = errno});
  _exit(EXIT_FAILURE);
}

// Reaps adopted processes as they end. The program stays unreaped, so that its id is not reused.
bool has_ended(pid_t program) {
  for (;;) {
    siginfo_t child{};
    if (waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) != 0 || child.si_pid == 0) return false;
    if (child.si_pid == program) return true;
    waitpid(child.si_pid, nullptr, 0);
  }
}

void wait_for_either_side(pid_t program) {
  sigset_t children;
  sigemptyset(&children);
  sigaddset(&children, SIGCHLD);
  std::array<pollfd, 2> watched{{{lifeline, POLLIN, 0}, {signalfd(-1, &children, SFD_NONBLOCK), POLLIN, 0}}};
  while (watched[0].revents == 0 && !has_ended(program)) {
    poll(watched.data(), watched.size(), -1);
    signalfd_siginfo ignored;
    while (read(watched[1].fd, &ignored, sizeof ignored) > 0) {
    }
  }
}

// Killing a child hands its children to the guard, so this repeats until there are none. It finds
// those that left the program's process group.
void kill_adopted() {
  for (;;) {
    std::array<char, 32> list{};
    const Descriptor file(open("/proc/thread-self/children", O_RDONLY));
    const ssize_t length = read(file.number(), list.data(), list.size());
    pid_t child = 0;
    if (length > 0) std::from_chars(list.data(), list.data() + length, child);
    if (child <= 0 || kill(child, SIGKILL) != 0) return;
    waitpid(child, nullptr, 0);
  }
}

// `kept` is the program's three streams and the lifeline. Every signal is blocked.
[[noreturn]] void guard(std::array<int, 4> kept, char* const* arguments) {
  setsid();  // Ctrl-C at the terminal is for slipcheck alone
  prctl(PR_SET_NAME, "engine-guard");
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  signal(SIGCHLD, SIG_DFL);
  for (int& number : kept) number = fcntl(number, F_DUPFD, lifeline + 1);
  for (int target = 0; target <= lifeline; ++target) dup2(kept[target], target);
  fcntl(lifeline, F_SETFD, FD_CLOEXEC);
  closefrom(lifeline + 1);

  const pid_t program = fork();
  if (program == 0) become_program(arguments);
  Ending ending{.exec_error = program < 0 ? errno : 0};
  for (int stream = 0; stream < lifeline; ++stream) close(stream);
  if (program > 0) {
    wait_for_either_side(program);
    kill(-program, SIGKILL);
    kill(program, SIGKILL);
    waitpid(program, &ending.status, 0);
    kill_adopted();
  }
  report(ending);
  _exit(EXIT_SUCCESS);
}

void require(bool succeeded, const char* what) {
  if (!succeeded) throw std::system_error(errno, std::generic_category(), what);
}

// The reading end, then the writing end.
std::array<Descriptor, 2> make_pipe() {
  std::array<int, 2> ends{};
  require(pipe2(ends.data(), O_CLOEXEC) == 0, "cannot make a pipe");
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

std::array<Descriptor, 2> make_lifeline() {
  std::array<int, 2> ends{};
  require(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0, "cannot make a socket pair");
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

Descriptor non_blocking(Descriptor end) {
  fcntl(end.number(), F_SETFL, O_NONBLOCK);
  return end;
}

pid_t start_guard(const std::array<int, 4>& kept, std::vector<std::string> command) {
  std::vector<char*> arguments(command.size() + 1);
  for (std::size_t index = 0; index < command.size(); ++index) arguments[index] = command[index].data();
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  const pid_t child = fork();
  if (child == 0) guard(kept, arguments.data());
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  require(child > 0, "cannot start a process");
  return child;
}

}  // namespace

void Descriptor::close() {
  if (number_ >= 0) ::close(std::exchange(number_, -1));
}

std::string describe(const Ending& ending) {
  if (ending.exec_error != 0)
    return "could not be started: " + std::generic_category().message(ending.exec_error);
  if (!WIFSIGNALED(ending.status)) return fmt::format("exited with status {}", WEXITSTATUS(ending.status));
  const char* name = sigabbrev_np(WTERMSIG(ending.status));
  return fmt::format("was killed by signal {} (SIG{})", WTERMSIG(ending.status),
                     name != nullptr ? name : "RT");
}

Process::Process(const std::vector<std::string>& command) {
  auto in = make_pipe();
  auto out = make_pipe();
  auto err = make_pipe();
  auto line = make_lifeline();
  constexpr int room_for_most_replies = 1 << 18;
  fcntl(out[0].number(), F_SETPIPE_SZ, room_for_most_replies);
  guard_ = start_guard({in[0].number(), out[1].number(), err[1].number(), line[1].number()}, command);
  input_reader_ = std::move(in[0]);
  input = non_blocking(std::move(in[1]));
  output = non_blocking(std::move(out[0]));
  errors = non_blocking(std::move(err[0]));
  lifeline_ = std::move(line[0]);
}

Process::~Process() {
  shutdown(lifeline_.number(), SHUT_WR);
  while (waitpid(guard_, nullptr, 0) < 0 && errno == EINTR) {
  }
}

Ending Process::ending() const {
  Ending ending{.status = SIGKILL};  // what the program got if its guard was killed and sent nothing
  recv(lifeline_.number(), &ending, sizeof ending, MSG_PEEK | MSG_DONTWAIT);
  return ending;
}

int Process::unread_input() const {
  int count = 0;
  ioctl(input_reader_.number(), FIONREAD, &count);
  return count;
}

}  // namespace slipcheck
