#pragma once

#include "solver/array/tilings.hpp"
#include "solver/config/sections.hpp"
#include "solver/models/task_model.hpp"

namespace vlasta::inline models {

/// What the fit of a rate must know of a case.
struct WaveConditions {
  /// For each step from the first, the field that drives, sources and sinks impose.
  std::vector<double> forcing;
  double charge_over_mass = 1;  ///< The largest of any species.
  /// The widest of each axis, or 0 where there is no sharp recurrence.
  std::vector<double> velocity_spacings;
  double light_speed = 0;  ///< 0 for an electrostatic field.
};

/// Something that ranks may share out, when they exchange halos.
struct RankAxis {
  enum Kind {
    independent,  ///< It needs no halo, as species do not.
    inner,        ///< A velocity axis whose halos take a pass of their own.
    slowest
  };

  std::string name;
  Kind kind = slowest;
  int parts = 1;            ///< The most that it can be cut into.
  std::string keeper = {};  ///< What in this case keeps it whole, if anything.
  bool needs_equal_parts = false;
};

/// A model's config, and what is known of the model before one exists.
class Case : public Config {
 public:
  virtual ~Case() = default;

  /// Reads [grid], [scheme] and the model's own tables, and gives the config its axes and species.
  /// It has its file, model and time by then.
  virtual OutputOffer read(const Setting& root) = 0;
  /// For the workers and the exchange of `plan`: one for each species, or group of ranks.
  virtual std::vector<Tiling> tilings(const RunPlan& plan, const BlockCounts& blocks) const = 0;
  /// This case must outlive it.
  virtual std::unique_ptr<TaskModel> make(const ModelContext& context) const = 0;

  /// Such as "2D2V".
  virtual std::string title() const { return model; }
  /// Throws InputError where filling the initial state would, in bounded memory.
  virtual std::vector<CaseNote> check() const { return {}; }
  /// Calls `refuse_unsound` for a case that would give a wrong result. It is quick, and a resumed
  /// run skips it.
  virtual void check_soundness() const {}
  /// Before a resume: takes what "auto" came to when the run began, where that must stay.
  virtual void keep_choices_of(ArrayReader& /*checkpoint*/) {}
  /// Empty where either exchange serves.
  virtual std::optional<Exchange> only_exchange() const { return {}; }
  /// By default the slowest velocity axis. A model with none shares out its work in its own way.
  virtual std::vector<RankAxis> rank_axes() const;
  /// What `granularity.batch` came to, or 0 in a model without that key.
  virtual int batch(const RunPlan& /*plan*/) const { return 0; }
  virtual WaveConditions wave_conditions(std::size_t steps) const;

 protected:
  /// When free streaming along `space` rebuilds the longest wave, beside the end of the run.
  CaseNote recurrence_note(const std::string& species, std::span<const Axis> space,
                           std::span<const Axis> velocities) const;
};

}  // namespace vlasta::inline models
