#include "lowering/host/vector/legality.hpp"

#include "lowering/builtins.hpp"
#include "lowering/host/vector/spin_loops.hpp"

#include <llvm/IR/CycleInfo.h>
#include <llvm/IR/IntrinsicInst.h>

namespace falx::lowering::host {
namespace {

/// Beyond this, compiling takes many seconds and the code no longer fits the processor's caches.
constexpr std::uint64_t most_instructions = 20'000;
/// A gang keeps up to 32 copies on its thread's stack.
constexpr std::uint64_t most_private_bytes = std::uint64_t{32} << 10;

/// What a function would amount to with all its calls inlined.
struct extent {
  std::uint64_t instructions = 0;
  std::uint64_t private_bytes = 0;
  std::string reason;
};

const char* unsupported_in(const Instruction& instruction) {
  if (const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction)) {
    if (call->getCalledFunction() == nullptr) return "it holds inline assembly";
    if (call->getCalledFunction()->isTargetIntrinsic()) return "it calls the processor's own intrinsics";
  }
  if (llvm::isa<llvm::IndirectBrInst>(instruction)) return "it has a computed goto";
  if (instruction.getType()->isX86_FP80Ty() || instruction.getType()->isFP128Ty()) return "it uses long double";
  if (const auto* memory = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
      memory != nullptr && !memory->isStaticAlloca())
    return "it has an array of variable length";
  return nullptr;
}

extent measure(Function& function, llvm::DenseMap<Function*, extent>& known) {
  if (known.contains(&function)) return known[&function];
  extent found;
  for (Instruction* instruction : instructions_of<Instruction>(function)) {
    ++found.instructions;
    if (const char* reason = unsupported_in(*instruction)) return {.reason = reason};
    if (const auto* memory = llvm::dyn_cast<llvm::AllocaInst>(instruction))
      found.private_bytes += *memory->getAllocationSize(function.getDataLayout());
    const auto* call = llvm::dyn_cast<llvm::CallInst>(instruction);
    if (call == nullptr || call->getCalledFunction()->isDeclaration()) continue;
    const extent inner = measure(*call->getCalledFunction(), known);
    if (!inner.reason.empty()) return inner;
    found.instructions += inner.instructions;
    found.private_bytes += inner.private_bytes;
  }
  if (found.instructions > most_instructions)
    found.reason = "it has more than " + std::to_string(most_instructions) + " instructions once its calls are inlined";
  return known[&function] = found;
}

bool has_collective_in_irreducible_cycle(Function& body) {
  llvm::CycleInfo cycles;
  cycles.compute(body);
  for (const Instruction& each : llvm::instructions(body))
    if (is_collective(each))
      for (const llvm::Cycle* cycle = cycles.getCycle(each.getParent()); cycle != nullptr;
           cycle = cycle->getParentCycle())
        if (!cycle->isReducible()) return true;
  return false;
}

} // namespace

std::string why_not_lockstep(Function& body) {
  for (const llvm::CallInst* call : instructions_of<llvm::CallInst>(body))
    if (!call->getCalledFunction()->isDeclaration()) return "it calls a function that cannot be inlined";
  if (has_collective_in_irreducible_cycle(body))
    return "it has a barrier or a group function in a loop with several entries";
  if (!headers_of_waiting_cycles(body).empty())
    return "it has a loop that may wait for another work-item, as for a lock";
  return "";
}

std::string why_not_vectorisable(const kernel_body& body, const image::kernel& description) {
  if (description.required_group_size == std::array{1U, 1U, 1U}) return "it requires groups of one work-item";
  if (!body.uses_any_axis(parameter::global_id) && !body.uses_any_axis(parameter::local_id) && !body.sees_sub_groups)
    return "its work-items never ask for their ids";
  llvm::DenseMap<Function*, extent> known;
  const extent whole = measure(*body.function, known);
  if (whole.reason.empty() && whole.private_bytes > most_private_bytes)
    return "each work-item has " + std::to_string(whole.private_bytes) + " bytes of private arrays, and the limit is " +
           std::to_string(most_private_bytes);
  return whole.reason;
}

} // namespace falx::lowering::host
