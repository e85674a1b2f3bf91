#pragma once

#include <map>
#include <memory>

#include "runtime/buffer.hpp"
#include "solver/io/arrays.hpp"

namespace vlasta::inline io {

/// The arrays of a file, kept in memory. A rank's copy takes room only where it has been written.
class MemoryArrays final : public ArrayWriter, public ArrayReader {
 public:
  struct Array {
    ArrayLayout layout;
    std::shared_ptr<HostMemory> memory;  ///< Zero until it is written.
    bool is_written = false;             ///< In part, by this rank.
    bool is_whole = false;

    std::span<double> values() const { return memory->values(); }
  };

  void declare(const ArrayLayout& layout) override;
  void write(const std::string& path, const Patch<const double>& patch) override;
  bool has(const std::string& path) override { return arrays_.contains(path); }
  void read(const ArrayLayout& layout, const Patch<double>& patch) override;

  /// Collective, after writing. Gives every rank all of every array.
  void share_all(const World& world) { share(world, true); }
  /// The same, but for arrays of which each rank has a part. That serves a model with these tiles.
  void share_small(const World& world) { share(world, false); }

  const std::map<std::string, Array>& arrays() const { return arrays_; }

 private:
  void share(const World& world, bool all);

  std::map<std::string, Array> arrays_;
};

}  // namespace vlasta::inline io
