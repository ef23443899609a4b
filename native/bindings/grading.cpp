// Binds the inner loops of rating.
#include "bindings/bindings.h"

namespace dlx {

void bind_grading(nb::module_&) {}

}  // namespace dlx
