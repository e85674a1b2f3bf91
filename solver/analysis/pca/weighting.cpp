#include "solver/analysis/pca/weighting.hpp"

#include "solver/config/pca_moments.hpp"

namespace vlasta::pca {

MomentWeighting::MomentWeighting(const Subject& subject)
    : subject_(subject),
      table_{subject.shape.features.slow.size(), subject.shape.moments},
      values_(table_.values_for(
          Matrix::over(moment_weights(subject.config.pca, subject.species.velocity_axes).data(),
                       table_.velocities, table_.moments))),
      constants_(values_),
      moments_(subject, {.kept = subject.shape.places(),
                         .summed = {subject.shape.features.slow, {}},
                         .mean_offset = table_.place_of(WeightingTable::zeros).offset,
                         .factor_place = table_.place_of(WeightingTable::weights)}) {}

void MomentWeighting::apply_to_product(const Dimensions& size, Buffer& product) {
  subject_.submit(WeightProduct{size, table_}, constants_, product);
}

void MomentWeighting::apply_to_frame(const Dimensions& size, Buffer& trial, Buffer& shown) {
  subject_.submit(WeightFrame{size, table_}, constants_, trial, shown);
}

void MomentWeighting::measure(Buffer& frame) {
  moments_.submit(constants_, constants_);
  if (!subject_.is_root()) return;
  const PcaShape& shape = subject_.shape;
  subject_.submit(ScatterMoments{shape.wide, table_, shape.features.fast, shape.samples.fast},
                  constants_, frame, moments_.result(), scatter_);
}

void MomentWeighting::undo(const Matrix& directions) const {
  Cpu host;
  std::vector<double> room(std::size_t{1} * table_.moments * directions.columns *
                           (directions.rows / table_.velocities));
  table_.apply(host, values_, WeightingTable::backward, directions, room.data());
}

}  // namespace vlasta::pca
