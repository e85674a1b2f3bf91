#pragma once

#include <optional>
#include <string>
#include <vector>

#include "solver/driver/load_case.hpp"

namespace vlasta::inline cli {

// The commands that the Python package carries out. They print what they did, or why not.

struct PlotOptions {
  std::vector<std::string> folders;
  std::string output;
  std::vector<std::string> only;
  std::vector<double> times;
  std::string format = "png";
  int dpi = 110;
  bool log = false;
  bool movie = false;
  std::vector<double> window;
  std::vector<double> mode;
};

struct ScanOptions {
  CaseOptions input;
  std::vector<std::string> varied;
  std::string output;
  int jobs = 0;  ///< 0 to have them chosen.
  bool overwrite = false;
};

/// Returns the exit status.
int plot_command(const PlotOptions& options);
/// Hands this process over, so that its signals reach the scan.
[[noreturn]] void scan_command(const ScanOptions& options);

}  // namespace vlasta::inline cli
