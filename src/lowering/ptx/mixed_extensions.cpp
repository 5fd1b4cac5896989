#include "lowering/ptx/mixed_extensions.hpp"

#include "lowering/editing.hpp"

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/IRBuilder.h>

namespace falx::lowering::ptx {
namespace {

void match_extensions_in(llvm::BasicBlock& block) {
  llvm::SmallPtrSet<const llvm::Value*, 8> signed_indices;
  llvm::SmallVector<llvm::Instruction*> unsigned_extensions;
  for (llvm::Instruction& each : block) {
    if (llvm::isa<llvm::SExtInst>(each)) signed_indices.insert(each.getOperand(0));
    if (llvm::isa<llvm::ZExtInst>(each) && each.hasNonNeg()) unsigned_extensions.push_back(&each);
  }
  const auto is_mixed = [&](const llvm::Instruction* each) { return signed_indices.contains(each->getOperand(0)); };
  if (llvm::none_of(unsigned_extensions, is_mixed)) return;
  for (llvm::Instruction* each : unsigned_extensions)
    replace(*each, llvm::IRBuilder<>(each).CreateSExt(each->getOperand(0), each->getType()));
}

} // namespace

void match_extensions(llvm::Function& function) { llvm::for_each(function, match_extensions_in); }

} // namespace falx::lowering::ptx
