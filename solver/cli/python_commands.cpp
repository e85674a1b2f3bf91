#include "solver/cli/python_commands.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <nlohmann/json.hpp>
#include <system_error>

#include "solver/driver/case_outline.hpp"

namespace vlasta::inline cli {
namespace {

/// A call of `vlasta.command.main`. Its request lies in a nameless file that the child inherits.
class PythonCall {
 public:
  explicit PythonCall(const nlohmann::json& request) {
    if (!file_ || std::fputs(request.dump().c_str(), file_.get()) < 0 ||
        std::fseek(file_.get(), 0, SEEK_SET) != 0)
      throw std::system_error(errno, std::generic_category(), "cannot write a temporary file");
    const char* chosen = std::getenv("VLASTA_PYTHON");
    const auto prefix = std::filesystem::canonical("/proc/self/exe").parent_path().parent_path();
    words_ = {
        chosen != nullptr ? chosen : VLASTA_PYTHON,
        "-P",  // Keeps the user's own files from standing in for modules.
        "-c",
        "import sys; sys.path.insert(0, sys.argv[1]); from vlasta.command import main; main()",
        (prefix / VLASTA_PYTHON_PATH).lexically_normal(),
        std::to_string(fileno(file_.get()))};
  }

  /// Paths need not be UTF-8, so they go as arguments and not as JSON.
  void add_path(const std::string& path) { words_.push_back(path); }

  int run() {
    pid_t child = 0;
    if (const int error =
            posix_spawnp(&child, words_[0].c_str(), nullptr, nullptr, arguments().data(), environ))
      fail(error);
    int status = 0;
    if (waitpid(child, &status, 0) < 0) fail(errno);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 1;
  }

  [[noreturn]] void take_over() {
    execvp(words_[0].c_str(), arguments().data());
    fail(errno);
  }

 private:
  std::vector<char*> arguments() {
    std::vector<char*> pointers;
    for (std::string& word : words_) pointers.push_back(word.data());
    pointers.push_back(nullptr);
    return pointers;
  }

  [[noreturn]] void fail(int error) const {
    throw std::system_error(error, std::generic_category(), "cannot run " + words_[0]);
  }

  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{std::tmpfile(), std::fclose};
  std::vector<std::string> words_;
};

}  // namespace

int plot_command(const PlotOptions& options) {
  std::vector<nlohmann::json> outlines;
  for (const std::string& folder : options.folders)
    outlines.push_back(nlohmann::json::parse(case_outline(folder)));
  PythonCall call({{"command", "plot"},
                   {"outlines", outlines},
                   {"options",
                    {{"only", options.only},
                     {"times", options.times},
                     {"format", options.format},
                     {"dpi", options.dpi},
                     {"log", options.log},
                     {"movie", options.movie},
                     {"window", options.window},
                     {"mode", options.mode}}}});
  call.add_path(options.output);
  for (const std::string& folder : options.folders) call.add_path(folder);
  return call.run();
}

void scan_command(const ScanOptions& options) {
  PythonCall call({{"command", "scan"},
                   {"set", options.input.overrides},
                   {"vary", options.varied},
                   {"jobs", options.jobs},
                   {"overwrite", options.overwrite}});
  call.add_path(options.output);
  call.add_path(options.input.file);
  call.take_over();
}

}  // namespace vlasta::inline cli
