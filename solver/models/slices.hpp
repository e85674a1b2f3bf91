#pragma once

#include <deque>
#include <string>
#include <vector>

#include "codelets/fill/codelets.hpp"
#include "runtime/runtime.hpp"
#include "solver/array/archive.hpp"
#include "solver/config/config.hpp"

namespace vlasta::inline models {

/// Gathers the planes of `output.slices` from the tiles of one species.
class Slices {
 public:
  /// The planes are named after `path`, the whole array's.
  Slices(Runtime& runtime, const Config& config, const SpeciesGrid& species,
         const std::string& path);

  RowVisitor visitor();
  /// Collective, after the visit.
  void put_into(Archive& file);

  struct Slice {
    ArrayLayout layout;
    PlaneInStrip plane;  ///< In all of f: its points are velocities, and its items space points.
  };

 private:
  Runtime& runtime_;
  std::vector<Slice> slices_;
  std::deque<Buffer> planes_;
};

}  // namespace vlasta::inline models
