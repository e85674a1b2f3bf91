#include "solver/io/own_files.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "solver/io/file_names.hpp"
#include "solver/io/files.hpp"
#include "solver/io/series.hpp"

namespace vlasta::inline io {
namespace {

namespace fs = std::filesystem;
namespace names = file_names;

constexpr std::array series_folders{names::snapshots, names::moments, names::slices, names::rebuilt,
                                    names::rebuilt_moments};
constexpr std::array trace_files{"trace.json", "dag.dot", "trace.html", names::paje};

/// Whether `vlasta plot` gives a file this name.
bool is_plot(const std::string& name) {
  constexpr std::array formats{".png", ".pdf", ".svg", ".gif"};
  constexpr std::array whole{"conservation", "density",           "energies",       "fields",
                             "growth",       "heat_flux",         "mode_structure", "modes",
                             "potential",    "potential_history", "response",       "sheath",
                             "sources",      "spectra",           "temperature",    "walls",
                             "zonal_flow"};
  constexpr std::array beginnings{"moments-",     "overlay-",    "pca-",
                                  "phase_space-", "relaxation-", "slice-"};
  if (std::ranges::count(formats, fs::path(name).extension().string()) == 0)
    return name == "fit.json";
  return std::ranges::count(whole, fs::path(name).stem().string()) > 0 ||
         std::ranges::any_of(beginnings, [&](const char* it) { return name.starts_with(it); });
}

bool is_rows_file(const std::string& name) { return name.ends_with(names::rows_suffix); }

void add_files_in(const fs::path& folder, const auto& is_own, std::vector<fs::path>& files) {
  if (!fs::is_directory(folder)) return;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (is_own(entry.path().filename().string())) files.push_back(entry.path());
  }
}

/// The files whose names are Vlasta's with `suffix` added. The checkpoint is first and the config
/// last, so that a folder that is half cleared is never taken for that of another case.
std::vector<fs::path> own_files(const fs::path& folder, const std::string& suffix) {
  std::vector<fs::path> files;
  const auto add = [&](const std::string& name) {
    const fs::path path = folder / (name + suffix);
    if (fs::exists(fs::symlink_status(path))) files.push_back(path);
  };
  const auto is_step = [&](const std::string& name) {
    return name.ends_with(suffix) && Series::step_of(name.substr(0, name.size() - suffix.size()));
  };
  for (const char* name : {names::checkpoint, names::summary, names::diagnostics, names::pca,
                           names::vlp4d_energy, names::longer_diagnostics, names::longer_pca}) {
    add(name);
  }
  for (const char* name : trace_files) add(name);
  for (const std::string name : series_folders) {
    add(name + names::index_suffix);
    add_files_in(folder / name, is_step, files);
  }
  if (suffix.empty()) add_files_in(folder / names::plots, is_plot, files);
  if (suffix.empty()) add_files_in(folder / names::checkpoint_rows, is_rows_file, files);
  add(names::config);
  return files;
}

}  // namespace

bool holds_results(const fs::path& folder) { return !own_files(folder, "").empty(); }

std::vector<fs::path> result_files(const fs::path& folder) {
  std::vector<fs::path> files = own_files(folder, "");
  std::erase(files, folder / names::config);
  return files;
}

std::vector<fs::path> replaced_files(const fs::path& folder) {
  std::vector<fs::path> files = own_files(folder, partial_suffix);
  std::ranges::move(own_files(folder, ""), std::back_inserter(files));
  return files;
}

void remove_checkpoint_rows(const fs::path& folder) {
  std::vector<fs::path> files;
  add_files_in(folder / names::checkpoint_rows, is_rows_file, files);
  for (const fs::path& file : files) fs::remove(file);
  rmdir((folder / names::checkpoint_rows).c_str());
}

void remove_partial_files(const fs::path& folder) {
  for (const fs::path& file : own_files(folder, partial_suffix)) fs::remove(file);
}

void remove_results(const fs::path& folder) {
  for (const fs::path& file : replaced_files(folder)) fs::remove(file);
  // rmdir leaves a folder that still holds something, and a link to one.
  for (const char* name : series_folders) rmdir((folder / name).c_str());
  for (const char* name : {names::plots, names::checkpoint_rows}) rmdir((folder / name).c_str());
}

}  // namespace vlasta::inline io
