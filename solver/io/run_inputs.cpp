#include "solver/io/run_inputs.hpp"

#include <fmt/format.h>

#include "solver/base/input_error.hpp"
#include "solver/io/file_names.hpp"
#include "solver/io/files.hpp"
#include "solver/io/own_files.hpp"

namespace vlasta::inline io {
namespace {

namespace fs = std::filesystem;

/// Removing a link to a file, hard or symbolic, leaves the file itself.
bool is_lost_with(const fs::path& file, const fs::path& removed) {
  std::error_code absent;
  const fs::path real = fs::canonical(file, absent);
  return !absent && real.filename() == removed.filename() &&
         fs::equivalent(real.parent_path(), removed.parent_path(), absent);
}

bool has_comments(const std::string& toml) {
  bool is_quoted = false;
  for (std::size_t at = 0; at < toml.size(); ++at) {
    if (toml[at] == '#' && !is_quoted) return true;
    if (toml[at] == '"') is_quoted = !is_quoted;
    if (toml[at] == '\\') ++at;
  }
  return false;
}

/// People write comments, and leave out the defaults of tables such as these.
bool looks_saved_by_a_run(const std::string& toml) {
  return toml.find("\n[kernels]\n") != std::string::npos &&
         toml.find("\n[trace]\n") != std::string::npos && !has_comments(toml);
}

}  // namespace

bool is_read_from(const Config& config, const fs::path& folder) {
  std::error_code absent;
  return fs::equivalent(config.file, folder / file_names::config, absent);
}

bool holds_users_config(const fs::path& folder, const Config& config) {
  if (!fs::is_regular_file(folder / file_names::config)) return false;
  const std::string text = read_text_file(folder / file_names::config);
  if (text == config.resolved_toml) return false;
  // Alone in its folder, it may be another run's that the user copied here and edited.
  return !looks_saved_by_a_run(text) ||
         (is_read_from(config, folder) && result_files(folder).empty());
}

void refuse_losing_inputs(const fs::path& folder, const Config& config) {
  if (holds_users_config(folder, config)) {
    throw InputError(fmt::format(
        "{} is your own, and the run would replace it with the record of its settings; give it "
        "another name, or choose another --output",
        (folder / file_names::config).string()));
  }
  const std::vector<fs::path> removed = replaced_files(folder);
  const auto protect = [&](const std::string& origin, const std::string& file) {
    for (const fs::path& path : removed) {
      if (!is_lost_with(file, path)) continue;
      throw InputError(fmt::format(
          "{}: --overwrite would remove {}, which this run starts from; copy it elsewhere, or "
          "choose another --output",
          origin, file));
    }
  };
  if (!is_read_from(config, folder)) protect(config.file, config.file);
  for (const StoredState& input : config.inputs) protect(input.origin, input.file);
}

}  // namespace vlasta::inline io
