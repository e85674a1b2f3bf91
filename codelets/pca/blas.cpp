#include "codelets/pca/blas.hpp"

#include <cblas.h>
#include <dlfcn.h>

#include <algorithm>
#include <mutex>

namespace vlasta::pca {
namespace {

/// The system chooses the BLAS when the program starts, so its extensions are looked up then.
template <class Function>
Function* if_loaded(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_DEFAULT, name));
}

void set_one_thread(const char* setter) {
  if (auto* set = if_loaded<void(int)>(setter)) set(1);
}

/// Null where calls may overlap.
std::mutex* turns() {
  static std::mutex mutex;
  static const bool overlaps = [] {
    set_one_thread("openblas_set_num_threads");
    auto* threading = if_loaded<int()>("openblas_get_parallel");
    return threading == nullptr || threading() != 0;
  }();
  return overlaps ? nullptr : &mutex;
}

CBLAS_TRANSPOSE operation(const Factor& factor) {
  return factor.is_transposed ? CblasTrans : CblasNoTrans;
}

}  // namespace

BlasTurn::BlasTurn() {
  // OpenMP keeps a count for each thread.
  thread_local std::once_flag limited;
  std::call_once(limited, set_one_thread, "omp_set_num_threads");
  if (turns() != nullptr) turns()->lock();
}

BlasTurn::~BlasTurn() {
  if (turns() != nullptr) turns()->unlock();
}

void multiply(Cpu& /*device*/, const Matrix& product, const Factor& left, const Factor& right,
              double scale, double kept) {
  const BlasTurn turn;
  cblas_dgemm(CblasRowMajor, operation(left), operation(right), product.rows, product.columns,
              left.columns(), scale, left.matrix.values, static_cast<int>(left.matrix.stride),
              right.matrix.values, static_cast<int>(right.matrix.stride), kept, product.values,
              static_cast<int>(product.stride));
}

void sum_squares(Cpu& /*device*/, std::span<const double> values, double* sum) {
  const BlasTurn turn;
  *sum = cblas_ddot(static_cast<int>(values.size()), values.data(), 1, values.data(), 1);
}

void fetch(Cpu& /*device*/, std::span<double> on_host, const double* on_device) {
  std::copy_n(on_device, on_host.size(), on_host.data());
}

void place(Cpu& /*device*/, double* on_device, std::span<const double> on_host) {
  std::ranges::copy(on_host, on_device);
}

}  // namespace vlasta::pca
