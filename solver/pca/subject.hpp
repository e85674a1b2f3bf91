#pragma once

#include <functional>

#include "solver/models/pca_plan.hpp"
#include "solver/models/task_model.hpp"

namespace vlasta::pca {

/// The array that a PCA follows, and the means to run tasks on it.
struct Subject {
  Subject(const ModelContext& context, TaskModel& model, int index)
      : runtime(context.runtime),
        config(context.config),
        species(config.species[index]),
        shape(config, species),
        work(config, context.plan),
        small_tasks{species.name, -1, 2, context.plan.small_tasks},
        has_gpus(context.plan.gpu_workers > 0),
        visit([&model, index](const StateVisitor& it) { model.visit_state(index, it); }) {}

  bool is_root() const { return runtime.world().is_root(); }

  template <class Codelet, class... Arguments>
  void submit(const Codelet& codelet, Arguments&... arguments) const {
    runtime.submit(small_tasks, codelet, arguments...);
  }

  Runtime& runtime;
  const Config& config;
  const SpeciesConfig& species;
  PcaShape shape;
  PcaWork work;
  TaskOptions small_tasks;
  bool has_gpus;
  std::function<void(const StateVisitor&)> visit;
};

}  // namespace vlasta::pca
