// Our own inliner, callees first. LLVM's leaves calls on paths that it thinks cold, and each of those would be made
// once for every lane on the CPU.

#include "lowering/builtins.hpp"
#include "lowering/marks.hpp"
#include "lowering/neutral/long_unrolling.hpp"
#include "lowering/neutral/portable.hpp"
#include "lowering/neutral/steps.hpp"
#include "lowering/pipeline.hpp"
#include "lowering/steps.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace falx::lowering::neutral {
namespace {

/// In instructions. A larger function stays a call unless it has one caller or must be inlined.
constexpr unsigned largest_shared_inline = 2500;

/// A function that passes its own address on is recursive, though no call shows it until it is inlined. One that has
/// been inlined into the same caller in this many rounds is taken for such.
constexpr unsigned most_rounds = 8;

constexpr const char* before_unrolling = "instcombine<no-verify-fixpoint>,simplifycfg";
/// Short loops of constant length are unrolled, because only then can the arrays that they index live in registers.
constexpr const char* unrolling = "loop(loop-rotate,loop-unroll-full),";
constexpr const char* after_unrolling =
    "sroa,early-cse<memssa>,sccp,simplifycfg,instcombine<no-verify-fixpoint>,sroa,adce,simplifycfg";

bool comes_from_launch(const llvm::Value* value) {
  if (const auto* function = llvm::dyn_cast<llvm::Function>(value)) {
    if (const auto which = builtin_of(*function)) return class_of(*which) != builtin_class::pure;
    return function->getName().starts_with("__falx_");
  }
  if (const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(value))
    return variable->hasAttribute(marks::address) || variable->hasAttribute(marks::local_variable);
  const auto* expression = llvm::dyn_cast<llvm::ConstantExpr>(value);
  return expression != nullptr && llvm::any_of(expression->operand_values(), comes_from_launch);
}

bool reads_variadic_arguments(const llvm::Function& function) {
  return llvm::any_of(llvm::instructions(function), llvm::IsaPred<llvm::VAStartInst>);
}

bool calls_indirectly(const llvm::Function& function) {
  return llvm::any_of(llvm::instructions(function), [](const llvm::Instruction& each) {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&each);
    return call != nullptr && call->isIndirectCall();
  });
}

bool uses_long_double(const llvm::Function& function) {
  return llvm::any_of(llvm::instructions(function),
                      [](const llvm::Instruction& each) { return holds_long_double(each.getType()); });
}

/// Removes the `noalias` scopes from a call that may be a barrier.
///
/// Inlining says that a call leaves alone what the callee's `restrict` parameters point to. But at a barrier, the other
/// work-items' writes through their own copies of those pointers become visible.
void let_barrier_touch_all(llvm::CallBase& call) {
  if (call.isConvergent()) call.setMetadata(llvm::LLVMContext::MD_noalias, nullptr);
}

class flattener {
public:
  flattener(const options& settings, flattening how)
      : m_simplify(how == flattening::simplify), m_unroll(is_enabled(settings, "unroll-short-loops")),
        m_defer(is_enabled(settings, "keep-long-loops")) {}

  void flatten_root(llvm::Function& root) {
    visit(root);
    if (m_simplify) polish(root);
  }

private:
  struct facts {
    bool finished = false;
    bool polished = false;
    bool depends_on_launch = false;
    unsigned size = 0;
  };

  void visit(llvm::Function& function) {
    if (!m_facts.try_emplace(&function).second) return;
    // Dead branches go first, with their calls. Inlining can make an indirect call direct, hence the loop.
    do
      if (m_simplify) m_passes.run(function, "sroa,early-cse,simplifycfg");
    while (expand_calls(function));
    if (find_lone_item(function) != nullptr) {
      // Only polishing shows where a call through a pointer leads.
      if (m_simplify && calls_indirectly(function)) polish(function);
      make_lone_item(*find_lone_item(function));
    }
    m_facts[&function] = {true, false, depends_on_launch(function), function.getInstructionCount()};
  }

