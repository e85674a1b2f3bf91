#include "codelets/common/instances.hpp"
#include "codelets/pca/matrix.hpp"

namespace vlasta::inline codelets {

VLASTA_FOR_EACH(pca::FillMatrix);
VLASTA_FOR_EACH(pca::CombineMatrices);
VLASTA_FOR_EACH(pca::AddNoise);
VLASTA_FOR_EACH(pca::ExchangeRows);
VLASTA_FOR_EACH(pca::SubtractRows);

}  // namespace vlasta::inline codelets
