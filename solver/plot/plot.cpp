#include "solver/plot/plot.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <string>
#include <system_error>

namespace vlasta {

int plot_run(const std::filesystem::path& folder) {
  const auto prefix = std::filesystem::canonical("/proc/self/exe").parent_path().parent_path();
  // Python's own status for a missing script is 2, which would blame the user's results.
  std::string script = std::filesystem::canonical(prefix / "share/vlasta/plot_run.py");
  std::string python = VLASTA_PYTHON;
  std::string no_bytecode = "-B";
  std::string results = folder;
  char* const arguments[] = {python.data(), no_bytecode.data(), script.data(), results.data(),
                             nullptr};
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

}  // namespace vlasta