  /// The costlier passes, for code that stays a function of its own.
  void polish(llvm::Function& function) {
    if (std::exchange(m_facts[&function].polished, true)) return;
    do {
      do {
        // Long double must fold away even with unrolling switched off, or the kernel would lose its GPU code.
        const bool must_unroll = uses_long_double(function);
        m_passes.run(function, before_unrolling);
        if (m_defer && m_unroll && !must_unroll) defer_long_unrolling(function);
        m_passes.run(function, std::string(m_unroll || must_unroll ? unrolling : "") + after_unrolling);
      } while (expand_calls(function));
      for (llvm::CallInst* call : defined_calls(function)) polish(*call->getCalledFunction());
    } while (inline_calls(function));
    // Polishing can make a call direct, and so bring in what the callers must now inline.
    m_facts[&function].depends_on_launch = depends_on_launch(function);
  }

  bool expand_calls(llvm::Function& function) {
    bool changed = m_simplify && fold_long_double(function);
    changed |= m_simplify && replace_table_calls(function);
    return inline_calls(function) || changed;
  }

  static std::vector<llvm::CallInst*> defined_calls(llvm::Function& function) {
    std::vector<llvm::CallInst*> calls;
    for (llvm::Instruction& instruction : llvm::instructions(function))
      if (auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction))
        if (const llvm::Function* callee = call->getCalledFunction(); callee && !callee->isDeclaration())
          calls.push_back(call);
    return calls;
  }

  bool inline_calls(llvm::Function& caller) {
    llvm::SmallPtrSet<const llvm::Function*, 16> inlined;
    for (llvm::CallInst* call : defined_calls(caller)) {
      llvm::Function& callee = *call->getCalledFunction();
      visit(callee);
      if (!m_facts[&callee].finished || &callee == &caller) m_recursive.insert(&callee);
      if (!should_inline(callee) || m_rounds[{&caller, &callee}] == most_rounds) continue;
      llvm::InlineFunctionInfo info;
      // Merging the attributes keeps the caller's fast-math promises off code that was compiled without them.
      if (llvm::InlineFunction(*call, info, /*MergeAttributes=*/true, nullptr, m_simplify).isSuccess())
        inlined.insert(&callee);
      for (llvm::CallBase* inner : info.InlinedCallSites) let_barrier_touch_all(*inner);
    }
    for (const llvm::Function* callee : inlined) m_rounds[{&caller, callee}] += callee->hasAddressTaken();
    return !inlined.empty();
  }

  bool should_inline(const llvm::Function& callee) {
    if (m_recursive.contains(&callee)) return false;
    if (callee.isVarArg()) return !reads_variadic_arguments(callee);
    const facts known = m_facts[&callee];
    if (known.depends_on_launch || callee.hasFnAttribute(llvm::Attribute::AlwaysInline)) return true;
    if (!m_simplify || callee.hasFnAttribute(llvm::Attribute::NoInline)) return false;
    return known.size <= largest_shared_inline || callee.hasOneUse();
  }

  bool m_simplify;
  bool m_unroll;
  bool m_defer;
  pass_runner m_passes{nullptr};
  llvm::DenseMap<const llvm::Function*, facts> m_facts;
  llvm::DenseSet<const llvm::Function*> m_recursive;
  llvm::DenseMap<std::pair<const llvm::Function*, const llvm::Function*>, unsigned> m_rounds;
};

} // namespace

bool depends_on_launch(const llvm::Function& function) {
  for (const llvm::Instruction& instruction : llvm::instructions(function))
    if (llvm::any_of(instruction.operand_values(), comes_from_launch)) return true;
  return false;
}

bool unroll_deferred_loops(llvm::Module& module) {
  bool changed = false;
  for (llvm::Function& function : module) {
    if (!restore_pragmas(function)) continue;
    pass_runner(nullptr).run(function, std::string(unrolling) + after_unrolling);
    changed = true;
  }
  return changed;
}

void flatten(llvm::Module& module, const options& settings, flattening how) {
  flattener worker(settings, how);
  for (llvm::Function& function : module)
    if (!function.isDeclaration() && !function.hasLocalLinkage()) worker.flatten_root(function);
}

} // namespace falx::lowering::neutral
