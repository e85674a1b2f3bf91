#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "solver/io/arrays.hpp"
#include "solver/io/checksum.hpp"

namespace vlasta::inline io {

/// The histories that a periodic checkpoint leaves out. Each lies in checkpoint-rows/, as a file of
/// plain doubles that only grows, so whatever an older checkpoint counted on stays as it was.
/// Only rank 0 writes and reads them.
class RowsApart {
 public:
  /// Takes the run's folder, and what `listing` gave for a checkpoint there.
  explicit RowsApart(const std::filesystem::path& run_folder, const std::string& listing = "");

  /// A line for each array: its count of values, their checksum, and its path.
  std::string listing() const;
  bool has(const std::string& path) const { return index_of(path) < arrays_.size(); }

  /// Readies an array for `append`, which goes on after its `rows`. One whose file is gone is
  /// empty.
  void declare(const std::string& path);
  int rows(const std::string& path) const;
  void append(const std::string& path, const Patch<const double>& patch);
  void sync() const;
  /// Once no checkpoint needs them.
  void remove();

  /// Reads the files through, and returns whether they hold what the listing says.
  bool verify();
  /// Gives NaN unless `verify` has found the array whole.
  void read(const std::string& path, const Patch<double>& patch) const;

 private:
  struct Array {
    std::string path;
    std::int64_t values = 0;
    Checksum checksum = {};
    int rows = 0;
    bool is_verified = false;
  };

  std::size_t index_of(const std::string& path) const;
  std::filesystem::path file_of(std::size_t index) const;

  std::filesystem::path folder_;
  std::vector<Array> arrays_;
};

}  // namespace vlasta::inline io
