#pragma once

// Reading and writing whole files. Every failure is an InputError that names the file and the cause.

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "scene/limits.hpp"

namespace slipcheck {

// The bytes of a file or pipe that holds at most `most_bytes`.
std::string read_file(const std::filesystem::path& file, std::size_t most_bytes = limits::file_bytes);

// The first bytes of a file: enough to tell what kind it is.
std::string read_start(const std::filesystem::path& file);

// False also if there is no such file.
bool has_content(const std::filesystem::path& file, std::string_view content);

// Makes the folder if need be, and throws what writing `file` would, as far as that can be told beforehand.
void require_writable(const std::filesystem::path& file);

// Removes the temporary files that a killed write left in `folder`, in which no write may be under way.
void remove_drafts(const std::filesystem::path& folder);

// Makes the folder if need be. Whatever stops the program or the machine, `file` then holds either what
// it held before or all of `content`. Safe to call from several threads and processes.
void write_file_atomically(const std::filesystem::path& file, std::string_view content);

struct FileContent {
  std::filesystem::path file;
  std::string_view content;
};

// The same for files that belong together: none is replaced until all are whole on disk.
void write_files_atomically(const std::vector<FileContent>& files);

// A short, portable file name without a folder part. Text that is not one already gets a hash of
// itself appended, so different texts keep different names.
std::string safe_file_name(std::string_view text);

}  // namespace slipcheck
