#include "scene/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <random>
#include <system_error>

#include "slipcheck/error.hpp"

namespace slipcheck {
namespace {

namespace fs = std::filesystem;

template <class Result>
Result checked(Result result) {
  if (result < 0) throw std::system_error(errno, std::generic_category());
  return result;
}

// An open file whose failures are thrown as std::system_error.
class OpenFile {
 public:
  OpenFile(const fs::path& file, int flags) : id_(checked(::open(file.c_str(), flags | O_CLOEXEC, 0666))) {}
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile() { ::close(id_); }

  // Appends the next block to `bytes`; false at the end of the file.
  bool read_more(std::string& bytes) const {
    std::array<char, 65536> block;
    const ssize_t count = ::read(id_, block.data(), block.size());
    if (count < 0 && errno == EINTR) return true;
    bytes.append(block.data(), static_cast<std::size_t>(checked(count)));
    return count > 0;
  }

  void write(std::string_view bytes) const {
    while (!bytes.empty()) {
      const ssize_t count = ::write(id_, bytes.data(), bytes.size());
      if (count < 0 && errno == EINTR) continue;
      bytes.remove_prefix(static_cast<std::size_t>(checked(count)));
    }
  }

  // Some file systems report a full disk only here. EINVAL means that this one cannot sync.
  void sync() const {
    if (::fsync(id_) != 0 && errno != EINVAL) checked(-1);
  }

 private:
  int id_;
};

// Random, because machines that share a folder do not share process ids.
fs::path draft_beside(const fs::path& file) {
  std::random_device random;
  const std::uint64_t tag = (std::uint64_t{random()} << 32U) | random();
  return file.parent_path() / fmt::format(".slipcheck-{:016x}.tmp", tag);
}

void replace_file(const fs::path& file, const fs::file_status& before, std::string_view content) {
  const fs::path draft = draft_beside(file);
  const OpenFile output(draft, O_WRONLY | O_CREAT | O_EXCL);
  std::error_code ignored;
  try {
    output.write(content);
    if (fs::exists(before)) fs::permissions(draft, before.permissions(), ignored);
    output.sync();
    fs::rename(draft, file);
  } catch (const std::system_error&) {
    fs::remove(draft, ignored);
    throw;
  }
  OpenFile(file.parent_path(), O_RDONLY | O_DIRECTORY).sync();
}

std::uint32_t fnv1a_hash(std::string_view text) {
  std::uint32_t hash = 2166136261U;
  for (const char byte : text) hash = (hash ^ static_cast<unsigned char>(byte)) * 16777619U;
  return hash;
}

}  // namespace

std::string read_file(const fs::path& file, std::size_t most_bytes) {
  const auto require_within_limit = [&](std::uintmax_t size) {
    if (size <= most_bytes) return;
    throw InputError(fmt::format("{}: the file is too large; the limit is {:g} MiB", file.string(),
                                 static_cast<double>(most_bytes) / limits::mebibyte));
  };
  try {
    const OpenFile input(file, O_RDONLY);
    if (fs::is_regular_file(file)) require_within_limit(fs::file_size(file));
    std::string bytes;
    while (input.read_more(bytes)) require_within_limit(bytes.size());
    return bytes;
  } catch (const std::system_error& error) {
    throw InputError(fmt::format("{}: cannot read the file: {}", file.string(), error.code().message()));
  }
}

void write_file_atomically(const fs::path& file, std::string_view content) {
  try {
    const fs::file_status before = fs::status(file);
    if (fs::exists(before) && !fs::is_regular_file(before)) {
      // A pipe or device must stay what it is.
      OpenFile(file, O_WRONLY).write(content);
      return;
    }
    // Through any symbolic link, so that the link survives.
    const fs::path target = fs::weakly_canonical(fs::absolute(file));
    fs::create_directories(target.parent_path());
    replace_file(target, before, content);
  } catch (const std::system_error& error) {
    throw InputError(fmt::format("{}: cannot write the file: {}", file.string(), error.code().message()));
  }
}

std::string safe_file_name(std::string_view text) {
  constexpr std::size_t longest = 100;
  std::string name;
  for (const char c : text.substr(0, longest)) {
    const bool plain = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
    // A leading dot would hide the file, and a leading dash would read as an option.
    const bool joins = (c == '-' || c == '.') && !name.empty() && name.back() != '.';
    name += plain || joins ? c : '_';
  }
  if (name == text && !name.empty() && name.back() != '.') return name;
  return fmt::format("{}_{:08x}", name, fnv1a_hash(text));
}

}  // namespace slipcheck
