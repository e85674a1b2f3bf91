#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "runtime/world.hpp"
#include "solver/io/array_shape.hpp"

namespace vlasta::inline io {

/// A sum, modulo 2^64, of one hash for each value with its array and its place there. So it is the
/// same however the arrays are cut and in whatever order the pieces come. The hash is one-to-one in
/// the value: damage to a single value always shows.
class Checksum {
 public:
  Checksum() = default;
  explicit Checksum(std::uint64_t own_sum) : sum_(own_sum) {}

  /// `values` holds the piece, packed.
  void add(std::string_view path, const ArrayShape& shape, const Piece& piece,
           const double* values);
  /// Consecutive values of a plain list, from the place `first` on.
  void add(std::int64_t first, std::span<const double> values);
  void add(std::string_view text);

  std::uint64_t own_sum() const { return sum_; }
  /// Collective: the sum of what all ranks have added.
  std::int64_t total(const World& world) const;

 private:
  std::uint64_t sum_ = 0;
};

}  // namespace vlasta::inline io
