#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "solver/models/costs.hpp"
#include "solver/models/task_model.hpp"

namespace vlasta {

/// When free streaming along `space` rebuilds the longest wave, beside the end of the run.
CaseNote recurrence_note(const Config& config, const std::string& species,
                         std::span<const Axis> space, std::span<const Axis> velocities);

/// What is known of a model before one exists.
class ModelKind {
 public:
  virtual ~ModelKind() = default;

  /// Such as "2D2V".
  virtual std::string title(const Config& config) const = 0;
  /// Throws InputError where filling the initial state would, in bounded memory.
  virtual std::vector<CaseNote> check(const Config& config) const = 0;
  /// Calls `refuse_unsound` for a case that would give a wrong result. It is quick, and a resumed
  /// run skips it.
  virtual void check_soundness(const Config& /*config*/) const {}
  /// Before a resume: where a default has changed since a run began, gives it the earlier value.
  virtual void keep_defaults_of(ArrayReader& /*checkpoint*/, Config& /*config*/) const {}

  /// Empty where either exchange serves.
  virtual std::optional<Exchange> only_exchange(const Config& /*config*/) const { return {}; }
  virtual bool uses_spare_tiles(const Config& /*config*/) const { return false; }
  /// For the workers and the exchange of `plan`. Where the config says "auto", a rank gets `blocks`
  /// of each kind, or with 0 a number that suits its CPU workers.
  virtual std::vector<Tiling> tilings(const Config& config, const RunPlan& plan,
                                      int blocks) const = 0;
  /// What `granularity.batch` came to, or 0 in a model without that key.
  virtual int batch(const Config& /*config*/, const RunPlan& /*plan*/) const { return 0; }
  virtual Costs costs(const Config& config, const RunPlan& plan, int rank) const = 0;

  virtual std::unique_ptr<TaskModel> make(const ModelContext& context) const = 0;
};

const ModelKind& kind_of(const Config& config);

const ModelKind& vlasov_poisson_kind();
const ModelKind& polar_kind();
const ModelKind& slab_kind();

}  // namespace vlasta
