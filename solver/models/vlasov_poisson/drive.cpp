#include "solver/models/vlasov_poisson/drive.hpp"

#include "codelets/reduction/drive_power.hpp"

namespace vlasta::inline models::vlasov_poisson {

Drive::Drive(const Context& context, const VlasovConfig& config, const std::deque<Species>& species)
    : values_(config.drive.size() * points_of(config.space_axes),
              {[&config](double time, std::span<double> values) {
                 const std::size_t points = points_of(config.space_axes);
                 for (std::size_t axis = 0; axis < config.drive.size(); ++axis) {
                   sample_at(config.drive[axis], Sign::any, config.space_axes, time,
                             values.subspan(axis * points, points));
                 }
               },
               std::ranges::any_of(config.drive, depends_on_time)}) {
  for (const Species& own : species) {
    if (config.is_magnetised()) break;
    weights_.emplace_back(own.f.tiling().in_stored_order(fluid_weights(own.f.velocity_axes())));
    sums_.emplace_back(context, own.config.name, Tiling::of_values(drive_sum_count), own.f.grid(),
                       own.f.own_rows().size());
    const std::size_t scratch = SumDrive::scratch_size(own.f.tiling().fast.widest());
    context.runtime.reserve_scratch(scratch, scratch);
  }
}

void Drive::measure(std::size_t species, const Distribution& f, double time, Buffer& total_field,
                    const Buffers& space_weights) {
  const int moments = 1 + static_cast<int>(f.velocity_axes().size());
  for (int index = 0; const TileRow& row : f.rows()) {
    const SumDrive codelet{{row.shape, row.first_row, f.tiling().slow.points(), moments},
                           f.tiling().fast.points(),
                           row.first_column};
    f.context().runtime.submit(row.options, codelet, row.tiles, weights_[species], space_weights,
                               at(time), total_field, sums_[species].term(index++));
  }
  sums_[species].reduce(0);
}

}  // namespace vlasta::inline models::vlasov_poisson
