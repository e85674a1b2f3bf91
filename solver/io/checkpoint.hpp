#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "runtime/world.hpp"
#include "solver/base/failure.hpp"
#include "solver/config/config.hpp"
#include "solver/io/diagnostics.hpp"
#include "solver/io/rows_apart.hpp"
#include "solver/io/stored_arrays.hpp"

namespace vlasta::inline io {

/// The attributes of a checkpoint that its checksum covers.
struct CheckpointHeader {
  std::int64_t step = 0;
  std::string config;
  std::string row_contents;
  std::string rows_apart = {};  ///< Their listing; empty in one that holds all its rows.

  std::string as_text() const;
};

/// A checkpoint that has been read through and found whole. All calls are collective.
class Checkpoint final : private ArrayReader {
 public:
  /// Throws InputError if it is damaged.
  Checkpoint(const World& world, std::filesystem::path path);

  std::int64_t step() const { return header_.step; }
  const std::string& config() const { return header_.config; }
  /// On rank 0: whether it left its histories in checkpoint-rows/, and that does not hold them.
  /// They are then restored as NaN.
  bool lacks_earlier_rows() const { return lacks_earlier_rows_; }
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
  CheckpointHeader header_;
  std::optional<RowsApart> rows_apart_;
  bool lacks_earlier_rows_ = false;
};

}  // namespace vlasta::inline io
