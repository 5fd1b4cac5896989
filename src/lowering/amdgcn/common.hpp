#pragma once

#include "image/amdgcn_abi.hpp"
#include "image/amdgcn_levels.hpp"
#include "lowering/editing.hpp"
#include "lowering/target.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>

namespace falx::lowering::amdgcn {

using builder = llvm::IRBuilder<>;

inline constexpr const char* triple = "amdgcn-amd-amdhsa";
inline constexpr unsigned constant_address_space = 4;
inline constexpr unsigned private_address_space = 5;

/// The largest size of the kernel's sub-groups.
inline std::uint32_t sub_group_width(const image::kernel& described, image::amdgcn_level level) {
  return described.required_sub_group_size != 0 ? described.required_sub_group_size : level.wavefront_size();
}

inline std::uint32_t code_object_version(image::amdgcn_level level) {
  return level.generic ? image::amdgcn_generic_version : image::amdgcn_plain_version;
}

/// A builder for the place after a function's variables.
inline builder at_start_of(llvm::Function& function) {
  return {&function.getEntryBlock(), function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca()};
}

/// Passes a scalar through empty assembly, so that the back end knows nothing about it, not even that all lanes agree.
inline llvm::Value* make_opaque(builder& out, llvm::Value* value) {
  auto* type = llvm::FunctionType::get(value->getType(), {value->getType()}, false);
  llvm::CallInst* call = out.CreateCall(llvm::InlineAsm::get(type, "", "=v,0", false), {value});
  mark_effect_free(*call);
  return call;
}

} // namespace falx::lowering::amdgcn
