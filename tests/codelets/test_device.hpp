#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <memory>
#include <random>
#include <span>
#include <type_traits>
#include <vector>

#include "runtime/devices.hpp"
#include "runtime/precision.hpp"
#if VLASTA_CUDA
#include "runtime/cuda_check.hpp"
#endif

namespace vlasta {

inline constexpr double poison = std::numeric_limits<double>::quiet_NaN();

/// A device, and arrays in its memory, for kernels run with no runtime.
template <class Device>
class TestDevice;

template <>
class TestDevice<Cpu> {
 public:
  Cpu device;

  static bool is_present() { return true; }
  double* upload(std::span<const double> values) {
    auto* array = static_cast<double*>(std::aligned_alloc(64, (values.size() / 8 + 1) * 64));
    arrays_.emplace_back(array, std::free);
    return std::ranges::copy(values, array), array;
  }
  static std::vector<double> download(const double* array, std::size_t size) {
    return {array, array + size};
  }
  void reserve_scratch(std::size_t size) {
    device.scratch = {upload(std::vector(size, poison)), size};
  }

 private:
  std::vector<std::shared_ptr<double>> arrays_;
};

#if VLASTA_CUDA
template <>
class TestDevice<Cuda> {
 public:
  Cuda device{0, cudaStreamPerThread, {}, {}};

  static bool is_present() {
    int count = 0;
    return cudaGetDeviceCount(&count) == cudaSuccess && count > 0;
  }
  double* upload(std::span<const double> values) {
    void* array = nullptr;
    check(cudaMalloc(&array, values.size_bytes() + 8));
    arrays_.emplace_back(array, cudaFree);
    check(cudaMemcpy(array, values.data(), values.size_bytes(), cudaMemcpyHostToDevice));
    return static_cast<double*>(array);
  }
  static std::vector<double> download(const double* array, std::size_t size) {
    std::vector<double> values(size);
    check(cudaGetLastError());
    check(cudaMemcpy(values.data(), array, size * sizeof(double), cudaMemcpyDeviceToHost));
    return values;
  }
  void reserve_scratch(std::size_t size) {
    device.scratch = {upload(std::vector(size, poison)), size};
  }

 private:
  std::vector<std::shared_ptr<void>> arrays_;
};
using Devices = testing::Types<Cpu, Cuda>;
#else
using Devices = testing::Types<Cpu>;
#endif

/// Doubles or floats, as a buffer holds them.
template <class Device, class Real>
double* upload_values(TestDevice<Device>& bench, const std::vector<Real>& values) {
  std::vector<double> memory(doubles_for(values.size(), precision_of<Real>));
  std::memcpy(memory.data(), values.data(), values.size() * sizeof(Real));
  return bench.upload(memory);
}

template <class Device, class Real>
std::vector<Real> download_values(const double* array, std::size_t size) {
  std::vector<Real> values(size);
  std::memcpy(values.data(),
              TestDevice<Device>::download(array, doubles_for(size, precision_of<Real>)).data(),
              size * sizeof(Real));
  return values;
}

/// The fixture of a test that runs on each kind of device that is there.
template <class Device>
class OnDevice : public testing::Test {
 protected:
  void SetUp() override {
    if (!TestDevice<Device>::is_present()) GTEST_SKIP() << "no GPU";
  }
};

class Random {
 public:
  explicit Random(unsigned seed) : engine_(seed) {}

  int between(int least, int most) { return std::uniform_int_distribution(least, most)(engine_); }
  double around_zero(double size) { return std::uniform_real_distribution(-size, size)(engine_); }
  template <class T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[between(0, static_cast<int>(choices.size()) - 1)];
  }
  std::vector<double> values(std::size_t count) {
    std::vector<double> drawn(count);
    for (double& value : drawn) value = 0.5 + around_zero(1);
    return drawn;
  }

 private:
  std::mt19937 engine_;
};

/// The largest difference, over the largest expected value or `scale` if that is more.
inline testing::AssertionResult agree(std::span<const double> got, std::span<const double> expected,
                                      double scale = 0, double tolerance = 1e-13) {
  if (got.size() != expected.size()) return testing::AssertionFailure() << "sizes differ";
  for (const double value : expected) scale = std::max(scale, std::abs(value));
  for (std::size_t at = 0; at < got.size(); ++at) {
    if (!(std::abs(got[at] - expected[at]) <= tolerance * scale)) {
      return testing::AssertionFailure() << "at " << at << " of " << got.size() << ": " << got[at]
                                         << " is off by " << got[at] - expected[at];
    }
  }
  return testing::AssertionSuccess();
}

}  // namespace vlasta
