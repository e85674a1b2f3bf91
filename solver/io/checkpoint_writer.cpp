#include "solver/io/checkpoint_writer.hpp"

#include <set>
#include <utility>

#include "solver/io/array_file.hpp"
#include "solver/io/checkpoint.hpp"
#include "solver/io/file_names.hpp"

namespace vlasta::inline io {
namespace {

/// Weighs the arrays of a checkpoint, and sends the histories to `apart` if there is one.
class ArraySorter final : public ArrayWriter {
 public:
  ArraySorter(const World& world, ArrayFile& file, RowsApart* apart)
      : world_(world), file_(file), apart_(apart) {}

  void declare(const ArrayLayout& layout) override {
    const ArrayShape shape(layout);
    (layout.only_grows ? history_bytes_ : state_bytes_) +=
        1.0 * bytes_of(layout.precision) * shape.rows().size() * shape.columns().size();
    if (apart_ == nullptr || !layout.only_grows) return file_.declare(layout);
    sent_apart_.insert(layout.path);
    on_root(world_, [&] { apart_->declare(layout.path); });
  }

  void write(const std::string& path, const Patch<const double>& patch) override {
    if (!sent_apart_.contains(path)) return file_.write(path, patch);
    failure_.attempt([&] { apart_->append(path, patch); });
  }

  int rows_kept(const std::string& path) const override {
    return sent_apart_.contains(path) ? apart_->rows(path) : 0;
  }

  /// Collective. Returns the listing of the histories, which are then on the disk.
  std::string sync_rows_apart() {
    if (world_.is_root()) failure_.attempt([&] { apart_->sync(); });
    failure_.share(world_);
    return world_.broadcast(apart_->listing());
  }

  bool histories_are_long() const { return 4 * history_bytes_ > state_bytes_; }

 private:
  const World& world_;
  ArrayFile& file_;
  RowsApart* apart_;
  std::set<std::string> sent_apart_;
  DeferredFailure failure_;
  double history_bytes_ = 0;
  double state_bytes_ = 0;
};

}  // namespace

CheckpointWriter::CheckpointWriter(const World& world, std::filesystem::path folder,
                                   const Config& config)
    : world_(world), folder_(std::move(folder)), config_(config), rows_apart_(folder_) {}

void CheckpointWriter::write(std::int64_t step, bool whole, Diagnostics& diagnostics,
                             const std::function<void(ArrayWriter&)>& save_state) {
  Checksum checksum;
  ArrayFile file(folder_ / file_names::checkpoint, world_, &checksum,
                 whole ? format_version : format_version_with_rows_apart);
  CheckpointHeader header{step, config_.resolved_toml, diagnostics.row_contents()};
  file.set_attribute("step", header.step);
  file.set_attribute("config", header.config);
  file.set_attribute("quantities", header.row_contents);
  ArraySorter sorter(world_, file, whole ? nullptr : &rows_apart_);
  diagnostics.save(sorter, static_cast<int>(step));
  save_state(sorter);
  if (!whole) {
    header.rows_apart = sorter.sync_rows_apart();
    file.set_attribute("rows_apart", header.rows_apart);
  }
  if (world_.is_root()) checksum.add(header.as_text());
  file.set_attribute("checksum", checksum.total(world_));
  file.commit();
  if (whole) on_root(world_, [&] { rows_apart_.remove(); });
  histories_are_long_ = sorter.histories_are_long();
}

}  // namespace vlasta::inline io
