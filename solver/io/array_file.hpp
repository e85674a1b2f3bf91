#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runtime/world.hpp"
#include "solver/base/failure.hpp"
#include "solver/io/array_shape.hpp"
#include "solver/io/checksum.hpp"
#include "solver/io/files.hpp"

namespace vlasta::inline io {

inline constexpr std::int64_t format_version = 1;
/// Of a checkpoint that leaves its histories in checkpoint-rows/.
inline constexpr std::int64_t format_version_with_rows_apart = 2;

/// A new HDF5 file of arrays with named axes. It appears, whole, on `commit`.
///
/// All calls but `write` are collective, and fail on every rank or on none.
class ArrayFile final : public ArrayWriter {
 public:
  /// A file that the ranks write together. A `checksum` marks one that a run will depend on: it
  /// takes in all that this rank writes, and the file is on the disk before it replaces another.
  ArrayFile(const std::filesystem::path& path, const World& world, Checksum* checksum = nullptr,
            std::int64_t version = format_version);
  /// A file that this rank writes alone.
  explicit ArrayFile(const std::filesystem::path& path);
  ~ArrayFile() override;

  void declare(const ArrayLayout& layout) override;
  /// For whole numbers. They are written as doubles all the same.
  void declare_integers(const ArrayLayout& layout);
  /// A failure here is thrown by the next collective call.
  void write(const std::string& path, const Patch<const double>& patch) override;

  template <class Value>
  void set_attribute(const char* name, const Value& value) {
    attempt([&] { hdf5::write_attribute(file_, name, value); });
  }

  void commit();

 private:
  struct Dataset {
    hdf5::Handle handle;
    ArrayShape shape;
  };

  ArrayFile(const std::filesystem::path& path, const World* world, Checksum* checksum,
            std::int64_t version);
  void declare(const ArrayLayout& layout, hid_t type);
  hid_t create(const std::string& path, const ArrayShape& shape, hid_t type);
  hid_t scale(const std::string& path, const Coordinate& axis);
  void attempt(const std::function<void()>& action);
  void agree() const;
  bool is_durable() const { return checksum_ != nullptr; }
  bool is_shared() const { return world_ != nullptr && world_->size() > 1; }

  std::filesystem::path path_;
  const World* world_;
  Checksum* checksum_;
  DeferredFailure failure_;
  std::optional<PartialFile> partial_;  ///< On the one rank that looks after the file's name.
  std::optional<Descriptor> folder_;    ///< Where MPI-IO cannot take its path.
  hdf5::Handle file_;
  std::map<std::string, Dataset> datasets_;
  std::int64_t reserved_bytes_ = 0;
  std::size_t values_in_cache_ = 0;
  std::vector<double> packed_;
};

}  // namespace vlasta::inline io
