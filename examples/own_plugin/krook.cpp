// Adds an operator and a diagnostic to a 1D1V Vlasov-Poisson run: Krook's collisions,
// ∂f/∂t = −ν (f − Maxwellian), and the entropy. The program keeps MPI to itself, and lends Vlasta a
// communicator.
// Usage: krook CONFIG FOLDER NU [KEY=VALUE...]

#include <mpi.h>

#include <cmath>
#include <iostream>
#include <numbers>

#include "solver/array/reduce.hpp"
#include "solver/base/input_error.hpp"
#include "solver/driver/load_case.hpp"
#include "solver/driver/run_case.hpp"

namespace vlasta {
namespace {

/// Calls `visit(velocity, f)` for each value in a row of float64 tiles.
template <class Tiles, class Visit>
void visit_values(const TileRow& row, const Tiles& tiles, const Visit& visit) {
  for (int tile = 0; tile < tiles.size(); ++tile) {
    auto* values = tiles[tile].data();
    for (int velocity = row.rows_of(tile).begin; velocity < row.rows_of(tile).end; ++velocity) {
      for (int point = 0; point < row.shape.batch; ++point) visit(velocity, values[point]);
      values += row.shape.point_step;
    }
  }
}

struct Relax {
  static constexpr const char* name = "collision_krook";
  TileRow row;
  Axis v;
  double share = 0;

  double bytes() const { return 2 * row.shape.bytes(); }

  void run(Cpu& /*device*/, Many<InOut> tiles) const {
    visit_values(row, tiles, [&](int velocity, double& f) {
      const double maxwellian =
          std::exp(-std::pow(v.node(velocity), 2) / 2) / std::sqrt(2 * std::numbers::pi);
      f += share * (maxwellian - f);
    });
  }
};

struct SumEntropy {
  static constexpr const char* name = "reduction_entropy";
  TileRow row;

  double bytes() const { return row.shape.bytes(); }

  void run(Cpu& /*device*/, Many<In> tiles, Out sum) const {
    sum[0] = 0;
    visit_values(row, tiles, [&](int, double f) { sum[0] -= f > 0 ? f * std::log(f) : 0; });
  }
};

class Krook final : public Plugin {
 public:
  Krook(TaskModel& model, double frequency)
      : model_(model),
        context_(model.context()),
        entropy_(context_, "entropy", Tiling::of_values(1), context_.plan.column_grid(),
                 tiling().fast.blocks()) {
    model.add_operator([this, frequency](int /*species*/, const TileRow& row, double dt) {
      const Relax codelet{row, tiling().slow_axes[0], -std::expm1(-frequency * dt)};
      context_.runtime.submit(row.options, codelet, row.tiles);
    });
  }

  std::vector<Quantity> quantities() const override {
    return {{"entropy", "integral of -f ln f", {}}};
  }

  Row observe(std::int64_t /*step*/) override {
    // A rank may be shown other rows than at the last step.
    for (int block = 0; block < tiling().fast.blocks(); ++block)
      entropy_.term(block).overwrite()[0] = 0;
    model_.visit_f(0, {[&](const TileRow& row) {
                     context_.runtime.submit(
                         row.options, SumEntropy{row}, row.tiles,
                         entropy_.term(tiling().fast.block_holding(row.first_column)));
                   }});
    entropy_.reduce();
    return {entropy_.sum().tile()->read()[0] * cell_volume(tiling().fast_axes) *
            cell_volume(tiling().slow_axes)};
  }

 private:
  const Tiling& tiling() const { return context_.plan.tilings[0]; }

  TaskModel& model_;
  const Context& context_;
  Reduction entropy_;
};

void run_with_krook(MPI_Comm communicator, const std::vector<std::string>& words) {
  const World world(communicator);
  const auto config = load_on_every_rank(world, {words.at(0), {words.begin() + 3, words.end()}});
  if (config->model != "vlasov-poisson" || config->space_axes.size() > 1 ||
      config->precision != Precision::float64)
    throw InputError("this example takes a 1D1V Vlasov-Poisson case in float64");
  RunRequest request{.folder = words.at(1), .earlier = EarlierResults::resume};
  request.plugins.push_back(
      {[&](TaskModel& model) { return std::make_unique<Krook>(model, std::stod(words.at(2))); }});
  std::ostream nowhere(nullptr);
  run_case(world, *config, request, {world.is_root() ? std::cout : nowhere});
}

}  // namespace
}  // namespace vlasta

int main(int argc, char** argv) {
  if (argc < 4) {
    std::cerr << "usage: krook CONFIG FOLDER NU [KEY=VALUE...]\n";
    return 2;
  }
  int threading = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &threading);
  try {
    vlasta::run_with_krook(MPI_COMM_WORLD, {argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Finalize();
}
