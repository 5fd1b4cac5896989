#include "lowering/host/vector/obstacles.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>

namespace falx::lowering::host {
namespace {

/// Beyond this, compiling takes many seconds and the code no longer fits the processor's caches.
constexpr std::uint64_t most_instructions = 20'000;
/// A gang keeps up to 32 copies on its thread's stack.
constexpr std::uint64_t most_private_bytes = std::uint64_t{32} << 10;

/// A function with all its calls inlined.
struct extent {
  std::uint64_t instructions = 0;
  std::uint64_t private_bytes = 0;
  std::string obstacle;
};

/// Lanes in lockstep would wait for ever for a lock that one of them holds.
bool takes_lock(const Instruction& instruction, const llvm::Loop* loop) {
  if (loop == nullptr || instruction.use_empty()) return false;
  if (const auto* swap = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&instruction))
    return loop->isLoopInvariant(swap->getPointerOperand()) && loop->isLoopInvariant(swap->getCompareOperand());
  const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction);
  return update != nullptr && loop->hasLoopInvariantOperands(update) &&
         llvm::is_contained({llvm::AtomicRMWInst::Xchg, llvm::AtomicRMWInst::Or}, update->getOperation());
}

const char* obstacle_in(const Instruction& instruction) {
  if (const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction)) {
    if (call->getCalledFunction() == nullptr) return "it holds inline assembly";
    if (call->getCalledFunction()->isTargetIntrinsic()) return "it calls the processor's own intrinsics";
  }
  if (instruction.getType()->isX86_FP80Ty() || instruction.getType()->isFP128Ty()) return "it uses long double";
  if (const auto* memory = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
      memory != nullptr && !memory->isStaticAlloca())
    return "it has an array of variable length";
  return nullptr;
}

extent measure(Function& function, llvm::DenseMap<Function*, extent>& known) {
  if (known.contains(&function)) return known[&function];
  const llvm::DominatorTree dominators(function);
  const llvm::LoopInfo loops(dominators);
  extent found;
  for (Instruction* instruction : instructions_of<Instruction>(function)) {
    ++found.instructions;
    if (const char* obstacle = obstacle_in(*instruction)) return {.obstacle = obstacle};
    if (takes_lock(*instruction, loops.getLoopFor(instruction->getParent()))) return {.obstacle = "it spins on a lock"};
    if (const auto* memory = llvm::dyn_cast<llvm::AllocaInst>(instruction))
      found.private_bytes += *memory->getAllocationSize(function.getDataLayout());
    const auto* call = llvm::dyn_cast<llvm::CallInst>(instruction);
    if (call == nullptr || call->getCalledFunction()->isDeclaration()) continue;
    const extent inner = measure(*call->getCalledFunction(), known);
    if (!inner.obstacle.empty()) return inner;
    found.instructions += inner.instructions;
    found.private_bytes += inner.private_bytes;
  }
  if (found.instructions > most_instructions)
    found.obstacle =
        "it has more than " + std::to_string(most_instructions) + " instructions once its calls are inlined";
  return known[&function] = found;
}

} // namespace

std::string obstacle_to_vectorising(const kernel_body& body, const image::kernel& description) {
  if (description.required_group_size == std::array{1U, 1U, 1U}) return "it requires groups of one work-item";
  if (!body.uses_any_axis(parameter::global_id) && !body.uses_any_axis(parameter::local_id) && !body.sees_sub_groups)
    return "its work-items never ask for their ids";
  llvm::DenseMap<Function*, extent> known;
  const extent whole = measure(*body.function, known);
  if (whole.obstacle.empty() && whole.private_bytes > most_private_bytes)
    return "each work-item has " + std::to_string(whole.private_bytes) + " bytes of private arrays, and the limit is " +
           std::to_string(most_private_bytes);
  return whole.obstacle;
}

} // namespace falx::lowering::host
