#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "runtime/world.hpp"
#include "solver/config/config.hpp"
#include "solver/io/array_file.hpp"
#include "solver/io/row_journal.hpp"

namespace vlasta::inline io {

/// Gives each axis "mode" the labels of `output.modes`.
std::vector<Quantity> with_mode_labels(std::vector<Quantity> quantities, const Config& config);

/// The diagnostics rows of a run, from step 0. Rank 0 keeps them; the others only count.
class Diagnostics {
 public:
  Diagnostics(const World& world, std::filesystem::path folder, std::vector<Quantity> quantities,
              const Config& config);

  int rows() const { return rows_; }
  void append(const Row& row);
  /// The name of the quantity that a row holds at `column`.
  const std::string& name_of(int column) const;
  /// On rank 0, the sum of a quantity in the first and the latest row, if the model has it.
  std::optional<double> first(const std::string& path) const { return value(first_, path); }
  std::optional<double> latest(const std::string& path) const { return value(latest_, path); }

  /// For rank 0: replaces diagnostics.h5, and nrj.out if it is asked for, with all rows so far.
  /// Returns whether there were new ones.
  bool publish();
  /// For rank 0, before it publishes: how far the diagnostics.h5 in the folder goes, or 0.
  std::int64_t rows_reached_earlier() const;

  /// The names of a row's quantities, one a line.
  std::string row_contents() const;
  /// Collective: puts the first `rows` rows into a checkpoint.
  void save(ArrayWriter& checkpoint, int rows);
  /// Whether rows with these contents hold only quantities of this run, and its species in order.
  bool can_continue(const std::string& stored_contents) const;
  /// Takes those rows back, before any is appended. A quantity that they lack is NaN in them.
  void restore(ArrayReader& checkpoint, int rows, const std::string& stored_contents);

 private:
  int width() const { return offsets_.back(); }
  Range known_rows() const { return {missing_rows_, rows_}; }
  std::optional<Range> columns_of(const std::string& path) const;
  std::optional<double> value(const Row& row, const std::string& path) const;
  void write_quantities(ArrayFile& file);
  void write_mode_numbers(ArrayFile& file) const;
  void write_vlp4d_energy(std::ostream& out);

  const World& world_;
  std::filesystem::path folder_;
  std::vector<Quantity> quantities_;
  const Config& config_;
  std::vector<int> offsets_;  ///< Where each quantity begins in a row, and then the row's width.
  std::optional<RowJournal> journal_;
  int rows_ = 0;
  int missing_rows_ = 0;  ///< The first ones, after a resume from a checkpoint that lacked them.
  int published_rows_ = 0;
  Row first_;
  Row latest_;
};

}  // namespace vlasta::inline io
