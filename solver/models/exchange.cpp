#include "solver/models/exchange.hpp"

#include "codelets/halo/exchange.hpp"
#include "solver/models/state.hpp"

namespace vlasta {
namespace {

/// Each rank kicks its own slab of the last axis, between copies of its neighbours' edges.
class Halos final : public KickExchange {
 public:
  Halos(Runtime& runtime, const Tiling& tiling, std::vector<SweptAxis> axes, Interpolation scheme,
        int reach)
      : axes_(std::move(axes)),
        plane_(tiling.slow.points() / axes_.back().points),
        halos_(runtime, tiling, plane_,
               HaloRoutes(slabs_of(tiling.slow, plane_, runtime.world().size()),
                          axes_.back().periodic, scheme, reach)) {
    const int rank = runtime.world().rank();
    if (!tiling.slow.blocks_of(rank).empty()) axes_.back() = halos_.routes().axis_of(rank);
  }

  const std::vector<SweptAxis>& axes() const override { return axes_; }
  StripTiles strip(int row, Buffers tiles) override {
    return halos_.between_halos(row, std::move(tiles));
  }
  void send_edges(const TaskOptions& options, const TiledArray& f, int row) override {
    halos_.submit(options, f, row);
  }

 private:
  std::vector<SweptAxis> axes_;
  int plane_;
  HaloExchange halos_;
};

/// Each rank kicks whole rows, whose tiles visit it. On one rank nothing moves.
class Transposition final : public KickExchange {
 public:
  Transposition(Runtime& runtime, const Tiling& tiling, std::vector<SweptAxis> axes)
      : runtime_(runtime), tiling_(tiling), axes_(std::move(axes)) {}

  const std::vector<SweptAxis>& axes() const override { return axes_; }
  StripTiles strip(int row, Buffers tiles) override {
    return {strip_of(tiling_, row, {0, tiling_.slow.blocks()}, {}, {}).shape, std::move(tiles)};
  }

  void bring(const TiledArray& f, int row, const TiledArray& kicked, int slot) override {
    for_each_visitor(row, [&](int column, int home, int kicker) {
      runtime_.move(f.tile(row, column), home, kicked.tile(slot, column), kicker);
    });
  }

  void send_back(const TiledArray& f, int row) override {
    for_each_visitor(row, [&](int column, int home, int kicker) {
      runtime_.move(f.tile(row, column), kicker, f.tile(row, column), home);
    });
  }

 private:
  template <class Visit>
  void for_each_visitor(int row, const Visit& visit) const {
    const int kicker = tiling_.fast.owner(row);
    for (int column = 0; runtime_.world().size() > 1 && column < tiling_.slow.blocks(); ++column) {
      if (const int home = tiling_.slow.owner(column); home != kicker) visit(column, home, kicker);
    }
  }

  Runtime& runtime_;
  const Tiling& tiling_;
  std::vector<SweptAxis> axes_;
};

}  // namespace

std::unique_ptr<KickExchange> KickExchange::make(Runtime& runtime, const RunPlan& plan,
                                                 const Tiling& tiling, std::vector<SweptAxis> axes,
                                                 Interpolation scheme, int reach) {
  if (plan.uses_halos())
    return std::make_unique<Halos>(runtime, tiling, std::move(axes), scheme, reach);
  return std::make_unique<Transposition>(runtime, tiling, std::move(axes));
}

}  // namespace vlasta
