#include "lowering/spirv/translator/common/maths_names.hpp"

#include "lowering/c_maths.hpp"

namespace falx::lowering::spirv {
namespace {

/// The functions whose name in LLVM or C differs from that in OpenCL.
constexpr std::pair<llvm::StringLiteral, llvm::StringLiteral> other_names[] = {
    {"nearbyint", "rint"},  {"roundeven", "rint"},  {"minnum", "fmin"}, {"maxnum", "fmax"},
    {"minimumnum", "fmin"}, {"maximumnum", "fmax"}, {"powi", "pown"},   {"fmuladd", "fma"},
    {"ctpop", "popcount"},  {"ctlz", "clz"},        {"cttz", "ctz"},    {"sincos", "sincos"}};

} // namespace

llvm::StringRef opencl_name(const llvm::Function& function) {
  const auto is_c_name = [](llvm::StringRef name) {
    return llvm::is_contained(c_maths_functions, std::string_view(name));
  };
  if (!function.isDeclaration()) return {};
  llvm::StringRef name = function.getName();
  if (name.consume_front("llvm."))
    name = name.split('.').first;
  else if (!is_c_name(name) && !(name.consume_back("f") && is_c_name(name)))
    return {};
  for (const auto& [from, to] : other_names)
    if (name == from) return to;
  return is_c_name(name) ? name : "";
}

} // namespace falx::lowering::spirv
