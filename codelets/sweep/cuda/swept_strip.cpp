#include "codelets/common/replay.hpp"
#include "codelets/sweep/codelets.hpp"

namespace vlasta {
namespace {

class SwappedTiles : public SpareTiles {
 public:
  SwappedTiles(Cuda& device, const SweptStrip& strip, const Many<InOut>& tiles,
               const Many<InOut>& halos)
      : device_(device), strip_(strip), tiles_(tiles), halos_(halos) {}

  Strip spares() override {
    const std::span<double*> spare = tiles_.spares(device_);
    return strip_.with([&](int tile) { return spare[tile]; }, tiles_.size(), halos_);
  }
  void commit() override { tiles_.swap_with_spares(device_); }

 private:
  Cuda& device_;
  const SweptStrip& strip_;
  const Many<InOut>& tiles_;
  const Many<InOut>& halos_;
};

class PretendedSpares : public SpareTiles {
 public:
  explicit PretendedSpares(const Strip& strip) : strip_(strip) {}
  Strip spares() override { return strip_; }
  void commit() override {}

 private:
  const Strip& strip_;
};

}  // namespace

void SweptStrip::load_kernels(Cuda& device) const {
  double* anywhere = device.scratch.data();
  const Strip strip = shape.with([&](int) { return anywhere; });
  const Sweep work = plan->bind(anywhere, {});
  const SweepSums sums{work.spills() ? anywhere : nullptr,
                       strip.points_are_contiguous() && work.swept.begin == 0 ? anywhere : nullptr};
  PretendedSpares spares(strip);
  vlasta::load_kernels(device,
                       [&] { sweep(device, work, strip, sums, has_spares ? &spares : nullptr); });
}

void SweptStrip::run(Cuda& device, const Sweep& work, const Many<InOut>& tiles,
                     const Many<InOut>& halos, SweepSums sums) const {
  SwappedTiles swapped(device, *this, tiles, halos);
  sweep(device, work, of(tiles, halos), sums, has_spares ? &swapped : nullptr);
}

}  // namespace vlasta
