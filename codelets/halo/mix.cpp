#include "codelets/halo/mix.hpp"

#include <algorithm>

#include "codelets/common/simd.hpp"

namespace vlasta::inline codelets {

std::vector<double> RowMix::encode(const std::vector<std::vector<Term>>& rows) {
  std::vector<double> table(rows.size() + 1);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    table[row] = static_cast<double>(table.size());
    for (const Term& term : rows[row]) table.insert(table.end(), {1.0 * term.row, term.weight});
  }
  table[rows.size()] = static_cast<double>(table.size());
  return table;
}

template <class Real>
void mix_rows(Cpu& /*device*/, const StripOf<Real>& from, RowMix mix, const StripOf<Real>& to) {
  constexpr std::int64_t piece = 1024;
  constexpr int together = 7;
  const FlushDenormals flushing;
  with_simd([&]<class Vector>() {
    for (std::int64_t first = 0; first < from.point_step; first += piece) {
      const std::int64_t count = std::min(piece, from.point_step - first);
      for (int row = 0; row < to.points(); ++row) {
        alignas(64) double sum[piece];
        std::fill_n(sum, count, 0.0);
        int at = mix.first_term(row);
        // Several terms at a time spare loads and stores of the sums, and fetch side by side.
        while (at + 2 * together <= mix.first_term(row + 1)) {
          const Real* rows[together];
          double weights[together];
          for (int term = 0; term < together; ++term, at = mix.next_term(at)) {
            rows[term] = from.at(mix.term(at).row) + first;
            weights[term] = mix.term(at).weight;
          }
          for (std::int64_t index = 0; index < count; ++index) {
            double total = sum[index];
            for (int term = 0; term < together; ++term) total += weights[term] * rows[term][index];
            sum[index] = total;
          }
        }
        for (; at < mix.first_term(row + 1); at = mix.next_term(at))
          add_scaled(mix.term(at).weight, from.at(mix.term(at).row) + first, sum, count);
        std::transform(sum, sum + count, to.at(row) + first,
                       [](double value) { return static_cast<Real>(value); });
      }
    }
  });
}

template void mix_rows(Cpu&, const StripOf<double>&, RowMix, const StripOf<double>&);
template void mix_rows(Cpu&, const StripOf<float>&, RowMix, const StripOf<float>&);

}  // namespace vlasta::inline codelets
