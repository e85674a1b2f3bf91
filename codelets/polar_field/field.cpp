#include <utility>

#include "codelets/polar_field/field.hpp"
#include "codelets/polar_field/stages.hpp"

namespace vlasta {
namespace {

/// A transform costs about as much as this many bytes a value.
constexpr double transform_bytes = 48;

struct TransformCharge {
  static constexpr const char* name = "fft_charge";
  const PolarFieldKernel& kernel;
  int slab;

  double bytes() const {
    return transform_bytes *
           static_cast<double>(kernel.spectrum_size(slab) * kernel.problem().rings.size());
  }

  template <class Device>
  void run(Device& device, Many<In> densities, In tables, Out spectrum) const {
    kernel.transform_charge(device, tables.data(), slab, addresses_of(densities), spectrum.data());
  }
};

struct SolveWaves {
  static constexpr const char* name = "fft_radial_solve";
  const PolarFieldKernel& kernel;
  int block;
  bool along_z;

  double bytes() const {
    return 2 * transform_bytes * static_cast<double>(kernel.waves_size(block));
  }

  template <class Device>
  void run(Device& device, Many<In> spectra, In tables, Out waves, Many<Out> sums) const {
    kernel.solve(device, tables.data(), block, along_z, addresses_of(spectra), waves.data(),
                 sums.size() > 0 ? sums[0].data() : nullptr);
  }
};

struct TransformFlow {
  static constexpr const char* name = "fft_flow";
  const PolarFieldKernel& kernel;
  int slab;
  int ring;
  bool along_z;

  double bytes() const {
    return 3 * transform_bytes * static_cast<double>(kernel.spectrum_size(slab));
  }

  template <class Device>
  void run(Device& device, Many<In> waves, In tables, Out flow) const {
    kernel.make_flow(device, tables.data(), slab, ring, along_z, addresses_of(waves), flow.data());
  }
};

struct TransformPotential {
  static constexpr const char* name = "fft_potential";
  const PolarFieldKernel& kernel;
  int slab;

  double bytes() const { return transform_bytes * static_cast<double>(kernel.spectrum_size(slab)); }

  template <class Device>
  void run(Device& device, Many<In> waves, Out potential) const {
    kernel.make_potential(device, slab, addresses_of(waves), potential.data());
  }
};

}  // namespace

PolarField::PolarField(Runtime& runtime, PolarFieldKernel kernel, Place place)
    : runtime_(runtime),
      kernel_(std::move(kernel)),
      place_(place),
      tables_(&buffers_.emplace_back(kernel_.tables())) {
  const PolarProblem& problem = kernel_.problem();
  int thickest = 0;
  for (int slab = 0; const Range layers : kernel_.slabs()) {
    thickest = std::max(thickest, layers.size());
    spectra_.push_back(&buffers_.emplace_back(kernel_.spectrum_size(slab++)));
    for (Buffer*& flow : flows_.emplace_back(problem.rings.size()))
      flow = &buffers_.emplace_back(flow_parts * problem.grid.plane() * layers.size());
  }
  for (int block = 0; const Range waves : kernel_.waves()) {
    waves_.push_back(&buffers_.emplace_back(kernel_.waves_size(block++)));
    sums_.push_back(&buffers_.emplace_back(2UL * wave_sums * problem.layers * waves.size()));
  }
  const std::size_t scratch = PolarFieldKernel::scratch_size(problem.grid, problem.layers, thickest,
                                                             static_cast<int>(waves_.size()));
  runtime.reserve_scratch(scratch, scratch);
  runtime.on_each_gpu([&](Cuda& device) { kernel_.plan(device); });
}

void PolarField::solve(const std::vector<Buffers>& densities, Wanted wanted) {
  const int slabs = static_cast<int>(spectra_.size());
  for (int slab = 0; slab < slabs; ++slab)
    runtime_.submit({"field slab", slab, 2, place_}, TransformCharge{kernel_, slab},
                    densities[slab], *tables_, *spectra_[slab]);
  for (int block = 0; block < std::ssize(waves_); ++block) {
    runtime_.submit({"field waves", block, 2, place_},
                    SolveWaves{kernel_, block, wanted.parallel_field}, spectra_, *tables_,
                    *waves_[block], Buffers(wanted.sums ? 1 : 0, sums_[block]));
  }
  for (int ring = 0; ring < std::ssize(flows_[0]); ++ring) {
    for (int slab = 0; slab < slabs; ++slab) {
      runtime_.submit({"field slab", slab, 2, place_},
                      TransformFlow{kernel_, slab, ring, wanted.parallel_field}, waves_, *tables_,
                      *flows_[slab][ring]);
    }
  }
}

std::vector<double> PolarField::potential() {
  std::deque<Buffer> parts;
  for (int slab = 0; slab < std::ssize(spectra_); ++slab) {
    Buffer& part =
        parts.emplace_back(kernel_.problem().grid.plane() * kernel_.slabs()[slab].size());
    runtime_.submit({"field slab", slab, 2, place_}, TransformPotential{kernel_, slab}, waves_,
                    part);
  }
  std::vector<double> values;
  for (Buffer& part : parts) {
    const HostView<const double> view = part.read();
    values.insert(values.end(), view.begin(), view.end());
  }
  return values;
}

}  // namespace vlasta
