#include "solver/analysis/plot/plot.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <memory>
#include <string>
#include <system_error>

#include "solver/analysis/plot/case_outline.hpp"

namespace vlasta::inline analysis {
namespace {

using Stream = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

/// A nameless file, open at the start of `text`, that a child process inherits.
Stream file_holding(const std::string& text) {
  Stream file(std::tmpfile(), std::fclose);
  if (!file || std::fputs(text.c_str(), file.get()) < 0 || std::fseek(file.get(), 0, SEEK_SET) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot write a temporary file");
  return file;
}

}  // namespace

int plot_run(const std::filesystem::path& folder) {
  const auto prefix = std::filesystem::canonical("/proc/self/exe").parent_path().parent_path();
  // Python's own status for a missing script is 2, which would blame the user's results.
  std::string script = std::filesystem::canonical(prefix / "share/vlasta/plot_run.py");
  std::string python = VLASTA_PYTHON;
  std::string no_bytecode = "-B";
  std::string results = folder;
  const Stream outline = file_holding(case_outline(folder));
  std::string descriptor = std::to_string(fileno(outline.get()));
  char* const arguments[] = {python.data(),  no_bytecode.data(), script.data(),
                             results.data(), descriptor.data(),  nullptr};
  pid_t child = 0;
  if (const int error = posix_spawnp(&child, arguments[0], nullptr, nullptr, arguments, environ)) {
    throw std::system_error(error, std::generic_category(), "cannot start " + python);
  }
  int status = 0;
  if (waitpid(child, &status, 0) < 0) {
    throw std::system_error(errno, std::generic_category(), "cannot wait for " + python);
  }
  return WIFEXITED(status) ? WEXITSTATUS(status) : 1;
}

}  // namespace vlasta::inline analysis
