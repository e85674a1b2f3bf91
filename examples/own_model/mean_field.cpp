// A whole model from outside Vlasta: the Hamiltonian mean field of rotors on a circle,
//   ∂f/∂t + p ∂f/∂θ + F ∂f/∂p = 0,  F = coupling (My cos θ − Mx sin θ),  M = ∫ f (cos θ, sin θ).
// The program is the `vlasta` command with one more model: mean_field run mean_field.toml

#include <cmath>

#include "solver/array/host_fill.hpp"
#include "solver/array/step_log.hpp"
#include "solver/cli/program.hpp"
#include "solver/models/registry.hpp"
#include "solver/operators/space_advection.hpp"
#include "solver/operators/velocity_advection.hpp"

namespace vlasta {
namespace {

struct MeanFieldCase final : Case {
  double coupling = 1;
  Expression distribution;
  Interpolation interpolation = Interpolation::spline3;

  OutputOffer read(const Setting& root) override {
    const Setting grid = root.required("grid");
    grid.allow({"theta", "p"});
    space_axes = {read_axis(grid.required("theta"), 4, {"periodic"})};
    species_grids = {{"rotors", {read_axis(grid.required("p"), 4, {"open"})}}};
    const Setting rotors = root.required("rotors");
    rotors.allow({"coupling", "distribution"});
    coupling = rotors.optional("coupling", 1.0).real();
    distribution = rotors.required("distribution").expression(phase_axes(*this, species_grids[0]));
    root.optional("scheme").allow({"interpolation"});
    interpolation = read_interpolation(root.optional("scheme"));
    return {.mode_axes = {}, .modes = {}, .slices = {{"theta", "p"}}};
  }

  std::vector<Tiling> tilings(const RunPlan& plan, const BlockCounts& blocks) const override {
    return {
        tiling_for_sweeps(plan, space_axes, species_grids[0].velocity_axes, blocks, interpolation)};
  }

  std::unique_ptr<TaskModel> make(const ModelContext& context) const override;
};

struct Measured {
  double mass = 0;
  double magnetisation = 0;
  double energy = 0;
};

/// Finds the force from the moments of f, and notes what it measures in a log.
struct FindForce {
  static constexpr const char* name = "reduction_mean_field";
  Axis theta;
  double cell = 0;
  double coupling = 0;
  std::size_t at = 0;

  double bytes() const { return 16.0 * theta.points; }

  void run(Cpu& /*device*/, In moments, Out force, Many<InOut> log) const {
    double mass = 0;
    double x = 0;
    double y = 0;
    for (int node = 0; node < theta.points; ++node) {
      mass += cell * moments[node];
      x += cell * moments[node] * std::cos(theta.node(node));
      y += cell * moments[node] * std::sin(theta.node(node));
    }
    for (int node = 0; node < theta.points; ++node)
      force[node] = coupling * (y * std::cos(theta.node(node)) - x * std::sin(theta.node(node)));
    if (log.size() == 0) return;
    log[0][at] = mass;
    log[0][at + 1] = std::hypot(x, y);
    log[0][at + 2] =
        (cell * moments[theta.points + speed_squared] - coupling * (x * x + y * y)) / 2;
  }
};

class MeanField final : public TaskModel {
 public:
  MeanField(const ModelContext& context, const MeanFieldCase& config)
      : TaskModel(context, config),
        config_(config),
        f_(context, "rotors", context.plan.tilings[0]),
        rotation_(f_, {config.interpolation}),
        acceleration_(f_, {config.interpolation}),
        force_(context, "force",
               Tiling::of_field(config.space_axes, Partition::whole(theta().points), 1)),
        log_(3, steps_a_page(), [this](std::span<const double> entry) { read_entry(entry); }) {
    declare_state("rotors", f_);
  }

  void advance() override {
    begin_step(step_ + 1);
    const double dt = config_.time.dt;
    rotation_.drift(dt / 2);
    find_force(/*is_logged=*/false);
    Force force(force_);
    acceleration_.kick(force, dt);
    apply_operators(dt);
    rotation_.drift(dt / 2);
    find_force(/*is_logged=*/true);
  }

  std::vector<Balance> balances() const override {
    return {{"mass", {{"mass", 1}}}, {"energy", {{"total_energy", 1}}}};
  }

 private:
  void fill() override {
    const std::vector<Axis> axes = phase_axes(config_, config_.species_grids[0]);
    const auto sample = [&](int row, std::span<double> values) {
      config_.distribution.sample(axes, std::int64_t{row} * theta().points, values);
    };
    fill_on_host(f_.rows(), sample, context_.host_threads);
  }

  void take_up_state() override {
    next_row_ = step_;
    find_force(/*is_logged=*/true);
  }

  void describe_row(RowWriter& row) const override {
    row.add("time", "time", static_cast<double>(next_row_) * config_.time.dt);
    row.add("mass", "integral of f", measured_.mass);
    row.add("magnetisation", "size of the mean of (cos theta, sin theta)", measured_.magnetisation);
    row.add("total_energy", "kinetic plus potential energy", measured_.energy);
  }

  bool read_measurements() override {
    log_.flush();
    return std::isfinite(measured_.energy);
  }

  void declare_file(FileKind kind, Archive& file) override {
    if (kind != FileKind::checkpoint)
      file.keep(space_layout("force", "force on a rotor"), *force_.tile());
  }

  void find_force(bool is_logged) {
    FindForce codelet{theta(), theta().spacing() * cell_volume(f_.velocity_axes()),
                      config_.coupling};
    Buffers page;
    if (is_logged) {
      const StepLog::Slot slot = log_.next_slot();
      codelet.at = slot.at;
      page = {&slot.page};
    }
    runtime_.submit(force_.row_options(0), codelet, rotation_.moments(), *force_.tile(), page);
  }

  void read_entry(std::span<const double> entry) {
    measured_ = {entry[0], entry[1], entry[2]};
    RowWriter writer;
    describe_row(writer);
    rows_.push_back(writer.row);
    ++next_row_;
  }

  const Axis& theta() const { return config_.space_axes[0]; }

  const MeanFieldCase& config_;
  Distribution f_;
  SpaceAdvection rotation_;
  VelocityAdvection acceleration_;
  DistributedArray force_;
  StepLog log_;
  Measured measured_;
  std::int64_t next_row_ = 0;
};

std::unique_ptr<TaskModel> MeanFieldCase::make(const ModelContext& context) const {
  return std::make_unique<MeanField>(context, *this);
}

}  // namespace
}  // namespace vlasta

int main(int argc, char** argv) {
  vlasta::registry().push_back(
      {.name = "mean-field",
       .make_case = [] { return std::make_unique<vlasta::MeanFieldCase>(); },
       .tables = {"rotors"},
       .variables = {"theta", "p"}});
  return vlasta::run_program(argc, argv);
}
