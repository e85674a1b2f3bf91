#pragma once

#include <functional>

#include "solver/analysis/pca/plan.hpp"
#include "solver/models/task_model.hpp"

namespace vlasta::pca {

/// The array that a PCA follows, and the means to run tasks on it.
struct Subject {
  Subject(TaskModel& model, int index)
      : context(model.context()),
        runtime(context.runtime),
        config(model.config()),
        species(config.species_grids[index]),
        shape(config, species),
        work(config, context.plan),
        small_tasks(context.small_task(species.name)),
        visit([&model, index](const RowVisitor& it) { model.visit_f(index, it); }) {}

  bool is_root() const { return runtime.world().is_root(); }

  template <class Codelet, class... Arguments>
  void submit(const Codelet& codelet, Arguments&... arguments) const {
    runtime.submit(small_tasks, codelet, arguments...);
  }

  const Context& context;
  Runtime& runtime;
  const Config& config;
  const SpeciesGrid& species;
  PcaShape shape;
  PcaWork work;
  TaskOptions small_tasks;
  std::function<void(const RowVisitor&)> visit;
};

}  // namespace vlasta::pca
