#include <utility>

#include "codelets/common/prefetch.hpp"
#include "codelets/common/simd.hpp"
#include "codelets/flux_tube/panel_pass.hpp"

namespace vlasta::inline codelets {
namespace {

template <class Vector>
struct VectorOfWaves {
  using Real = ScalarOf<Vector>;
  using Value = Vector;
  using Factor = Vector;
  static constexpr int columns = lanes_of<Vector>;

  template <class Stored>
  static Vector get(const Stored* at) {
    return load<Vector>(at);
  }
  template <class Stored>
  static void put(Stored* at, const Vector& value) {
    store(at, value);
  }
  static Vector factor(const double* at) { return load<Vector>(at); }
  static Vector times_i(const Vector& value) {
    return [&]<int... Lane>(std::integer_sequence<int, Lane...> /*lanes*/) {
      return Vector{Real(Lane % 2 == 0 ? -1 : 1)...} *
             __builtin_shufflevector(value, value, (Lane ^ 1)...);
    }
    (std::make_integer_sequence<int, columns>{});
  }
  static Vector product(const Vector& left, const Vector& right) { return left * right; }
  /// Rows are too short for the processor to guess what comes next.
  static void expect(const Real* at) { prefetch<Cache::second>(at); }
};

/// The last vector of a row runs into its padding, so that no wave is left over for scalar code.
/// That may round otherwise, and which waves are left over depends on the tiling.
template <class Real>
struct VisitOnCpu {
  template <class Body>
  void operator()(int rows, int parts, const Body& body) const {
    with_simd<Real>([&]<class Vector>() {
      const Body own = body;
      for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < own.columns; column += lanes_of<Vector>)
          own.template cell<VectorOfWaves<Vector>>(row, column, {0, parts});
      }
    });
  }
};

}  // namespace

template <class Real>
void run_stage(Cpu& device, const TubeStage& stage, const StagePanel& panel,
               const StageArrays<Real>& arrays) {
  const FlushDenormals flush;
  PanelPass(VisitOnCpu<Real>{}, device.scratch, stage, panel, arrays).run();
}

template void run_stage(Cpu&, const TubeStage&, const StagePanel&, const StageArrays<double>&);
template void run_stage(Cpu&, const TubeStage&, const StagePanel&, const StageArrays<float>&);

}  // namespace vlasta::inline codelets
