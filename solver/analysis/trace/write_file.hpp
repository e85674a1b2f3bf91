#pragma once

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <system_error>

namespace vlasta::inline analysis {

/// Calls `write` with a stream into `file`, and throws if not all of it got there.
void write_file(const std::filesystem::path& file, const auto& write) {
  std::ofstream stream(file);
  write(stream);
  stream.close();
  if (!stream) {
    throw std::system_error(errno, std::generic_category(), "cannot write " + file.string());
  }
}

}  // namespace vlasta::inline analysis
