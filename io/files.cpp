#include "io/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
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

constexpr std::string_view draft_prefix = ".slipcheck-";

InputError failure(const fs::path& file, const char* verb, const std::system_error& error) {
  return InputError(fmt::format("{}: cannot {} the file: {}", file.string(), verb, error.code().message()));
}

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
  return file.parent_path() / fmt::format("{}{:016x}.tmp", draft_prefix, tag);
}

// New content, whole on disk beside the file that it is to replace. It is removed unless published.
class Draft {
 public:
  Draft() = default;
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() {
    if (!draft_.empty()) ::unlink(draft_.c_str());
  }

  void write(const fs::path& file, std::string_view content) {
    const fs::file_status before = fs::status(file);
    if (fs::exists(before) && !fs::is_regular_file(before)) {
      OpenFile(file, O_WRONLY).write(content);  // a pipe or device must stay what it is
      return;
    }
    target_ = fs::weakly_canonical(fs::absolute(file));  // so that a symbolic link survives
    fs::create_directories(target_.parent_path());
    draft_ = draft_beside(target_);
    const OpenFile output(draft_, O_WRONLY | O_CREAT | O_EXCL);
    output.write(content);
    std::error_code unsupported;
    if (fs::exists(before)) fs::permissions(draft_, before.permissions(), unsupported);
    output.sync();
  }

  void publish() {
    if (draft_.empty()) return;
    fs::rename(draft_, target_);
    draft_.clear();
    OpenFile(target_.parent_path(), O_RDONLY | O_DIRECTORY).sync();
  }

 private:
  fs::path target_;
  fs::path draft_;
};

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
    throw failure(file, "read", error);
  }
}

std::string read_start(const fs::path& file) {
  std::string bytes;
  try {
    OpenFile(file, O_RDONLY).read_more(bytes);
  } catch (const std::system_error& error) {
    throw failure(file, "read", error);
  }
  return bytes;
}

bool has_content(const fs::path& file, std::string_view content) {
  std::error_code absent;
  return fs::file_size(file, absent) == content.size() && read_file(file) == content;
}

void require_writable(const fs::path& file) {
  try {
    if (fs::is_directory(file)) throw std::system_error(std::make_error_code(std::errc::is_a_directory));
    // A rename would replace a read-only file, but whoever made it so does not want that.
    if (fs::exists(file)) checked(::access(file.c_str(), W_OK));
    if (!fs::exists(file) || fs::is_regular_file(file)) Draft().write(file, "\n");
  } catch (const std::system_error& error) {
    throw failure(file, "write", error);
  }
}

void remove_drafts(const fs::path& folder) {
  std::error_code ignored;
  for (const fs::path& file : fs::directory_iterator(folder, ignored)) {
    if (file.filename().string().starts_with(draft_prefix) && file.extension() == ".tmp")
      fs::remove(file, ignored);
  }
}

void write_file_atomically(const fs::path& file, std::string_view content) {
  write_files_atomically({{file, content}});
}

void write_files_atomically(const std::vector<FileContent>& files) {
  std::vector<Draft> drafts(files.size());
  std::size_t i = 0;
  try {
    for (i = 0; i < files.size(); ++i) drafts[i].write(files[i].file, files[i].content);
    for (i = 0; i < files.size(); ++i) drafts[i].publish();
  } catch (const std::system_error& error) {
    throw failure(files[i].file, "write", error);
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
