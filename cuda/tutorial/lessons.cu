#include "cuda/tutorial/lessons.hpp"

namespace metamarch::tutorial {

void hello(Lab&, int);
void vectorAdd(Lab&, int, int);
void pinnedMemory(Lab&, int, int, int);
Pixels grid2d(Lab&, int, int, int, int);
void dotProduct(Lab&, int, int);
void blockSize(Lab&, int, int);
void complexComputation(Lab&, int);
std::size_t marchField(Lab&, const std::vector<float>&, Int3, float);

EntryPoints entryPoints() {
  return {hello,      vectorAdd, pinnedMemory,       grid2d,
          dotProduct, blockSize, complexComputation, marchField};
}

}  // namespace metamarch::tutorial
