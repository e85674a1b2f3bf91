#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>

#include "runtime/world.hpp"
#include "solver/config/config.hpp"
#include "solver/io/diagnostics.hpp"
#include "solver/io/rows_apart.hpp"

namespace vlasta::inline io {

/// Writes a run's checkpoints, each in place of the one before.
class CheckpointWriter {
 public:
  CheckpointWriter(const World& world, std::filesystem::path folder, const Config& config);

  /// Whether the histories were large beside the state in the last checkpoint written here, so that
  /// to write them again and again would take ever longer.
  bool histories_are_long() const { return histories_are_long_; }

  /// Collective. Stores the config, the diagnostics rows before `step`, and what `save_state`
  /// writes. Unless it is to be `whole`, it leaves the histories in checkpoint-rows/; the first
  /// must be whole. On any failure the older checkpoint stays.
  void write(std::int64_t step, bool whole, Diagnostics& diagnostics,
             const std::function<void(ArrayWriter&)>& save_state);

 private:
  const World& world_;
  std::filesystem::path folder_;
  const Config& config_;
  RowsApart rows_apart_;
  bool histories_are_long_ = false;
};

}  // namespace vlasta::inline io
