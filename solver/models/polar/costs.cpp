#include "solver/models/polar/costs.hpp"
#include "codelets/difference/stepper.hpp"
#include "codelets/polar/moments.hpp"
#include "solver/models/ledger.hpp"
#include "solver/models/polar/geometry.hpp"
#include "solver/models/polar/substeps.hpp"

namespace vlasta {
namespace {

class PolarLedger {
 public:
  PolarLedger(const Config& config, const RunPlan& plan, int rank)
      : config_(config),
        plan_(plan),
        geometry_(config),
        cuts_(geometry_, plan),
        tiling_(plan.tilings[0]),
        columns_(geometry_.is_kinetic ? tiling_.slow.blocks_of(rank) : Range{0, 1}),
        nodes_(tiling_.fast.points()),
        planes_(tiling_.slow.points_of(columns_).size()),
        ledger_(config, plan, rank) {}

  Costs add_up() {
    if (!geometry_.is_kinetic) {
      add_guiding_centres();
    } else if (geometry_.takes_differences) {
      add_differences();
    } else {
      add_splitting();
    }
    add_field(geometry_.takes_differences ? RungeKuttaStage::count : 2);
    const double substeps = fewest_substeps(config_, geometry_);
    costs().tasks = static_cast<int>(std::min(costs().tasks * substeps, 1e9));
    costs().memory_traffic_bytes *= substeps;
    costs().sent_bytes *= substeps;
    return costs();
  }

 private:
  Costs& costs() { return ledger_.costs(); }
  double ring_bytes() const { return value_bytes * nodes_ * planes_; }
  int calls() const { return cuts_.count() * geometry_.rings(); }

  void add_field(int solves) {
    const std::size_t scratch = PolarFieldKernel::scratch_size(geometry_.grid, geometry_.layers,
                                                               cuts_.thickest, cuts_.wave_blocks);
    ledger_.reserve_scratch(scratch, scratch);
    const double plane = static_cast<double>(geometry_.grid.plane());
    // A spectrum, the potential's two arrays, and for each ring a flow, moments and factors.
    costs().small_bytes +=
        value_bytes *
        (3 * nodes_ + 4 * plane + geometry_.rings() * (int{flow_parts} * nodes_ + 2 * plane));
    const double moments = int{slab_sums} * nodes_ * geometry_.rings();
    const int partners = geometry_.is_kinetic ? std::min(plan_.ranks - 1, 8) : 0;
    costs().small_bytes += value_bytes * moments * (plan_.ranks > 1 ? 2 + partners : 1);
    costs().sent_bytes += solves * value_bytes * moments * partners;
    costs().memory_traffic_bytes +=
        solves * geometry_.rings() *
        (ring_bytes() + value_bytes * (int{slab_sums} + flow_parts) * nodes_);
    costs().tasks +=
        solves * (calls() * (partners > 0 ? 3 : 2) + cuts_.count() + cuts_.wave_blocks) +
        cuts_.count() + 2;
  }

  void add_advection(int planes, int blocks, int times) {
    const PlanePlan plan(config_.scheme.interpolation, geometry_.grid);
    const PolarBatch batch = cuts_.batch(planes, blocks, calls());
    const PlaneSweep sweep = plan.bind(nullptr, batch.layers, batch.planes, blocks);
    ledger_.reserve_scratch(batch.cpu_scratch(plan), batch.cuda_scratch(plan));
    costs().small_bytes +=
        value_bytes * batch.at_once * static_cast<double>(batch.staged_size(plan));
    costs().memory_traffic_bytes += times * geometry_.rings() * 2 * value_bytes * nodes_ *
                                    (3 + planes * (batch.is_one_task() ? 1 : 3));
    costs().tasks +=
        times * calls() * (batch.is_one_task() ? 2 : 3 * blocks + sweep.column_blocks());
  }

  void add_guiding_centres() {
    costs().tile_bytes = costs().largest_task_bytes = 2 * ring_bytes();
    costs().sent_bytes = 2 * ring_bytes() * (plan_.ranks - 1) / plan_.ranks;
    costs().tasks = 4 * cuts_.line_blocks;  // Two copies, a weighing and the balance.
    add_advection(1, cuts_.line_blocks, 2);
  }

  void add_splitting() {
    for (int ring = 0; ring < geometry_.rings(); ++ring) {
      ledger_.hold(geometry_.ring_species, tiling_, false);
      ledger_.add_drifts(geometry_.ring_species, tiling_, 2);
      ledger_.add_kicks(geometry_.ring_species, tiling_, 2);
    }
    costs().largest_task_bytes =
        std::max(costs().largest_task_bytes, ring_bytes() * cuts_.thickest / geometry_.layers);
    add_advection(planes_, cuts_.line_blocks, 1);
    add_advection(1, 1, 1);
    if (cuts_.batch(planes_, cuts_.line_blocks, calls()).is_one_task()) return;
    // Two weighings and the balance.
    costs().tasks += 3 * calls() * cuts_.line_blocks;
    costs().memory_traffic_bytes += 4 * geometry_.rings() * ring_bytes();
  }

  void add_differences() {
    // The stages read and write 2, 3, 3 and 5 arrays. One task holds up to eight tiles.
    costs().tile_bytes = RungeKuttaStage::count * geometry_.rings() * ring_bytes();
    costs().memory_traffic_bytes = 13 * geometry_.rings() * ring_bytes();
    costs().largest_task_bytes =
        std::max(8 * value_bytes * static_cast<double>(tiling_.tile_capacity()),
                 ring_bytes() / cuts_.count());
    costs().tasks =
        RungeKuttaStage::count * cuts_.difference_runs * geometry_.rings() * columns_.size();
    for (int ring = 0; ring < geometry_.rings(); ++ring)
      ledger_.hold_halos(geometry_.ring_species, tiling_, difference_reach, RungeKuttaStage::count);
  }

  const Config& config_;
  const RunPlan& plan_;
  PolarGeometry geometry_;
  PolarCuts cuts_;
  const Tiling& tiling_;
  Range columns_;
  double nodes_;
  int planes_;
  Ledger ledger_;
};

}  // namespace

Costs polar_costs(const Config& config, const RunPlan& plan, int rank) {
  return PolarLedger(config, plan, rank).add_up();
}

}  // namespace vlasta
