#include "lowering/ptx/local_memory.hpp"

#include "image/ptx_abi.hpp"
#include "lowering/ptx/common.hpp"
#include "lowering/target.hpp"

namespace falx::lowering::ptx {
namespace {

constexpr std::uint64_t largest_declared_local_memory = 48 * 1024;

} // namespace

local_memory_layout place_local_memory(llvm::Module& module) {
  llvm::SmallVector<std::pair<llvm::GlobalVariable*, std::uint64_t>> places;
  std::uint64_t end = 0;
  llvm::Align strictest(image::ptx_local_memory_alignment);
  for (llvm::GlobalVariable& variable : module.globals()) {
    if (variable.getAddressSpace() != local_address_space || variable.isDeclaration()) continue;
    // This lets the GPU read the first four floats of an array in one access.
    variable.setAlignment(std::max(variable.getAlign().valueOrOne(), llvm::Align(16)));
    strictest = std::max(strictest, *variable.getAlign());
    places.emplace_back(&variable, llvm::alignTo(end, *variable.getAlign()));
    end = places.back().second + module.getDataLayout().getTypeAllocSize(variable.getValueType());
  }
  const std::uint64_t rounded = llvm::alignTo(end, image::ptx_local_memory_alignment);
  const bool held_by_launch = rounded > largest_declared_local_memory;
  llvm::GlobalVariable* launch_share = module.getNamedGlobal(dynamic_local_memory);
  if (!held_by_launch && launch_share == nullptr) return {end, false};

  builder out(module.getContext());
  auto* memory = new llvm::GlobalVariable(module, llvm::ArrayType::get(out.getInt8Ty(), 0), false,
                                          llvm::GlobalValue::ExternalLinkage, nullptr, "falx_local_memory", nullptr,
                                          llvm::GlobalValue::NotThreadLocal, local_address_space);
  memory->setAlignment(held_by_launch ? strictest : llvm::Align(image::ptx_local_memory_alignment));
  if (!held_by_launch) places.clear();
  if (launch_share != nullptr) places.emplace_back(launch_share, held_by_launch ? rounded : 0);
  for (const auto [variable, offset] : places) {
    variable->replaceAllUsesWith(out.CreatePtrAdd(memory, out.getInt64(offset)));
    variable->eraseFromParent();
  }
  return {rounded, held_by_launch};
}

} // namespace falx::lowering::ptx
