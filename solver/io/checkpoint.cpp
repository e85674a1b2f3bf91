#include "solver/io/checkpoint.hpp"

#include <fmt/format.h>

#include <utility>

#include "solver/base/input_error.hpp"

namespace vlasta::inline io {

std::string CheckpointHeader::as_text() const {
  return fmt::format("{}\n{}\n{}{}", step, config, row_contents, rows_apart);
}

Checkpoint::Checkpoint(const World& world, std::filesystem::path path)
    : world_(world), path_(std::move(path)) {
  Checksum checksum;
  std::int64_t stored_checksum = 0;
  attempt([&] {
    file_.emplace(path_);
    const std::int64_t version = file_->integer("format_version");
    if (version != format_version && version != format_version_with_rows_apart) {
      throw InputError(
          fmt::format("{} has format version {}, and this Vlasta reads up to version {}",
                      path_.string(), version, format_version_with_rows_apart));
    }
    header_ = {file_->integer("step"), file_->text("config"), file_->text("quantities")};
    if (version == format_version_with_rows_apart) header_.rows_apart = file_->text("rows_apart");
    stored_checksum = file_->integer("checksum");
    if (world.is_root()) checksum.add(header_.as_text());
    file_->add_share_to(checksum, world);
  });
  failure_.share(world);
  if (checksum.total(world) != stored_checksum) refuse_as_damaged("the checksum does not match");

  rows_apart_.emplace(std::filesystem::absolute(path_).parent_path(), header_.rows_apart);
  lacks_earlier_rows_ = world.is_root() && !rows_apart_->verify();
}

void Checkpoint::restore(Diagnostics& diagnostics,
                         const std::function<void(ArrayReader&)>& restore_state) {
  if (!diagnostics.can_continue(header_.row_contents)) {
    throw InputError(fmt::format(
        "{} records other diagnostics than this run would; list the species in their earlier "
        "order, and use the version of Vlasta that wrote it",
        path_.string()));
  }
  on_every_rank(
      world_, [&] { diagnostics.restore(*this, static_cast<int>(step()), header_.row_contents); });
  restore_state(*this);
  failure_.share(world_);
}

bool Checkpoint::has(const std::string& path) { return rows_apart_->has(path) || file_->has(path); }

void Checkpoint::read(const ArrayLayout& layout, const Patch<double>& patch) {
  attempt([&] {
    if (rows_apart_->has(layout.path)) return rows_apart_->read(layout.path, patch);
    file_->read(layout, patch);
  });
}

void Checkpoint::attempt(const std::function<void()>& action) {
  failure_.attempt([&] {
    try {
      action();
    } catch (const hdf5::Error& error) {
      refuse_as_damaged(error.what());
    }
  });
}

void Checkpoint::refuse_as_damaged(const std::string& reason) const {
  throw InputError(fmt::format(
      "{} is damaged ({}). Nothing was changed. Put a good copy in its place, or start again with "
      "--overwrite.",
      path_.string(), reason));
}

}  // namespace vlasta::inline io
