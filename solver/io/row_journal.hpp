#pragma once

#include <filesystem>
#include <fstream>
#include <functional>
#include <span>

#include "solver/io/arrays.hpp"

namespace vlasta::inline io {

/// Rows of equal width, kept in a nameless file so that a long run's memory stays flat.
class RowJournal {
 public:
  /// The file takes its space beside `serves`, which is also what its errors name.
  RowJournal(std::filesystem::path serves, int width);

  void append(std::span<const double> rows);
  /// As many rows from `row` on as fill `values`.
  void read(int row, std::span<double> values);
  /// Visits some rows, a block at a time.
  void for_each_block(Range rows, const std::function<void(const Patch<const double>&)>& visit);

  /// How many rows of this width make a block that stays in the cache.
  static int block_rows(int width);

 private:
  std::filesystem::path serves_;
  int width_;
  std::fstream file_;
};

}  // namespace vlasta::inline io
