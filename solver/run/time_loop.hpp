#pragma once

#include <functional>

#include "runtime/world.hpp"
#include "solver/base/clock.hpp"
#include "solver/config/config.hpp"
#include "solver/models/model.hpp"
#include "solver/run/ending.hpp"
#include "solver/run/progress.hpp"
#include "solver/run/recorder.hpp"

namespace vlasta::inline run {

/// What the time loop sees of the world outside the run.
struct Surroundings {
  Console console;
  std::function<void(std::int64_t step)> note_progress = [](std::int64_t) {};
  std::function<double()> now = process_seconds;
  std::function<bool()> is_asked_to_stop = [] { return false; };
};

/// Calls `Model::drain` or `Model::finish`. A failure that it returns names `step`.
DeferredFailure wait_for_model(Model& model, void (Model::*complete)(), std::int64_t step);

/// Collective. That of the lowest rank which has one.
std::optional<std::string> failed_check_of_any_rank(const World& world, const Model& model);

/// Collective. Takes a started or restored model to its last step, or to a stop or failure that
/// all ranks agree on, and leaves in the folder every row that was completed.
Outcome run_time_loop(const World& world, const Config& config, Model& model, Recorder& recorder,
                      const Surroundings& surroundings);

}  // namespace vlasta::inline run
