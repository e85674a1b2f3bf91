#include "codelets/sweep/irregular/edges.hpp"

#include <algorithm>

namespace vlasta::inline codelets {

template <class Real>
void copy_edges(Cpu& /*device*/, const EdgeCopy& copy, const StripOf<Real>& strip, Real* edges) {
  for (int item = 0; item < strip.batch; ++item) {
    for (int line = 0, tile = 0; line < copy.layout.lines; ++line) {
      for (int edge = 0; edge < copy.layout.sides; ++edge) {
        const int end = line * copy.points + copy.first_node(edge) + copy.layout.depth;
        for (int point = end - copy.layout.depth; point < end;) {
          while (point < strip.first_point[tile]) --tile;
          while (point >= strip.first_point[tile + 1]) ++tile;
          const int count = std::min(end, strip.first_point[tile + 1]) - point;
          const Real* values = strip.values[tile] + item * strip.item_step;
          edges = std::copy_n(values + point - strip.first_point[tile], count, edges);
          point += count;
        }
      }
    }
  }
}

template void copy_edges(Cpu&, const EdgeCopy&, const StripOf<double>&, double*);
template void copy_edges(Cpu&, const EdgeCopy&, const StripOf<float>&, float*);

}  // namespace vlasta::inline codelets
