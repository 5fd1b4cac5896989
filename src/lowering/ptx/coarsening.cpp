#include "lowering/ptx/coarsening.hpp"

#include "lowering/ptx/instruction_size.hpp"
#include "lowering/ptx/user_ptx.hpp"

#include <llvm/IR/Instructions.h>

namespace falx::lowering::ptx {
namespace {

/// Each entry is the size of the longest body, and the work-items that a thread of such a kernel runs.
constexpr std::pair<std::uint64_t, unsigned> wide_items[] = {{96, 4}, {320, 2}};

} // namespace

unsigned items_per_thread(const kernel& source) {
  const llvm::Function& body = *source.function;
  if (source.description.kind != image::kernel_kind::range || body.size() != 1 ||
      !llvm::isa<llvm::ReturnInst>(body.front().getTerminator()) || uses(*body.getParent(), user_ptx::anything))
    return 1;
  std::uint64_t size = 0;
  for (const llvm::Instruction& instruction : body.front()) {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    if (call != nullptr
            ? !call->doesNotAccessMemory()
            : instruction.isAtomic() || instruction.isVolatile() || llvm::isa<llvm::AllocaInst>(instruction))
      return 1;
    size += size_of(instruction);
  }
  for (const auto [longest, items] : wide_items)
    if (size <= longest) return items;
  return 1;
}

} // namespace falx::lowering::ptx
