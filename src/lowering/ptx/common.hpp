#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

namespace falx::lowering::ptx {

using builder = llvm::IRBuilder<>;

inline constexpr unsigned global_address_space = 1;

} // namespace falx::lowering::ptx
