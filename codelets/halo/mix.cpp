#include "codelets/halo/mix.hpp"

#include <algorithm>

#include "codelets/common/simd.hpp"

namespace vlasta {

std::vector<double> RowMix::encode(const std::vector<std::vector<Term>>& rows) {
  std::vector<double> table(rows.size() + 1);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    table[row] = static_cast<double>(table.size());
    for (const Term& term : rows[row]) table.insert(table.end(), {1.0 * term.row, term.weight});
  }
  table[rows.size()] = static_cast<double>(table.size());
  return table;
}

void mix_rows(Cpu& /*device*/, const Strip& from, RowMix mix, int rows, double* to) {
  constexpr std::int64_t piece = 4096;
  const FlushDenormals flushing;
  with_simd([&]<class Vector>() {
    for (std::int64_t first = 0; first < from.point_step; first += piece) {
      const std::int64_t count = std::min(piece, from.point_step - first);
      for (int row = 0; row < rows; ++row) {
        double* sum = to + row * from.point_step + first;
        std::fill_n(sum, count, 0.0);
        for (int at = mix.first_term(row); at < mix.first_term(row + 1); at = mix.next_term(at)) {
          add_scaled(mix.term(at).weight, from.at(mix.term(at).row) + first, sum, count);
        }
      }
    }
  });
}

}  // namespace vlasta
