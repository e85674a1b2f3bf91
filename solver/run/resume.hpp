#pragma once

#include <memory>

#include "runtime/world.hpp"
#include "solver/config/config.hpp"
#include "solver/io/checkpoint.hpp"
#include "solver/io/run_folder.hpp"

namespace vlasta::inline run {

/// Where `--resume` takes up a run.
struct Resumption {
  bool nothing_left = false;               ///< This very config has run to its end there.
  std::unique_ptr<Checkpoint> checkpoint;  ///< Without one, the run starts from step 0.
};

/// Collective, and changes nothing. Throws InputError if going on would mix two cases or replace
/// finished results.
Resumption plan_resumption(const World& world, const Config& config, const RunFolder& run_folder);

}  // namespace vlasta::inline run
