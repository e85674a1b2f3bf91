#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "runtime/world.hpp"
#include "solver/config/config.hpp"
#include "solver/output/diagnostics.hpp"
#include "solver/output/failure.hpp"
#include "solver/output/stored_arrays.hpp"

namespace vlasta {

/// Collective. Replaces the checkpoint at `path` with one of `step`: the config, the diagnostics
/// rows before that step, and what `save_state` writes. On any failure the older one stays.
void write_checkpoint(const World& world, const std::filesystem::path& path, const Config& config,
                      std::int64_t step, Diagnostics& diagnostics,
                      const std::function<void(ArrayWriter&)>& save_state);

/// A checkpoint that has been read through and found whole. All calls are collective.
class Checkpoint final : private ArrayReader {
 public:
  /// Throws InputError if it is damaged, or if `config` cannot continue it.
  Checkpoint(const World& world, std::filesystem::path path, const Config& config);

  std::int64_t step() const { return step_; }
  /// A read that fails is reported by `restore`.
  ArrayReader& arrays() { return *this; }
  void restore(Diagnostics& diagnostics, const std::function<void(ArrayReader&)>& restore_state);

 private:
  bool has(const std::string& path) override;
  void read(const ArrayLayout& layout, const Patch<double>& patch) override;
  void attempt(const std::function<void()>& action);
  [[noreturn]] void refuse_as_damaged(const std::string& reason) const;

  const World& world_;
  std::filesystem::path path_;
  DeferredFailure failure_;
  std::optional<StoredArrays> file_;
  std::int64_t step_ = 0;
  std::string row_contents_;
};

}  // namespace vlasta
