#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "runtime/runtime.hpp"
#include "solver/models/model.hpp"
#include "solver/models/run_plan.hpp"
#include "solver/models/state.hpp"

namespace vlasta {

struct ModelContext {
  Runtime& runtime;
  const RunPlan& plan;
  const Config& config;
  int host_threads = 1;
  std::int64_t traced_steps = 0;  ///< 0 for no trace.
};

/// What the models that run as tasks on tiles have in common.
class TaskModel : public Model {
 public:
  /// The tiled arrays, such as each species' f, as snapshots hold them.
  virtual std::vector<ArrayLayout> state_layouts() const = 0;
  /// Shows one of them at the current whole step: over all ranks, each value once. Collective. It
  /// need not wait for the steps so far, and leaves the trajectory as it is.
  virtual void visit_state(int index, const StateVisitor& visitor) = 0;
  /// Instead of `start`, for a kinetic model: takes those arrays from `source` as the state of step
  /// 0. Only `drain`, `write_snapshot` and `write_moments` may follow.
  virtual void start_from(ArrayReader& source);

  std::vector<Row> take_rows() override;
  std::optional<std::string> failed_check() const override { return failed_check_; }
  /// Takes the array of each index for that of the species of the same index.
  void write_slices(ArrayWriter& file) override;

 protected:
  explicit TaskModel(const ModelContext& context);

  void begin_step(std::int64_t step);
  /// Instead of that, for the step of a checkpoint.
  void resume_at(std::int64_t step);
  /// Runs `fill`, and throws on every rank the InputError that it threw on any.
  void fill_together(const std::function<void()>& fill) const;
  /// Has the run stop with a checkpoint, unless this check is waived. `finding` gives the cause and
  /// the mend.
  void fail_check(std::string_view name, std::int64_t step, std::string_view finding);
  /// For a StepLog. Quick steps are read back many at a time.
  int steps_a_page() const;

  void declare_state(ArrayWriter& file) const;
  void write_state(ArrayWriter& file);

  Runtime& runtime_;
  const RunPlan& plan_;
  const Config& config_;
  int host_threads_;
  std::int64_t step_ = 0;
  std::vector<Row> rows_;

 private:
  std::int64_t traced_steps_;
  std::int64_t first_traced_step_ = 0;
  std::optional<std::string> failed_check_;
};

}  // namespace vlasta
