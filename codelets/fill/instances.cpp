#include "codelets/common/instances.hpp"
#include "codelets/fill/codelets.hpp"

namespace vlasta::inline codelets {

VLASTA_FOR_EACH(MultiplyFactors<double>);
VLASTA_FOR_EACH(MultiplyFactors<float>);
VLASTA_FOR_EACH(CopyValues);
VLASTA_FOR_EACH(GatherPlane<double>);
VLASTA_FOR_EACH(GatherPlane<float>);

}  // namespace vlasta::inline codelets
