#pragma once

// Keeps the implementation out of argument-dependent lookup (ADL) in users' code.
//
// ADL searches the namespaces of an argument's class, of its bases and of its template arguments, but it does not
// follow using-directives. So a namespace holds either classes that users can get, or functions, and a using-directive
// makes both available under one name.

namespace falx::detail {

/// Holds the bases, template arguments and return types of public classes and functions. It has no functions but
/// operators.
namespace adl_barrier {}
using namespace adl_barrier;

} // namespace falx::detail
