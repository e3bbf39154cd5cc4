#include "reference/fclib/isolate.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "slipcheck/error.hpp"

namespace slipcheck::reference {
namespace {

constexpr rlim_t cpu_seconds = 10;
constexpr rlim_t extra_bytes = rlim_t{4} << 30U;

// The last byte of a reply says what it is, and shows that it is whole.
constexpr char result_mark = 'R';
constexpr char refusal_mark = 'E';

void lower_limit(int resource, rlim_t most) {
  rlimit limit{};
  getrlimit(resource, &limit);
  limit.rlim_cur = limit.rlim_max = std::min(limit.rlim_cur, most);
  setrlimit(resource, &limit);
}

void confine() {
  lower_limit(RLIMIT_CPU, cpu_seconds);
  lower_limit(RLIMIT_CORE, 0);
  if (rlim_t pages = 0; std::ifstream("/proc/self/statm") >> pages) {
    lower_limit(RLIMIT_AS, pages * sysconf(_SC_PAGESIZE) + extra_bytes);
  }
  dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
}

[[noreturn]] void serve(const std::function<std::string()>& work, int output) {
  confine();
  std::string reply;
  try {
    reply = work() + result_mark;
  } catch (const InputError& error) {
    reply = std::string(error.what()) + refusal_mark;
  } catch (...) {
    _exit(1);
  }
  for (std::size_t sent = 0; sent < reply.size();) {
    const ssize_t count = write(output, reply.data() + sent, reply.size() - sent);
    if (count < 0 && errno != EINTR) _exit(1);
    sent += std::max<ssize_t>(count, 0);
  }
  _exit(0);
}

std::string read_all(int input) {
  std::string bytes;
  std::array<char, 65536> buffer{};
  while (true) {
    const ssize_t count = read(input, buffer.data(), buffer.size());
    if (count == 0 || (count < 0 && errno != EINTR)) return bytes;
    bytes.append(buffer.data(), std::max<ssize_t>(count, 0));
  }
}

}  // namespace

std::optional<std::string> run_isolated(const std::function<std::string()>& work) {
  std::array<int, 2> ends{-1, -1};
  const pid_t child = pipe2(ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
  const int cause = errno;
  if (child == 0) {
    close(ends[0]);
    serve(work, ends[1]);
  }
  close(ends[1]);
  std::string reply = read_all(ends[0]);
  close(ends[0]);
  if (child < 0) throw InputError(std::string("cannot start a process to read it: ") + std::strerror(cause));
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  if (status != 0 || reply.empty()) return std::nullopt;
  const char mark = reply.back();
  reply.pop_back();
  if (mark == refusal_mark) throw InputError(reply);
  return reply;
}

}  // namespace slipcheck::reference
