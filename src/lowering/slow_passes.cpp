#include "lowering/slow_passes.hpp"

#include "support/llvm_versions.hpp"

#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PassInstrumentation.h>

namespace falx::lowering {
namespace {

constexpr unsigned most_instructions = 8000;
/// For each loop that it changes, LICM revisits the memory accesses of all the earlier ones.
constexpr unsigned most_loops = 160;

constexpr llvm::StringLiteral keeping_mark = "falx.keep-slow-passes";

bool may_skip(const llvm::Function& function) {
  return function.getParent()->getNamedMetadata(keeping_mark) == nullptr;
}

bool is_too_long(const llvm::Function& function) {
  return function.getInstructionCount() > most_instructions && may_skip(function);
}

bool has_too_many_loops(const llvm::Function& function) {
  llvm::SmallVector<std::pair<const llvm::BasicBlock*, const llvm::BasicBlock*>> back_edges;
  llvm::FindFunctionBackedges(function, back_edges);
  return back_edges.size() > most_loops && may_skip(function);
}

} // namespace

void keep_slow_passes(llvm::Module& module) { module.getOrInsertNamedMetadata(keeping_mark); }

void skip_slow_passes(llvm::PassInstrumentationCallbacks& callbacks) {
  // A loop pass runs within a pass on the function, so the loops are counted once for all of them.
  callbacks.registerShouldRunOptionalPassCallback(
      [many_loops = std::optional<bool>()](llvm::StringRef pass, const llvm::Any& unit) mutable {
        if (const auto* function = llvm::any_cast<const llvm::Function*>(&unit)) {
          many_loops.reset();
          return pass != "GVNPass" || !is_too_long(**function);
        }
        const auto* loop = llvm::any_cast<const llvm::Loop*>(&unit);
        if (loop == nullptr || pass != "LICMPass") return true;
        if (!many_loops) many_loops = has_too_many_loops(*(*loop)->getHeader()->getParent());
        return !*many_loops;
      });
}

slow_pass_gate::slow_pass_gate(llvm::Module& module)
    : m_module(module), m_previous(module.getContext().getOptPassGate()) {
  if (llvm::any_of(module, is_too_long)) module.getContext().setOptPassGate(*this);
}

slow_pass_gate::~slow_pass_gate() { m_module.getContext().setOptPassGate(m_previous); }

bool slow_pass_gate::shouldRunPass(llvm::StringRef pass, llvm::StringRef /*unit*/) const {
  return pass != llvm_versions::gvn_pass && pass != llvm_versions::slsr_pass;
}

} // namespace falx::lowering
