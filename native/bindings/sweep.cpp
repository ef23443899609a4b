// Binds the sweep.
#include "bindings/bindings.h"

namespace dlx {

void bind_sweep(nb::module_&) {}

}  // namespace dlx
