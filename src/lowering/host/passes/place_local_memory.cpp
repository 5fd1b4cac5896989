#include "lowering/host/passes/place_local_memory.hpp"

#include "image/host_abi.hpp"
#include "lowering/target.hpp"

#include <llvm/ADT/SetVector.h>

namespace falx::lowering::host {
namespace {

/// Arrays of this size start on a cache line, so that a gang's access does not straddle two.
constexpr std::uint64_t cache_line_bytes = 64;

/// Replaces a pointer in the local address space by `plain`, a generic pointer that must dominate all its uses.
void make_plain(Value& local, Value* plain, Function& function) {
  // A phi may name one block twice, and must then have one value for both.
  llvm::DenseMap<Instruction*, Value*> casts;
  for (llvm::Use& use : llvm::make_early_inc_range(local.uses())) {
    auto* user = llvm::dyn_cast<Instruction>(use.getUser());
    if (user == nullptr || user->getFunction() != &function) continue;
    auto* step = llvm::dyn_cast<llvm::GetElementPtrInst>(user);
    if (llvm::isa<llvm::AddrSpaceCastInst>(user) && user->getType() == plain->getType()) {
      replace(*user, plain);
    } else if (step != nullptr) {
      const builder::values indices(step->indices());
      make_plain(*step, builder(step).CreateGEP(step->getSourceElementType(), plain, indices), function);
      step->eraseFromParent();
    } else {
      auto* phi = llvm::dyn_cast<llvm::PHINode>(user);
      Instruction* place = phi != nullptr ? phi->getIncomingBlock(use)->getTerminator() : user;
      Value*& cast = casts[place];
      if (cast == nullptr) cast = builder(place).CreateAddrSpaceCast(plain, local.getType());
      use.set(cast);
    }
  }
}

} // namespace

std::uint64_t place_local_memory(Function& function, Value& base) {
  llvm::SetVector<llvm::GlobalVariable*> variables;
  for (Instruction* instruction : instructions_of<Instruction>(function))
    for (Value* operand : instruction->operands())
      if (auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(operand))
        if (variable->getAddressSpace() == local_address_space) variables.insert(variable);

  const llvm::DataLayout& layout = function.getDataLayout();
  const auto place = [&](llvm::GlobalVariable& variable, std::uint64_t offset) {
    builder b(&*function.getEntryBlock().begin());
    Value* address = offset == 0 ? &base : b.CreateInBoundsPtrAdd(&base, b.getInt64(offset));
    const llvm::Align alignment = layout.getPreferredAlign(&variable);
    make_plain(variable, alignment > image::host_memory_alignment ? b.align_up(address, alignment) : address, function);
  };
  llvm::GlobalVariable* launch_share = function.getParent()->getNamedGlobal(dynamic_local_memory);
  std::uint64_t end = 0;
  for (llvm::GlobalVariable* variable : variables) {
    if (variable == launch_share) continue;
    const std::uint64_t bytes = layout.getTypeAllocSize(variable->getValueType());
    const llvm::Align needed = layout.getPreferredAlign(variable);
    const llvm::Align given = std::min(needed, llvm::Align(image::host_memory_alignment));
    end = llvm::alignTo(end, given);
    if (bytes >= cache_line_bytes) end = llvm::alignTo(end, cache_line_bytes);
    place(*variable, end);
    end += bytes + needed.value() - given.value();
  }
  end = llvm::alignTo(end, image::host_memory_alignment);
  if (variables.contains(launch_share)) place(*launch_share, end);
  return end;
}

} // namespace falx::lowering::host
