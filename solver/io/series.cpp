#include "solver/io/series.hpp"

#include <memory>

#include <fmt/format.h>

#include <charconv>
#include <utility>

#include "solver/io/array_file.hpp"
#include "solver/io/file_names.hpp"
#include "solver/io/xdmf.hpp"

namespace vlasta::inline io {

namespace fs = std::filesystem;

namespace {

/// Leaves HDF5 to the main thread while a part waits for its values.
class FileInTurns final : public ArrayWriter {
 public:
  explicit FileInTurns(WriterThread& writer) : writer_(writer) {}
  ~FileInTurns() override {
    const auto turn = writer_.take_turn();
    file.reset();
  }
  void declare(const ArrayLayout& layout) override {
    const auto turn = writer_.take_turn();
    file->declare(layout);
  }
  void write(const std::string& path, const Patch<const double>& patch) override {
    const auto turn = writer_.take_turn();
    file->write(path, patch);
  }

  std::optional<ArrayFile> file;

 private:
  WriterThread& writer_;
};

}  // namespace

std::string Series::file_name_of(std::int64_t step) { return fmt::format("step_{:06}.h5", step); }

Series::Series(const World& world, fs::path folder, const Config& config)
    : folder_(std::move(folder)), config_(config) {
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

void Series::write(WriterThread& writer, std::int64_t step,
                   const std::function<void(const PostPart&)>& fill) {
  const auto shared = std::make_shared<FileInTurns>(writer);
  writer.post([=, this, &writer](const World& world) {
    on_root(world, [&] { fs::create_directories(folder_); });
    const auto turn = writer.take_turn();
    ArrayFile& file = shared->file.emplace(path_of(step), world);
    file.set_attribute("step", step);
    file.set_attribute("time", static_cast<double>(step) * config_.time.dt);
    file.set_attribute("config", config_.resolved_toml);
  });
  fill([&](FilePart part, std::size_t bytes) {
    writer.post([shared, part = std::move(part)](const World& world) { part(world, *shared); },
                bytes);
  });
  writer.post([=, this, &writer](const World& world) {
    const auto turn = writer.take_turn();
    shared->file->commit();
    if (!world.is_root()) return;
    not_indexed_.push_back(step);
    not_synced_.push_back(step);
  });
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
