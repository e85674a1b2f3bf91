#pragma once

#include <cstdint>
#include <vector>

#include "codelets/common/strip.hpp"
#include "runtime/access.hpp"

namespace vlasta::inline codelets {

/// A sparse matrix that makes rows out of rows, stored as doubles so that it fits a buffer: for
/// each row made, where its terms start, then the end; then a source row and a weight for each
/// term.
struct RowMix {
  struct Term {
    int row;
    double weight;
  };
  static std::vector<double> encode(const std::vector<std::vector<Term>>& rows);

  const double* table;

  VLASTA_FORMULA int first_term(int row) const { return static_cast<int>(table[row]); }
  VLASTA_FORMULA int next_term(int term) const { return term + 2; }
  VLASTA_FORMULA Term term(int at) const { return {static_cast<int>(table[at]), table[at + 1]}; }
};

/// The points of both strips are rows of `point_step` values.
template <class Real>
void mix_rows(Cpu& device, const StripOf<Real>& from, RowMix mix, const StripOf<Real>& to);
template <class Real>
void mix_rows(Cuda& device, const StripOf<Real>& from, RowMix mix, const StripOf<Real>& to);

struct MixRows {
  static constexpr const char* name = "halo_mix";
  StripShape from;
  StripShape to;
  int rows_read = 0;

  double bytes() const {
    return bytes_of(from.precision) * static_cast<double>(from.point_step) *
           (to.points() + rows_read);
  }

  template <class Device>
  void run(Device& device, Many<In> tiles, In mix, Many<Out> made) const {
    with_precision(from.precision, [&]<class Real>() {
      mix_rows(device, from.of<Real>(tiles), {mix.data()}, to.of<Real>(made));
    });
  }
};

}  // namespace vlasta::inline codelets
