#include <algorithm>
#include <utility>

#include "codelets/reduction/diagnostics.hpp"
#include "solver/models/grids.hpp"
#include "solver/models/vlasov_poisson/model.hpp"

namespace vlasta {

std::size_t VlasovPoisson::tally_at(std::size_t species, int supply) const {
  return config_.species.size() * record_size(config_) + (2 * species + supply) * tally_size;
}

std::size_t VlasovPoisson::entry_size() const { return tally_at(config_.species.size(), 0); }

StepLog::Slot VlasovPoisson::open_slot() {
  if (!open_slot_) open_slot_.emplace(log_.next_slot());
  return *open_slot_;
}

void VlasovPoisson::record(bool ends_step) {
  update_moments();
  const StepLog::Slot slot = open_slot();
  RecordDiagnostics codelet{static_cast<int>(points_of(config_.space_axes)),
                            static_cast<int>(config_.space_axes.size()), slot.at};
  for (Distribution& f : species_) {
    runtime_.submit({f.species().name, -1, 0, plan_.small_tasks}, codelet, field_, total_field(),
                    f.moments(), open_entry_.has_kick ? f.outflow() : no_outflow_,
                    poisson_.weights(), poisson_.collected(), slot.page);
    codelet.at += record_size(config_);
  }
  open_entry_.ends_step = ends_step;
  unread_entries_.push_back(std::exchange(open_entry_, {}));
  open_slot_.reset();
}

void VlasovPoisson::read_entry(std::span<const double> values) {
  const Entry entry = unread_entries_.front();
  unread_entries_.pop_front();
  Measurement next(config_, values, measured_);
  for (std::size_t index = 0; index < next.tallies.size(); ++index) {
    for (int supply = 0; config_.species[index].has_supply() && supply < entry.supplies; ++supply) {
      for (int term = 0; term < tally_size; ++term)
        next.tallies[index][term] += values[tally_at(index, supply) + term];
    }
  }
  if (row_is_due_) rows_.push_back(make_row(config_, measured_step_, measured_, next));
  measured_ = std::move(next);
  row_is_due_ = entry.ends_step;
  if (entry.ends_step) ++measured_step_;
}

}  // namespace vlasta
