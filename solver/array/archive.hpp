#pragma once

#include "solver/array/staging.hpp"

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
  void put(const ArrayLayout& layout, LaterValues values);
  /// Values that every rank holds alike.
  void keep(const ArrayLayout& layout, std::span<double> values);
  void keep(const ArrayLayout& layout, const std::vector<double*>& values);
  void keep(const ArrayLayout& layout, Buffer& buffer, std::size_t first = 0);
  /// The tiles that `rows` shows.
  void keep(const ArrayLayout& layout, Rows rows);
  void keep(const ArrayLayout& layout, const DistributedArray& array);

  /// Waits for the values, and writes them.
  void write(const World& world, ArrayWriter& file) const;
  /// Leaves that to whoever runs the parts. They fail if an array of `put` is not finite.
  void post(Staging& staging, const PostPart& post) const;

 private:
  struct Entry {
    ArrayLayout layout;
    LaterValues values;
    Rows rows;
  };

  /// Declares all arrays, and writes those that are no tiles.
  FilePart beginning(bool must_be_finite) const;

  ArrayReader* source_ = nullptr;
  std::vector<Entry> entries_;
};

/// An array over one axis that counts its entries.
inline ArrayLayout list_layout(std::string path, std::string description, const std::string& axis,
                               std::size_t size) {
  return {std::move(path), std::move(description), {}, {counting(axis, size)}};
}

}  // namespace vlasta::inline array
