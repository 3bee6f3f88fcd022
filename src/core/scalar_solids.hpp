// The maths of solids for one float: a CUDA thread, or plain code on the host.
#pragma once

#include "core/octets.hpp"
#include "core/scalar.hpp"

namespace metamarch::scalar {

#include "core/shapes-inl.hpp"
// This builds on the one above.
#include "core/fold-inl.hpp"

}  // namespace metamarch::scalar
