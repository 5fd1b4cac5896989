// Neither the compiler's warnings nor clang-tidy look into a precompiled header. This file shows them the project's own
// headers that are in one.

#include "../../cmake/precompiled/runtime.hpp"
