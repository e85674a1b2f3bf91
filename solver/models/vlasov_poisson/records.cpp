#include <utility>

#include "codelets/reduction/diagnostics.hpp"
#include "solver/array/parts.hpp"
#include "solver/models/vlasov_poisson/model.hpp"

namespace vlasta::inline models::vlasov_poisson {

StepLog::Slot VlasovPoisson::open_slot() {
  if (!open_slot_) open_slot_.emplace(log_.next_slot());
  return *open_slot_;
}

void VlasovPoisson::record(bool ends_step) {
  const StepLog::Slot slot = open_slot();
  RecordDiagnostics codelet{static_cast<int>(points_of(config_.space_axes)),
                            static_cast<int>(config_.space_axes.size()),
                            config_.velocity_dimensions, slot.at};
  Buffer& field = *fields_.electrostatic().tile();
  Buffer& force = *fields_.total().tile();
  const int parts = parts_for(context_.plan, codelet.points);
  const int runs = divide_up(codelet.points, points_a_run);
  if (parts > 1 && !run_sums_) run_sums_.emplace(std::size_t{space_sum_count} * runs);
  for (std::size_t index = 0; index < species_.size(); ++index) {
    Species& species = species_[index];
    Buffer& outflow = open_interval_.kick() != 0 ? species.velocity.outflow() : no_outflow_;
    Buffer& moments = species.space.moments();
    const auto sum_part = [&](const PartWriter& writer, int part) {
      writer.submit(context_.small_task(species.config.name, 0, part),
                    SumOverSpace{codelet.points, codelet.dimensions, codelet.force_components,
                                 even_part(runs, parts, part)},
                    field, force, moments, outflow, one_or_none(space_weights_), *run_sums_);
    };
    if (run_sums_) in_parts(context_, parts, *run_sums_, sum_part);
    Buffers others = one_or_none(fields_.collected());
    if (species.fluxes || fields_.drive())
      others.push_back(species.fluxes ? &species.fluxes->kick_sums()
                                      : &fields_.drive()->sums(index));
    if (fields_.terms()) others.push_back(&*fields_.terms());
    runtime_.submit(context_.small_task(species.config.name, 0), codelet, field, force, moments,
                    outflow, one_or_none(space_weights_), others, one_or_none(run_sums_),
                    slot.page);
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
  RowWriter writer;
  write_row(writer, config_, measured_, next, interval, *due_row_field_lag_);
  last_row_ = std::move(writer.row);
  rows_.push_back(last_row_);
  due_row_field_lag_.reset();
}

void VlasovPoisson::describe_row(RowWriter& row) const {
  write_row(row, config_, measured_, measured_, {}, 0);
}

}  // namespace vlasta::inline models::vlasov_poisson
