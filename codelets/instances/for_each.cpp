#include "codelets/common/for_each.hpp"

#include "codelets/common/simd.hpp"
#include "codelets/instances/bodies.hpp"

namespace vlasta {

template <class Body>
void for_each(Cpu& /*device*/, std::int64_t rows, std::int64_t columns, const Body& body) {
  with_simd([=]<class Vector>() {
    const Body own = body;
    for (std::int64_t row = 0; row < rows; ++row) {
      std::int64_t column = 0;
      if constexpr (requires { own.template operator()<Vector>(row, column); }) {
        for (; column + lanes_of<Vector> <= columns; column += lanes_of<Vector>)
          own.template operator()<Vector>(row, column);
      }
      for (; column < columns; ++column) own(row, column);
    }
  });
}

VLASTA_FOR_EACH_BODY(Cpu);

}  // namespace vlasta
