#pragma once

#include "solver/array/distributed_array.hpp"

namespace vlasta::inline array {

/// The buffers through which tiles reach a file while the steps go on. A task packs a part of the
/// tiles into one, in the order of the file; it goes to the host; and the writer frees it for the
/// next such task. Together they take the plan's `staging_bytes`, or two buffers if that is more.
class Staging {
 public:
  explicit Staging(const Context& context) : context_(context) {}

  /// Before each file, so that each finds buffers of the sizes that it needs.
  void rewind() { next_ = 0; }
  /// Submits the tasks for a row of tiles of an array, and posts their writing.
  void send(const ArrayLayout& layout, const TileRow& row, const PostPart& post);

 private:
  Buffer& take(std::size_t size);

  Context context_;
  std::vector<std::unique_ptr<Buffer>> buffers_;
  std::size_t next_ = 0;
  double bytes_ = 0;
};

}  // namespace vlasta::inline array
