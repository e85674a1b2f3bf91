#pragma once

#include "runtime/world.hpp"
#include "solver/config/config.hpp"
#include "solver/models/model.hpp"
#include "solver/run/ending.hpp"
#include "solver/run/progress.hpp"
#include "solver/run/recorder.hpp"

namespace vlasta {

/// Calls `Model::drain` or `Model::finish`. A failure that it returns names `step`.
DeferredFailure wait_for_model(Model& model, void (Model::*complete)(), std::int64_t step);

/// Collective. Takes a started or restored model to its last step, or to a stop or failure that
/// all ranks agree on, and leaves in the folder every row that was completed.
Outcome run_time_loop(const World& world, const TimeConfig& time, Model& model, Recorder& recorder,
                      Console console);

}  // namespace vlasta
