// Binds the learning search and the proofs by counting.
#include "bindings/bindings.h"

namespace dlx {

void bind_finding(nb::module_&) {}

}  // namespace dlx
