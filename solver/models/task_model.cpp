#include "solver/models/task_model.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "solver/input_error.hpp"
#include "solver/models/grids.hpp"
#include "solver/models/slices.hpp"
#include "solver/models/state_files.hpp"

namespace vlasta {

TaskModel::TaskModel(const ModelContext& context)
    : runtime_(context.runtime),
      plan_(context.plan),
      config_(context.config),
      host_threads_(context.host_threads),
      traced_steps_(context.traced_steps) {}

void TaskModel::start_from(ArrayReader& /*source*/) {
  throw std::logic_error("only a kinetic model starts from a given state");
}

std::vector<Row> TaskModel::take_rows() { return std::exchange(rows_, {}); }

void TaskModel::begin_step(std::int64_t step) {
  runtime_.check_tasks();
  step_ = step;
  const std::int64_t first = std::max(config_.trace.first_step, first_traced_step_);
  const std::int64_t last = config_.trace.last_step.value_or(first + traced_steps_);
  runtime_.begin_step(step, traced_steps_ > 0 && first <= step && step <= last);
}

void TaskModel::resume_at(std::int64_t step) {
  first_traced_step_ = step;
  begin_step(step);
}

void TaskModel::fill_together(const std::function<void()>& fill) const {
  std::string fault;
  try {
    fill();
  } catch (const InputError& error) {
    fault = error.what();
  }
  for (const std::string& of_rank : runtime_.world().gather(fault)) {
    if (!of_rank.empty()) throw InputError(of_rank);
  }
}

void TaskModel::fail_check(std::string_view name, std::int64_t step, std::string_view finding) {
  if (failed_check_) return;
  failed_check_ = config_.checks.verdict(name, fmt::format("at step {}: {}", step, finding));
}

int TaskModel::steps_a_page() const {
  const std::int64_t points_a_page =
      plan_.gpu_workers > 0 && !plan_.tiles_travel ? 1L << 32 : 1L << 26;
  return static_cast<int>(std::clamp<std::int64_t>(points_a_page / points_of(config_), 1, 64));
}

void TaskModel::declare_state(ArrayWriter& file) const {
  for (const ArrayLayout& layout : state_layouts()) file.declare(layout);
}

void TaskModel::write_state(ArrayWriter& file) {
  for (int index = 0; const ArrayLayout& layout : state_layouts()) {
    visit_state(index++, {[&](const StateStrip& strip) { write_strip(file, layout.path, strip); }});
  }
}

void TaskModel::write_slices(ArrayWriter& file) {
  std::vector<WholeArray> arrays;
  for (int index = 0; const ArrayLayout& layout : state_layouts()) {
    Slices slices(runtime_, config_, config_.species[index], layout.path);
    visit_state(index++, slices.visitor());
    std::ranges::move(slices.collect(), std::back_inserter(arrays));
  }
  for (const WholeArray& array : arrays) file.declare(array.layout);
  write_from_root(runtime_.world(), file, arrays);
}

}  // namespace vlasta
