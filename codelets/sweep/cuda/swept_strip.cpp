#include "codelets/common/replay.hpp"
#include "codelets/sweep/codelets.hpp"

namespace vlasta::inline codelets {
namespace {

template <class Real>
class SwappedTiles : public SpareTiles<Real> {
 public:
  SwappedTiles(Cuda& device, const SweptStrip& strip, const Many<InOut>& tiles,
               const Many<InOut>& halos)
      : device_(device), strip_(strip), tiles_(tiles), halos_(halos) {}

  StripOf<Real> spares() override {
    const std::span<double*> spare = tiles_.spares(device_);
    return strip_.with<Real>([&](int tile) { return spare[tile]; }, tiles_.size(), halos_);
  }
  void commit() override { tiles_.swap_with_spares(device_); }

 private:
  Cuda& device_;
  const SweptStrip& strip_;
  const Many<InOut>& tiles_;
  const Many<InOut>& halos_;
};

template <class Real>
class PretendedSpares : public SpareTiles<Real> {
 public:
  explicit PretendedSpares(const StripOf<Real>& strip) : strip_(strip) {}
  StripOf<Real> spares() override { return strip_; }
  void commit() override {}

 private:
  const StripOf<Real>& strip_;
};

}  // namespace

void SweptStrip::load_kernels(Cuda& device) const {
  double* anywhere = device.scratch.data();
  const Sweep work = plan->bind(anywhere, {});
  const SweepSums sums{work.spills() ? anywhere : nullptr,
                       shape.point_step == 1 && work.swept.begin == 0 ? anywhere : nullptr,
                       plan->has_walls() ? anywhere : nullptr};
  with_precision(shape.precision, [&]<class Real>() {
    const StripOf<Real> strip = shape.with<Real>([&](int) { return anywhere; });
    PretendedSpares<Real> spares(strip);
    vlasta::load_kernels(device,
                         [&] { sweep(device, work, strip, sums, has_spares ? &spares : nullptr); });
  });
}

void SweptStrip::run(Cuda& device, const Sweep& work, const Many<InOut>& tiles,
                     const Many<InOut>& halos, SweepSums sums) const {
  with_precision(shape.precision, [&]<class Real>() {
    SwappedTiles<Real> swapped(device, *this, tiles, halos);
    sweep(device, work, of<Real>(tiles, halos), sums, has_spares ? &swapped : nullptr);
  });
}

}  // namespace vlasta::inline codelets
