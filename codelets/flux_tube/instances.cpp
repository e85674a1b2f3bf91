#include "codelets/common/instances.hpp"
#include "codelets/flux_tube/bodies.hpp"

namespace vlasta::inline codelets {

VLASTA_FOR_EACH(SolveFields);
VLASTA_FOR_EACH(SumAlongZ);
VLASTA_FOR_EACH(PickModes);
VLASTA_FOR_EACH(ScaleRows<double>);
VLASTA_FOR_EACH(ScaleRows<float>);
VLASTA_FOR_EACH(UnfoldWaves<double>);
VLASTA_FOR_EACH(UnfoldWaves<float>);
VLASTA_FOR_EACH(WeighByMaxwellian<double>);
VLASTA_FOR_EACH(WeighByMaxwellian<float>);

}  // namespace vlasta::inline codelets
