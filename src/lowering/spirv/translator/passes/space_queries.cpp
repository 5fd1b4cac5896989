#include "lowering/spirv/translator/passes/space_queries.hpp"

#include "lowering/builtins.hpp"
#include "lowering/spirv/translator/common/address_spaces.hpp"
#include "lowering/spirv/translator/passes/constant_expressions.hpp"

namespace falx::lowering::spirv {
namespace {

struct region {
  llvm::Value* start;
  llvm::Value* bytes;
};

llvm::SmallVector<region> regions_of(address_space space, llvm::Function& entry, builder& out) {
  const llvm::DataLayout& layout = entry.getDataLayout();
  llvm::SmallVector<region> regions;
  if (space == private_space) {
    for (llvm::Instruction& instruction : entry.getEntryBlock())
      if (auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction); variable && variable->isStaticAlloca())
        regions.push_back({variable, out.getInt64(*variable->getAllocationSize(layout))});
    return regions;
  }
  for (llvm::GlobalVariable& variable : entry.getParent()->globals())
    if (variable.getAddressSpace() == local_space && !variable.isDeclaration())
      regions.push_back({&variable, out.getInt64(layout.getTypeAllocSize(variable.getValueType()))});
  if (!entry.getArg(local_parameter)->use_empty())
    regions.push_back({entry.getArg(local_parameter), entry.getArg(local_bytes_parameter)});
  return regions;
}

/// Compares addresses, because on a CPU the driver's own test finds every pointer to be in every address space.
llvm::Value* lies_in(builder& out, llvm::Value* pointer, llvm::ArrayRef<region> regions) {
  llvm::Value* address = out.CreatePtrToInt(pointer, out.getInt64Ty());
  llvm::Value* found = out.getFalse();
  for (const auto [start, bytes] : regions) {
    llvm::Value* first =
        out.CreatePtrToInt(out.CreatePointerBitCastOrAddrSpaceCast(start, out.getPtrTy()), out.getInt64Ty());
    found = out.CreateOr(out.CreateICmpULE(out.CreateSub(address, first), bytes), found);
  }
  return found;
}

} // namespace

void resolve_space_queries(llvm::Function& entry) {
  std::optional<space_analysis> spaces;
  for (llvm::CallInst* call : instructions_of<llvm::CallInst>(entry)) {
    const auto which = builtin_called(*call);
    if (which != builtin::is_local && which != builtin::is_private) continue;
    if (!spaces) spaces.emplace(*entry.getParent());
    const address_space asked = which == builtin::is_local ? local_space : private_space;
    llvm::Value* pointer = call->getArgOperand(0);
    builder out(call);
    if (spaces->space_of(pointer) == generic_space && spaces->may_be(pointer, asked))
      replace(*call, lies_in(out, pointer, regions_of(asked, entry, out)));
    else
      replace(*call, out.getInt1(spaces->space_of(pointer) == asked));
  }
  expand_constant_expressions(entry);
}

} // namespace falx::lowering::spirv
