#include <algorithm>
#include <utility>

#include "codelets/reduction/diagnostics.hpp"
#include "solver/models/grids.hpp"
#include "solver/models/vlasov_poisson/model.hpp"

namespace vlasta {

StepLog::Slot VlasovPoisson::open_slot() {
  if (!open_slot_) open_slot_.emplace(log_.next_slot());
  return *open_slot_;
}

void VlasovPoisson::record(bool ends_step) {
  update_moments();
  const StepLog::Slot slot = open_slot();
  RecordDiagnostics codelet{static_cast<int>(points_of(config_.space_axes)),
                            static_cast<int>(config_.space_axes.size()), slot.at};
  for (std::size_t index = 0; index < species_.size(); ++index) {
    Distribution& f = species_[index];
    runtime_.submit({f.species().name, -1, 0, plan_.small_tasks}, codelet, field_, total_field(),
                    f.moments(), open_interval_.kick() != 0 ? f.outflow() : no_outflow_,
                    poisson_.weights(), poisson_.collected(),
                    drive_ ? Buffers{&drive_->sums(index)} : Buffers{}, slot.page);
    codelet.at += record_size(config_);
  }
  open_interval_.ends_step = ends_step;
  open_interval_.field_lag = open_interval_.time - field_time_;
  unread_intervals_.push_back(std::exchange(open_interval_, {open_interval_.time}));
  open_slot_.reset();
}

void VlasovPoisson::read_entry(std::span<const double> values) {
  const Interval interval = unread_intervals_.front();
  unread_intervals_.pop_front();
  Measurement next(config_, values, interval, measured_);
  add_row(next, interval);
  measured_ = std::move(next);
  if (!interval.ends_step) return;
  ++measured_step_;
  end_step(interval.field_lag);
}

void VlasovPoisson::end_step(double field_lag) {
  due_row_field_lag_ = field_lag;
  for (const Finding& finding : balances_.judge(measured_))
    fail_check(finding.check, measured_step_, finding.text);
}

/// That of the last whole step, unless it is done.
void VlasovPoisson::add_row(const Measurement& next, const Interval& interval) {
  if (!due_row_field_lag_) return;
  last_row_ = make_row(config_, measured_, next, interval, *due_row_field_lag_);
  rows_.push_back(last_row_);
  due_row_field_lag_.reset();
}

}  // namespace vlasta
