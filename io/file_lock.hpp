#pragma once

#include <filesystem>

namespace slipcheck {

// Keeps other processes out, also on other machines that share the folder. The lock is a file of its own,
// which is removed with the object. One that a killed process left behind holds nobody up.
class FileLock {
 public:
  enum class Wait { no, yes };

  // Throws InputError if the file cannot be made.
  FileLock(std::filesystem::path file, Wait wait);
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

  // False if another process has it, and this one did not wait.
  bool held() const { return descriptor_ >= 0; }

 private:
  std::filesystem::path file_;
  int descriptor_ = -1;
};

}  // namespace slipcheck
