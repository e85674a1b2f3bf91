#include "solver/models/vlasov_poisson/field_solver.hpp"

#include <algorithm>

#include "codelets/general/wall_sums.hpp"
#include "codelets/reduction/diagnostics.hpp"
#include "solver/models/general_axes.hpp"
#include "solver/models/grids.hpp"

namespace vlasta {
namespace {

std::size_t scratch_size(const Config& config) {
  const PeriodicBox box = box_of(config.space_axes);
  return has_general_x(config) ? GeneralPoisson::scratch_size(box)
                               : PoissonKernel::scratch_size(box);
}

Buffers moments_of(std::deque<Distribution>& species) {
  Buffers moments;
  for (Distribution& f : species) moments.push_back(&f.moments());
  return moments;
}

}  // namespace

FieldSolver::FieldSolver(Runtime& runtime, const RunPlan& plan, const Config& config)
    : runtime_(runtime),
      plan_(plan),
      walls_(config.walls),
      space_cell_(cell_volume(config.space_axes)) {
  if (has_general_x(config)) {
    tables_.emplace(general_.emplace(general_box(config), config.output.modes).tables());
    weights_.emplace(relative_weights(config.space_axes));
  } else {
    tables_.emplace(periodic_.emplace(box_of(config.space_axes), config.output.modes).mode_table());
  }
  if (config.walls) collected_.emplace(wall_count + config.species.size() * both_walls_sums);
  const std::size_t scratch = scratch_size(config);
  runtime.reserve_scratch(scratch, std::max(scratch, cuda_record_scratch));
  if constexpr (built_with_cuda) {
    runtime.on_each_gpu(
        [&](Cuda& device) { general_ ? general_->plan(device) : periodic_->plan(device); });
  }
}

std::size_t FieldSolver::field_size() const {
  return general_ ? general_->field_size() : periodic_->field_size();
}

void FieldSolver::solve(std::deque<Distribution>& species, Buffer& field) {
  std::vector<double> charges;
  for (const Distribution& f : species)
    charges.push_back(f.species().charge * cell_volume(f.species().velocity_axes));
  const TaskOptions options{"field", -1, 2, plan_.small_tasks};
  if (general_) {
    runtime_.submit(options, SolveGeneralPoisson{*general_, charges}, moments_of(species),
                    collected(), *tables_, field);
  } else {
    runtime_.submit(options, SolvePoisson{*periodic_, charges}, moments_of(species), *tables_,
                    field);
  }
}

void FieldSolver::collect(std::deque<Distribution>& species, double dt) {
  if (!collected_ || !walls_) return;
  CollectOnWalls codelet;
  for (std::size_t index = 0; const Distribution& f : species) {
    const std::array<double, 2>& emitted = walls_->inflows[index++].particles;
    codelet.species.push_back({nullptr,
                               space_cell_ * cell_volume(f.species().velocity_axes),
                               f.species().charge,
                               {dt * emitted[0], dt * emitted[1]}});
  }
  runtime_.submit({"walls", -1, 2, plan_.small_tasks}, codelet, moments_of(species), *collected_);
}

void FieldSolver::count(Ledger& ledger, const Config& config) {
  ledger.reserve_scratch(scratch_size(config), scratch_size(config));
  if (!has_general_x(config)) return;
  ledger.costs().small_bytes +=
      value_bytes * static_cast<double>(GeneralPoisson::table_size(box_of(config.space_axes)));
}

}  // namespace vlasta
