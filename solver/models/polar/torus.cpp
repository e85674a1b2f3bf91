#include <future>

#include "codelets/torus/filter.hpp"
#include "codelets/torus/moment_codelets.hpp"
#include "solver/models/polar/polar_model.hpp"
#include "solver/models/polar/torus_equilibrium.hpp"
#include "solver/operators/polar_field.hpp"
#include "solver/operators/torus_advection.hpp"

namespace vlasta::inline models::polar {

namespace {

constexpr int substeps_between_filters = 16;

/// Equal parts of a step differ in their last bits, and would each need a defect of their own.
double without_last_bits(double dt) {
  const double scale = std::ldexp(1, 42 - std::ilogb(dt));
  return std::round(dt * scale) / scale;
}

/// The gyrokinetic model in a torus.
class Torus final : public PolarModel {
 public:
  Torus(const ModelContext& context, const PolarConfig& config)
      : PolarModel(context, config),
        equilibrium_(config),
        advection_(context, tiling(), config.interpolation, equilibrium_.grid(),
                   equilibrium_.tables()) {
    if (config.torus->has_sources()) buffer_rates_.emplace(config.torus->buffer);
    runtime_.reserve_scratch(2L * geometry().grid.radii, 2L * geometry().grid.radii);
    std::vector<const DistributedArray*> state;
    for (int level = 0; level < geometry().mu.points; ++level)
      state.push_back(&levels_.emplace_back(*this, geometry().mu.node(level)).f);
    declare_levels(state);
  }

 private:
  struct Level : TorusAdvection::Level {
    Level(Torus& model, double moment)
        : TorusAdvection::Level(model.advection_, moment,
                                model.for_each_v(&TorusEquilibrium::steady, moment)),
          reference(torus_sums * model.geometry().grid.plane()) {
      const auto plane = static_cast<int>(model.geometry().grid.plane());
      model.runtime_.submit(
          model.context_.small_task("equilibrium"),
          SumTorusOverV{
              model.equilibrium_.grid(), mu, {{0, model.geometry().v.points}, plane, plane, 1}},
          Buffers{&equilibrium}, model.advection_.tables(), Buffers(), reference);
      if (model.config_.torus->heats())
        heating.emplace(model.for_each_v(&TorusEquilibrium::heating, mu));
    }

    Buffer reference;  ///< The equilibrium's sums over v.
    std::optional<Buffer> heating;
  };

  std::vector<double> for_each_v(std::vector<double> (TorusEquilibrium::*plane_at)(double, double)
                                     const,
                                 double mu) const {
    const Axis& v = geometry().v;
    std::vector<double> values(v.points * geometry().grid.plane());
    const auto fill_planes = [&](Range planes) {
      for (int plane = planes.begin; plane < planes.end; ++plane)
        std::ranges::copy((equilibrium_.*plane_at)(v.node(plane), mu),
                          &values[plane * geometry().grid.plane()]);
    };
    std::vector<std::future<void>> shares;
    for (int thread = 0; !runtime_.is_dry() && thread < context_.host_threads; ++thread)
      shares.push_back(std::async(std::launch::async, fill_planes,
                                  even_part(v.points, context_.host_threads, thread)));
    for (std::future<void>& share : shares) share.get();
    return values;
  }

  std::vector<double> equilibrium_at(int plane, int level) const override {
    return equilibrium_.steady(geometry().v.node(plane), geometry().mu.node(level));
  }

  std::vector<double> volumes() const override { return equilibrium_.volumes(); }

  void move_by(double part_of_step) override {
    const double dt = without_last_bits(part_of_step);
    dynamic_cast<PolarField&>(field()).extrapolate(last_dt_ > 0 ? dt / (2 * last_dt_) : 0, dt);
    last_dt_ = dt;
    // An axisymmetric run has no turbulence, and the filter would only scatter its trapped ions.
    const bool filters =
        geometry().layers > 1 && (step_ + substeps_made()) % substeps_between_filters == 0;
    // On ranks a kick waits for its motion, so all of those go first.
    for (int index = 0; Level & level : levels_) advection_.displace(level, flow().column(index++));
    for (Level& level : levels_) {
      apply_sources(level, dt / 2);
      advection_.move(level, dt);
      apply_sources(level, dt / 2);
      if (filters) for_each_tile(level, FilterTorus{}, level.equilibrium);
    }
  }

  void apply_sources(Level& level, double dt) {
    if (!buffer_rates_) return;
    for_each_tile(level, ApplyTorusSources{dt}, *buffer_rates_, level.equilibrium,
                  one_or_none(level.heating));
  }

  template <class Codelet, class... Arguments>
  void for_each_tile(Level& level, Codelet codelet, Arguments&&... arguments) {
    for (const TileRow& row : level.f.rows()) {
      for (int tile = 0; tile < row.shape.tiles(); ++tile) {
        codelet.tile = {geometry().grid,
                        static_cast<int>(row.shape.batch / geometry().grid.plane()),
                        row.rows_of(tile), row.shape.point_step};
        runtime_.submit(row.options, codelet, *row.tiles[tile], arguments...);
      }
    }
  }

  void sum_row(const PartWriter& writer, int index, const TileRow& row, int /*first_node*/,
               Buffer& sums) override {
    Level& level = levels_[index];
    writer.submit(row.options,
                  SumTorusOverV{equilibrium_.grid(), level.mu, row.shape, row.first_row}, row.tiles,
                  advection_.tables(), Buffers{&level.reference}, sums);
  }

  void add_profiles(int block, Buffer& profiles) override {
    SumTorusProfiles codelet{equilibrium_.grid(), cuts().layers_in(block), {}};
    for (const PolarProblem::MuLevel& level : mu_levels()) codelet.weights.push_back(level.weight);
    runtime_.submit(context_.small_task("z block", 1, block), codelet, moments().row(block).tiles,
                    flow().row(block).tiles, advection_.tables(), profiles);
  }

  void declare_file(FileKind kind, Archive& file) override {
    PolarModel::declare_file(kind, file);
    if (kind == FileKind::checkpoint)
      file.keep(list_layout("last_substep", "the time since earlier_charge", "count", 1),
                {&last_dt_, 1});
  }

  TorusEquilibrium equilibrium_;
  TorusAdvection advection_;
  std::optional<Buffer> buffer_rates_;
  std::deque<Level> levels_;
  double last_dt_ = 0;
};

}  // namespace

std::unique_ptr<PolarModel> make_torus(const ModelContext& context, const PolarConfig& config) {
  return std::make_unique<Torus>(context, config);
}

}  // namespace vlasta::inline models::polar
