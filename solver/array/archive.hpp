#pragma once

#include "solver/array/distributed_array.hpp"

namespace vlasta::inline array {

/// The arrays of a file, declared once for writing and for reading. Every rank makes the same
/// calls.
class Archive {
 public:
  using Rows = std::function<void(const RowVisitor&)>;

  /// Gathers arrays for `write`.
  Archive() = default;
  /// Reads each array as it is declared.
  explicit Archive(ArrayReader& file) : source_(&file) {}

  bool is_read() const { return source_ != nullptr; }
  /// False only where a file that is read lacks it.
  bool has(const std::string& path) const { return !is_read() || source_->has(path); }

  /// Values that are only written. Those of rank 0 count.
  void put(const ArrayLayout& layout, std::vector<double> values);
  /// Values that every rank holds alike.
  void keep(const ArrayLayout& layout, std::span<double> values);
  void keep(const ArrayLayout& layout, const std::vector<double*>& values);
  void keep(const ArrayLayout& layout, Buffer& buffer, std::size_t first = 0);
  /// The tiles that `rows` shows.
  void keep(const ArrayLayout& layout, Rows rows);
  void keep(const ArrayLayout& layout, const DistributedArray& array);

  void write(const World& world, ArrayWriter& file) const;

 private:
  struct Entry {
    ArrayLayout layout;
    std::vector<double> values;
    Rows rows;
  };

  ArrayReader* source_ = nullptr;
  std::vector<Entry> entries_;
};

/// An array over one axis that counts its entries.
inline ArrayLayout list_layout(std::string path, std::string description, const std::string& axis,
                               std::size_t size) {
  return {std::move(path), std::move(description), {}, {counting(axis, size)}};
}

}  // namespace vlasta::inline array
