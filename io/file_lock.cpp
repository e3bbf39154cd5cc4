#include "io/file_lock.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "slipcheck/error.hpp"

namespace slipcheck {
namespace {

// False only if another process holds it. A file system without locks cannot keep anyone out, which is no
// reason to refuse to work on it. This is fcntl and not flock, whose lock an engine's process would inherit.
bool take_lock(int descriptor, FileLock::Wait wait) {
  struct flock whole_file {};
  whole_file.l_type = F_WRLCK;
  while (fcntl(descriptor, wait == FileLock::Wait::yes ? F_SETLKW : F_SETLK, &whole_file) != 0) {
    if (errno != EINTR) return errno != EAGAIN && errno != EACCES;
  }
  return true;
}

bool is_still_named(int descriptor, const std::filesystem::path& file) {
  struct stat opened {};
  struct stat named {};
  return fstat(descriptor, &opened) == 0 && stat(file.c_str(), &named) == 0 && opened.st_ino == named.st_ino;
}

}  // namespace

FileLock::FileLock(std::filesystem::path file, Wait wait) : file_(std::move(file)) {
  while (!held()) {
    const int descriptor = open(file_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (descriptor < 0)
      throw InputError(file_.string() + ": cannot write the lock: " + std::generic_category().message(errno));
    const bool taken = take_lock(descriptor, wait);
    // The last holder may have removed the file since it was opened. A lock on that one excludes nobody.
    if (taken && is_still_named(descriptor, file_)) {
      descriptor_ = descriptor;
    } else {
      close(descriptor);
    }
    if (!taken) return;
  }
}

FileLock::~FileLock() {
  if (!held()) return;
  unlink(file_.c_str());
  close(descriptor_);
}

}  // namespace slipcheck
