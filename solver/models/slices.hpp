#pragma once

#include <deque>
#include <string>
#include <vector>

#include "codelets/fill/codelets.hpp"
#include "runtime/runtime.hpp"
#include "solver/config/config.hpp"
#include "solver/models/state_files.hpp"

namespace vlasta {

/// Gathers the planes of `output.slices` from the tiles of one species.
class Slices {
 public:
  /// The planes are named after `path`, the whole array's.
  Slices(Runtime& runtime, const Config& config, const SpeciesConfig& species,
         const std::string& path);

  StateVisitor visitor();
  /// Collective, after the visit.
  std::vector<WholeArray> collect();

  struct Slice {
    ArrayLayout layout;
    PlaneInStrip plane;  ///< In all of f: its points are velocities, and its items space points.
  };

 private:
  Runtime& runtime_;
  std::vector<Slice> slices_;
  std::deque<Buffer> planes_;
};

}  // namespace vlasta
