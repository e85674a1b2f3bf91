#include "solver/operators/source.hpp"

namespace vlasta::inline operators {

Source::Source(const Distribution& f, SourceTerms terms, double dt)
    : f_(f),
      terms_(std::move(terms)),
      dt_(dt),
      layout_{static_cast<std::size_t>(f.tiling().fast.points())},
      volumes_(volumes_of(f.space_axes())),
      shape_(f.tiling().in_stored_order(terms_.shape)),
      mass_of_shape_(moment_of_shape(false)),
      energy_of_shape_(moment_of_shape(true)),
      table_(layout_.of(SourceLayout::arrays) + source_sum_count,
             {[this](double time, std::span<double> values) { tabulate(time, values); },
              terms_.rate.varies || terms_.sink.varies}) {}

/// Of m times the source's shape, and with `of_energy` times v²/2.
double Source::moment_of_shape(bool of_energy) const {
  const std::vector<double>& shape = terms_.shape;
  const std::vector<double> volumes = volumes_of(f_.velocity_axes());
  const std::vector<double> velocities = coordinate_arrays(f_.velocity_axes());
  long double sum = 0;
  for (std::size_t at = 0; at < (of_energy ? velocities.size() : shape.size()); ++at) {
    const std::size_t point = at % shape.size();
    sum += shape[point] * volumes[point] * (of_energy ? velocities[at] * velocities[at] / 2 : 1);
  }
  return terms_.mass * static_cast<double>(sum);
}

void Source::tabulate(double time, std::span<double> values) const {
  const auto array = [&](SourceLayout::Array which) {
    return values.subspan(layout_.of(which), layout_.points);
  };
  const std::span<double> loss = array(SourceLayout::loss);
  const std::span<double> gain = array(SourceLayout::gain);
  std::ranges::fill(values, 0);
  if (terms_.rate.fill) terms_.rate.fill(time, gain);
  if (terms_.sink.fill) terms_.sink.fill(time, loss);

  const double mass_of_density = terms_.mass * cell_volume(f_.velocity_axes());
  long double given = 0;
  long double taken_back = 0;
  for (std::size_t point = 0; point < layout_.points; ++point) {
    const double exponent = loss[point] * dt_;
    const double whole = gain[point] * dt_;
    loss[point] = -std::expm1(-exponent);
    gain[point] = exponent > 0 ? whole * (loss[point] / exponent) : whole;
    array(SourceLayout::counted_loss)[point] = mass_of_density * volumes_[point] * loss[point];
    array(SourceLayout::counted_gain)[point] = mass_of_shape_ * volumes_[point] * gain[point];
    if (const auto& shares = terms_.far_wall_shares; !shares.empty())
      array(SourceLayout::far_wall_share)[point] = shares[point % shares.size()];
    given += volumes_[point] * whole;
    taken_back += volumes_[point] * (whole - gain[point]);
  }
  const std::span<double> sums = values.last(source_sum_count);
  sums[mass_given] = mass_of_shape_ * static_cast<double>(given);
  sums[kinetic_energy_given] = energy_of_shape_ * static_cast<double>(given);
  sums[mass_taken] = mass_of_shape_ * static_cast<double>(taken_back);
}

void Source::count(Buffer& moments, Buffer& field, const StepLog::Slot& slot) {
  const Context& context = f_.context();
  const CountSource counting{layout_, static_cast<int>(f_.space_axes().size()),
                             static_cast<int>(terms_.far_wall_shares.size()),
                             terms_.charge / terms_.mass, slot.at};
  context.runtime.submit(context.small_task(f_.name(), 0), counting, *tables_, moments, field,
                         slot.page);
}

void Source::apply() {
  for (const TileRow& row : f_.rows()) {
    f_.context().runtime.submit(row.options,
                                ApplySource{layout_, row.shape, row.first_row, row.first_column},
                                *tables_, shape_, row.tiles);
  }
}

}  // namespace vlasta::inline operators
