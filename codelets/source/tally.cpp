#include "codelets/source/tally.hpp"

namespace vlasta {

void write_tally(Cpu& /*device*/, const TallyTerms& terms, double* tally) {
  long double lost = 0;
  for (std::size_t point = 0; point < terms.layout.points; ++point) lost += terms.lost_at(point);
  terms.write(static_cast<double>(lost), tally);
}

}  // namespace vlasta
