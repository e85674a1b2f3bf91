#include "codelets/common/instances.hpp"
#include "codelets/limiter/clip.hpp"

namespace vlasta::inline codelets {

VLASTA_FOR_EACH(ClipNegatives<double>);
VLASTA_FOR_EACH(ClipNegatives<float>);
VLASTA_FOR_EACH(FindShrinking);
VLASTA_FOR_EACH(Shrink<double>);
VLASTA_FOR_EACH(Shrink<float>);

}  // namespace vlasta::inline codelets
