// Times the slab's Poisson bracket against its bare FFTs, with no runtime around either:
//   bracket cpu|gpu X Y Z V MU
// The bare FFTs are two backward and one forward 2D transform of each padded plane of g, and two
// backward ones of each ψ. They are timed as real transforms and as half as many complex ones, with
// FFTW's measured plans or cuFFT's, and the faster way counts.

#include <fftw3.h>
#include <fmt/format.h>
#include <omp.h>

#include <algorithm>
#include <functional>
#include <memory>
#include <random>
#include <string_view>
#include <vector>

#include "codelets/bracket/kernel.hpp"
#include "codelets/common/strip.hpp"
#include "runtime/buffer.hpp"
#include "runtime/timing.hpp"
#if VLASTA_CUDA
#include "runtime/cuda_check.hpp"
#endif

namespace vlasta {
namespace {

struct Case {
  WavePlane plane;
  int z_points;
  int velocities;
  int mus;

  BracketShape shape() const { return {plane, velocities}; }
  int groups() const { return z_points * mus; }
  std::int64_t stride() const { return padded_stride(plane.size()); }
  std::size_t size() const { return stride() * groups() * velocities; }
  std::size_t half_waves() const { return (plane.padded_x / 2 + 1L) * plane.padded_y; }
  Strip strip(const double* values, int first_group = 0) const {
    return StripShape{{0, plane.size()}, 0, 1, stride()}.with(
        [&](int) { return values + stride() * first_group * velocities; });
  }
};

/// The least of several times, in milliseconds.
double milliseconds(const std::function<void()>& work) {
  double least = INFINITY;
  const double began = now_in_microseconds();
  for (int run = 0; run < 2 || (run < 200 && now_in_microseconds() - began < 1.5e5); ++run) {
    const double start = now_in_microseconds();
    work();
    least = std::min(least, now_in_microseconds() - start);
  }
  return least / 1e3;
}

void fill_at_random(std::span<double> values) {
  std::vector<double> drawn(100'003);
  std::mt19937 engine(1);
  for (double& value : drawn) value = std::uniform_real_distribution(-1.0, 1.0)(engine);
#pragma omp parallel for
  for (std::size_t at = 0; at < values.size(); at += drawn.size())
    std::copy_n(drawn.begin(), std::min(drawn.size(), values.size() - at), &values[at]);
}

void report(double bracket, double real, double complex) {
  fmt::print("bracket {:.4g} ms, bare FFTs {:.4g} ms real and {:.4g} ms complex: ratio {:.2f}\n",
             bracket, real, complex, bracket / std::min(real, complex));
}

void time_cpu(const Case& of) {
  const WavePlane& plane = of.plane;
  // Before any measured plan, whose wisdom the product's plans would pick up.
  const CachedBracket kernel(of.shape());
  const HostMemory g(of.size());
  const HostMemory result(of.size());
  fill_at_random(g.values());
  const std::size_t padded =
      round_up<std::size_t>(2 * plane.padded_points() + 2L * plane.padded_y, 8);
  const std::size_t room =
      round_up<std::size_t>(std::max(CachedBracket::scratch_size(of.shape()), 2 * padded), 512);
  const HostMemory scratch(room * omp_get_max_threads());
  const auto time_groups = [&](const std::function<void(int, double*)>& work) {
    fill_at_random(scratch.values());
    return milliseconds([&] {
#pragma omp parallel for schedule(dynamic)
      for (int group = 0; group < of.groups(); ++group)
        work(group, &scratch.values()[room * omp_get_thread_num()]);
    });
  };
  const double* values = g.values().data();
  const double bracket = time_groups([&](int group, double* own) {
    Cpu device{{own, room}};
    kernel.run(device, {group, 1, of.z_points, of.strip(values), values, of.z_points},
               of.strip(values, group), of.strip(result.values().data(), group));
  });

  const auto waves = [](double* at) { return reinterpret_cast<fftw_complex*>(at); };
  double* first = scratch.values().data();
  const int y = plane.padded_y;
  const int x = plane.padded_x;
  fftw_plan to_points = fftw_plan_dft_c2r_2d(y, x, waves(first), first + padded, FFTW_MEASURE);
  fftw_plan to_waves = fftw_plan_dft_r2c_2d(y, x, first + padded, waves(first), FFTW_MEASURE);
  fftw_plan both = fftw_plan_dft_2d(y, x, waves(first), waves(first), FFTW_FORWARD, FFTW_MEASURE);
  const double real = time_groups([&](int, double* own) {
    for (int v = 0; v <= of.velocities; ++v) {
      for (int axis = 0; axis < 2; ++axis)
        fftw_execute_dft_c2r(to_points, waves(own), own + padded);
      if (v > 0) fftw_execute_dft_r2c(to_waves, own + padded, waves(own));
    }
  });
  const double complex = time_groups([&](int, double* own) {
    for (int left = 1 + of.velocities + divide_up(of.velocities, 2); left > 0; --left)
      fftw_execute_dft(both, waves(own), waves(own));
  });
  fmt::print("{} cores: ", omp_get_max_threads());
  report(bracket, real, complex);
}

#if VLASTA_CUDA
void time_gpu(const Case& of) {
  const WavePlane& plane = of.plane;
  const int groups = of.groups();
  const int chunk = PaddedSteps::chunk_for_gpu(of.shape(), groups, INFINITY);
  const auto allocate = [](std::size_t size) {
    std::vector<double> some(std::min<std::size_t>(size, 1 << 22));
    fill_at_random(some);
    double* values = nullptr;
    check(cudaMalloc(reinterpret_cast<void**>(&values), size * sizeof(double)));
    for (std::size_t at = 0; at < size; at += some.size()) {
      check(cudaMemcpy(values + at, at == 0 ? some.data() : values,
                       std::min(some.size(), size - at) * sizeof(double), cudaMemcpyDefault));
    }
    return values;
  };
  const std::size_t room = 2 * PaddedSteps::group_size(of.shape()) * chunk;
  Cuda device{0, cudaStreamPerThread, {allocate(room), room}, {}};
  const double* values = allocate(of.size());
  const BracketBatch batch{0, groups, of.z_points, of.strip(values), values, of.z_points};
  const Strip g = of.strip(values);
  const Strip result = of.strip(allocate(of.size()));
  BracketKernel kernel(of.shape(), chunk);
  PaddedSteps& steps = kernel.steps();
  steps.plan(device);
  for (int spare = 0; spare < BracketKernel::spares; ++spare)
    device.spares[steps.gradients_size()].push_back(allocate(steps.gradients_size()));
  kernel.clear_spares(device);
  const PaddedWork work = kernel.work_on(device);
  const auto time = [&](const std::function<void()>& launch) {
    return milliseconds([&] {
      launch();
      check(cudaStreamSynchronize(device.stream));
    });
  };
  const double bracket = time([&] { kernel.run(device, batch, g, result); });

  const auto time_step = [&](const auto& step) {
    return time([&] { steps.for_each_chunk(groups, step); });
  };
  fmt::print("pad {:.4g}, backward {:.4g}, product {:.4g}, forward {:.4g}, truncate {:.4g} ms\n",
             time_step([&](Range some) { steps.pad(device, batch, g, some, work); }),
             time_step([&](Range) { steps.to_points<double>(device, work); }),
             time_step([&](Range some) { steps.multiply<double>(device, batch, some, work); }),
             time_step([&](Range) { steps.to_waves<double>(device, work); }),
             time_step([&](Range some) { steps.truncate(device, some, work, result); }));

  const auto time_bare = [&](FftKind kind, int planes_a_group) {
    const FftLayout points{static_cast<int>(plane.padded_points())};
    const FftLayout waves{static_cast<int>(of.half_waves())};
    FftBatch bare({kind,
                   {plane.padded_y, plane.padded_x},
                   chunk * planes_a_group,
                   kind == FftKind::real_backward ? waves : points,
                   kind == FftKind::real_forward ? waves : points});
    bare.plan(device);
    const int calls = divide_up(groups, chunk);
    return time_step([&](Range) { bare.run(device, work.points, work.points + room / 2); }) *
           groups / (calls * chunk);
  };
  report(bracket,
         time_bare(FftKind::real_backward, 2 * (of.velocities + 1)) +
             time_bare(FftKind::real_forward, of.velocities),
         time_bare(FftKind::backward, of.velocities + 1) +
             time_bare(FftKind::forward, divide_up(of.velocities, 2)));
}
#else
void time_gpu(const Case& /*of*/) { throw std::runtime_error("this build has no CUDA"); }
#endif

}  // namespace
}  // namespace vlasta

int main(int count, char** words) {
  if (count != 7) {
    fmt::print(stderr, "usage: bracket cpu|gpu X Y Z V MU\n");
    return 2;
  }
  const auto number = [&](int index) { return std::stoi(words[index]); };
  const vlasta::Case of{vlasta::WavePlane::of_grid(number(2), number(3), 1, 1), number(4),
                        number(5), number(6)};
  std::string_view(words[1]) == "gpu" ? time_gpu(of) : time_cpu(of);
}
