#include "codelets/fill/codelets.hpp"
#include "solver/models/polar/polar_model.hpp"

namespace vlasta {
namespace {

/// Every rank holds the whole plane, moves its own blocks of rows, and sends them to the others.
class GuidingCentre final : public PolarModel {
 public:
  explicit GuidingCentre(const ModelContext& context)
      : PolarModel(context),
        density_(whole_plane()),
        predicted_(whole_plane()),
        outside_(std::vector{0.0, 0.0}),
        advection_(runtime_, config_.scheme.interpolation, geometry().grid,
                   cuts().batch(1, cuts().line_blocks, 1), /*stops_at_walls=*/true) {}

 private:
  void move_by(double dt) override {
    copy(density_, predicted_);
    advect(predicted_, dt / 2);
    sum_moments(0, strips_of(predicted_));
    solve_field({});
    copy(density_, predicted_);
    advect(density_, dt);
    Buffers earlier;
    for (const StateStrip& strip : strips_of(predicted_)) earlier.push_back(strip.tiles[0]);
    advection_.restore_mass(blocks_of(density_), flow(0, 0), earlier);
  }

  TiledArray whole_plane() const {
    return {tiling(), tiling().fast.blocks(), [](int, int) { return true; }};
  }
  std::vector<StateStrip> strips_of(const TiledArray& array) const {
    return strips_in(array, tiling(), {0, 1}, [&](int block) {
      return TaskOptions{"block of rows", block, 1, plan_.small_tasks};
    });
  }
  std::vector<StateStrip> strips(int /*ring*/) const override { return strips_of(density_); }
  int mover_of(int block) const { return block * runtime_.world().size() / cuts().line_blocks; }

  void copy(const TiledArray& from, const TiledArray& to) {
    for (int block = 0; const StateStrip& strip : strips_of(from))
      runtime_.submit(strip.options, CopyTiles{1.0 * strip.shape.batch}, strip.tiles,
                      to.row(block++, {0, 1}));
  }

  std::vector<PolarAdvection::Block> blocks_of(const TiledArray& array) const {
    std::vector<PolarAdvection::Block> blocks;
    for (int block = 0; const StateStrip& strip : strips_of(array))
      blocks.push_back(
          {strip.shape, strip.tiles, strip.options, mover_of(block++) == runtime_.world().rank()});
    return blocks;
  }

  void advect(const TiledArray& array, double dt) {
    advection_.submit(blocks_of(array), flow(0, 0), dt, outside_, 0);
    for (int block = 0; block < cuts().line_blocks; ++block) {
      for (int rank = 0; rank < runtime_.world().size(); ++rank) {
        if (rank != mover_of(block))
          runtime_.move(array.tile(block, 0), mover_of(block), array.tile(block, 0), rank);
      }
    }
  }

  TiledArray density_;
  TiledArray predicted_;
  Buffer outside_;
  PolarAdvection advection_;
};

}  // namespace

std::unique_ptr<PolarModel> make_guiding_centre(const ModelContext& context) {
  return std::make_unique<GuidingCentre>(context);
}

}  // namespace vlasta
