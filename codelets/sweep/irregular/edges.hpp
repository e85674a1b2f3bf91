#pragma once

#include "codelets/common/strip.hpp"
#include "codelets/irregular/mirrors.hpp"
#include "runtime/access.hpp"

namespace vlasta::inline codelets {

/// Where the edges of a line lie among its `points` nodes.
struct EdgeCopy {
  EdgeLayout layout;
  int points = 0;
  int first_side = 0;

  VLASTA_FORMULA int first_node(int edge) const {
    return first_side + edge == 0 ? 0 : points - layout.depth;
  }
};

template <class Real>
void copy_edges(Cpu& device, const EdgeCopy& copy, const StripOf<Real>& strip, Real* edges);
template <class Real>
void copy_edges(Cuda& device, const EdgeCopy& copy, const StripOf<Real>& strip, Real* edges);

struct CopyEdges {
  static constexpr const char* name = "copy_edges";
  EdgeCopy copy;
  StripShape shape;

  double bytes() const {
    return 2.0 * bytes_of(shape.precision) * static_cast<double>(copy.layout.at(shape.batch, 0));
  }

  template <class Device>
  void run(Device& device, Many<In> tiles, Out edges) const {
    with_precision(shape.precision, [&]<class Real>() {
      copy_edges(device, copy, shape.of<Real>(tiles), values_in<Real>(edges.data()));
    });
  }
};

}  // namespace vlasta::inline codelets
