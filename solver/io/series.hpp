#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "runtime/world.hpp"
#include "solver/config/config.hpp"
#include "solver/io/stored_arrays.hpp"
#include "solver/io/writer_thread.hpp"

namespace vlasta::inline io {

/// A folder with one file for each step written, such as snapshots/, and the XDMF index beside it.
class Series {
 public:
  /// On rank 0 it takes in the files that an earlier part of the run left.
  Series(const World& world, std::filesystem::path folder, const Config& config);

  static std::string file_name_of(std::int64_t step);
  /// The step that a name like step_000128.h5 stands for.
  static std::optional<std::int64_t> step_of(const std::string& file_name);

  std::filesystem::path path_of(std::int64_t step) const;
  std::filesystem::path index() const;

  /// Collective. Has `writer` write the parts that `fill` posts.
  void write(WriterThread& writer, std::int64_t step,
             const std::function<void(const PostPart&)>& fill);
  /// For rank 0, in its turn with that writer: brings the index up to date, and returns whether it
  /// was behind.
  bool publish_index();
  /// For rank 0: makes the files written so far survive a power cut.
  void sync();

 private:
  std::filesystem::path folder_;
  const Config& config_;
  std::vector<std::int64_t> not_indexed_;
  std::vector<std::int64_t> not_synced_;
  /// Nearly all files hold the same arrays, but a resumed run may ask for other slices.
  std::set<std::vector<ArrayOutline>> contents_;
  std::map<std::int64_t, const std::vector<ArrayOutline>*> indexed_;
};

}  // namespace vlasta::inline io
