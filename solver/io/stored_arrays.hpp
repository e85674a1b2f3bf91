#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "runtime/world.hpp"
#include "solver/io/checksum.hpp"
#include "solver/io/hdf5.hpp"

namespace vlasta::inline io {

/// An array of a file, described by the names and lengths of its axes, slowest first.
struct ArrayOutline {
  std::string path;
  std::vector<std::string> axes;
  hdf5::Extents extents;
  std::size_t value_bytes = sizeof(double);

  auto operator<=>(const ArrayOutline&) const = default;
};

/// Reads a file that ArrayFile wrote. Each rank opens it for itself. Throws hdf5::Error.
class StoredArrays final : public ArrayReader {
 public:
  explicit StoredArrays(const std::filesystem::path& path);

  bool has(const std::string& path) override;
  void read(const ArrayLayout& layout, const Patch<double>& patch) override;
  std::int64_t integer(const char* attribute) const;
  std::string text(const char* attribute) const;

  /// Every array but the coordinates.
  std::vector<ArrayOutline> outlines() const;
  /// Adds this rank's share of all arrays, coordinates included, of a file written with a checksum.
  void add_share_to(Checksum& checksum, const World& world);

 private:
  const double* read(hid_t dataset, const Piece& piece);

  hdf5::Handle file_;
  std::vector<double> packed_;
};

}  // namespace vlasta::inline io
