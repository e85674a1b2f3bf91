#include "solver/output/checkpoint.hpp"

#include <fmt/core.h>

#include <utility>

#include "solver/input_error.hpp"
#include "solver/output/config_changes.hpp"

namespace vlasta {
namespace {

std::string attributes_as_text(std::int64_t step, const std::string& config,
                               const std::string& row_contents) {
  return fmt::format("{}\n{}\n{}", step, config, row_contents);
}

}  // namespace

void write_checkpoint(const World& world, const std::filesystem::path& path, const Config& config,
                      std::int64_t step, Diagnostics& diagnostics,
                      const std::function<void(ArrayWriter&)>& save_state) {
  Checksum checksum;
  ArrayFile file(path, world, &checksum);
  file.set_attribute("step", step);
  file.set_attribute("config", config.resolved_toml);
  file.set_attribute("quantities", diagnostics.row_contents());
  if (world.is_root()) {
    checksum.add(attributes_as_text(step, config.resolved_toml, diagnostics.row_contents()));
  }
  diagnostics.save(file, static_cast<int>(step));
  save_state(file);
  file.set_attribute("checksum", checksum.total(world));
  file.commit();
}

Checkpoint::Checkpoint(const World& world, std::filesystem::path path, const Config& config)
    : world_(world), path_(std::move(path)) {
  Checksum checksum;
  std::int64_t stored_checksum = 0;
  std::string stored_config;
  attempt([&] {
    file_.emplace(path_);
    if (const auto version = file_->integer("format_version"); version != format_version) {
      throw InputError(fmt::format("{} has format version {}, and this Vlasta reads version {}",
                                   path_.string(), version, format_version));
    }
    step_ = file_->integer("step");
    stored_config = file_->text("config");
    row_contents_ = file_->text("quantities");
    stored_checksum = file_->integer("checksum");
    if (world.is_root()) checksum.add(attributes_as_text(step_, stored_config, row_contents_));
    file_->add_share_to(checksum, world);
  });
  failure_.share(world);
  if (checksum.total(world) != stored_checksum) refuse_as_damaged("the checksum does not match");

  refuse_changed_case(stored_config, path_.string(), config);
  if (config.time.steps < step_) {
    throw InputError(fmt::format("{}: time.steps is {}, but {} is already at step {}; raise it",
                                 config.file, config.time.steps, path_.string(), step_));
  }
}

void Checkpoint::restore(Diagnostics& diagnostics,
                         const std::function<void(ArrayReader&)>& restore_state) {
  if (!diagnostics.can_continue(row_contents_)) {
    throw InputError(fmt::format(
        "{} records other diagnostics than this run would; list the species in their earlier "
        "order, and use the version of Vlasta that wrote it",
        path_.string()));
  }
  on_every_rank(world_,
                [&] { diagnostics.restore(*this, static_cast<int>(step_), row_contents_); });
  restore_state(*this);
  failure_.share(world_);
}

bool Checkpoint::has(const std::string& path) { return file_->has(path); }

void Checkpoint::read(const ArrayLayout& layout, const Patch<double>& patch) {
  attempt([&] { file_->read(layout, patch); });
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

}  // namespace vlasta
