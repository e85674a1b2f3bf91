#include "solver/io/series.hpp"

#include <fmt/core.h>

#include <charconv>
#include <utility>

#include "solver/io/array_file.hpp"
#include "solver/io/file_names.hpp"
#include "solver/io/xdmf.hpp"

namespace vlasta::inline io {

namespace fs = std::filesystem;

std::string Series::file_name_of(std::int64_t step) { return fmt::format("step_{:06}.h5", step); }

Series::Series(const World& world, fs::path folder, const Config& config)
    : world_(world), folder_(std::move(folder)), config_(config) {
  if (!world.is_root() || !fs::is_directory(folder_)) return;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
    if (const auto step = step_of(entry.path().filename())) not_indexed_.push_back(*step);
  }
}

std::optional<std::int64_t> Series::step_of(const std::string& file_name) {
  const char* digits = file_name.data() + (file_name.find('_') + 1);
  std::int64_t step = 0;
  std::from_chars(digits, file_name.data() + file_name.size(), step);
  return file_name_of(step) == file_name ? std::optional(step) : std::nullopt;
}

fs::path Series::path_of(std::int64_t step) const { return folder_ / file_name_of(step); }

fs::path Series::index() const { return fs::path(folder_) += file_names::index_suffix; }

void Series::write(std::int64_t step, const std::function<void(ArrayWriter&)>& fill) {
  on_root(world_, [&] { fs::create_directories(folder_); });
  ArrayFile file(path_of(step), world_);
  file.set_attribute("step", step);
  file.set_attribute("time", static_cast<double>(step) * config_.time.dt);
  file.set_attribute("config", config_.resolved_toml);
  fill(file);
  file.commit();
  if (!world_.is_root()) return;
  not_indexed_.push_back(step);
  not_synced_.push_back(step);
}

bool Series::publish_index() {
  if (not_indexed_.empty()) return false;
  for (const std::int64_t step : std::exchange(not_indexed_, {})) {
    try {
      indexed_[step] = &*contents_.insert(StoredArrays(path_of(step)).outlines()).first;
    } catch (const hdf5::Error&) {
      // Users move files away while a run goes on. The index lists those that can be read.
      indexed_.erase(step);
    }
  }
  std::vector<Frame> frames;
  frames.reserve(indexed_.size());
  for (const auto& [step, arrays] : indexed_) {
    frames.push_back({folder_.filename() / file_name_of(step),
                      static_cast<double>(step) * config_.time.dt, arrays});
  }
  write_text_file(index(), [&](std::ostream& out) { write_xdmf(out, frames); });
  return true;
}

void Series::sync() {
  if (not_synced_.empty()) return;
  for (const std::int64_t step : std::exchange(not_synced_, {})) {
    if (fs::exists(path_of(step))) sync_to_disk(path_of(step));
  }
  if (fs::exists(folder_)) sync_to_disk(folder_);
}

}  // namespace vlasta::inline io
