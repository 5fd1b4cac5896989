// What a kernel's second version may take for granted: see `ptx_apart_mark`.

#include "lowering/analysis/arguments.hpp"
#include "lowering/ptx/accesses.hpp"
#include "lowering/ptx/steps.hpp"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/Local.h>

#include <map>

namespace falx::lowering::ptx {
namespace {

/// Past these, a second version takes too long to build, or its premise too long to check at each launch.
constexpr unsigned most_instructions = 20'000;
constexpr std::size_t most_pointers = 32;

class separation {
public:
  explicit separation(llvm::Function& entry) : m_entry(entry) {
    for (llvm::Instruction& instruction : llvm::instructions(entry))
      if (const llvm::Value* address = address_of(instruction)) trace(instruction, address);
  }

  std::string assume() && {
    if (m_pointers.size() > most_pointers) return {};
    const bool realigned = assume_alignment();
    if (!realigned && !frees_a_load()) return {};
    add_scopes();
    std::string premise = image::ptx_apart_mark;
    for (const auto& [offset, pointer] : m_pointers)
      premise += (pointer.written ? " w" : " r") + std::to_string(offset);
    return premise + '\n';
  }

private:
  struct captured_pointer {
    bool written = false;
    aftermath of_writes;
    llvm::MDNode* scope = nullptr;
  };

  struct access {
    llvm::Instruction* instruction;
    llvm::SmallVector<std::uint64_t, 1> pointers; ///< The captures that its address may come from, by offset.
  };

  /// An access whose address may come from anywhere else stays free to meet any other.
  void trace(llvm::Instruction& instruction, const llvm::Value* address) {
    llvm::SmallVector<const llvm::Value*> origins;
    llvm::getUnderlyingObjects(address, origins, nullptr, 0);
    access found{&instruction};
    for (const llvm::Value* origin : origins) {
      const auto* capture = llvm::dyn_cast<llvm::LoadInst>(origin);
      const auto offset = capture != nullptr ? argument_offset(*capture) : std::nullopt;
      if (!offset) return;
      found.pointers.push_back(*offset);
    }
    for (const std::uint64_t offset : found.pointers) {
      captured_pointer& pointer = m_pointers[offset];
      if (!instruction.mayWriteToMemory()) continue;
      pointer.written = true;
      pointer.of_writes.add(instruction);
    }
    m_accesses.push_back(std::move(found));
  }

  /// Whether some load could then be moved before a write that it now follows.
  bool frees_a_load() const {
    return llvm::any_of(m_accesses, [&](const access& each) {
      const auto* load = llvm::dyn_cast<llvm::LoadInst>(each.instruction);
      if (load == nullptr || !load->isSimple() || load->hasMetadata(llvm::LLVMContext::MD_invariant_load)) return false;
      return llvm::any_of(m_pointers, [&](const auto& other) {
        return !llvm::is_contained(each.pointers, other.first) && other.second.of_writes.includes(*load);
      });
    });
  }

  /// Returns whether an access at a varying address could now be joined with its neighbours.
  bool assume_alignment() {
    for (llvm::AddrSpaceCastInst* global : instructions_of<llvm::AddrSpaceCastInst>(m_entry))
      if (const auto* capture = llvm::dyn_cast<llvm::LoadInst>(global->getPointerOperand()))
        if (const auto offset = argument_offset(*capture); offset && m_pointers.contains(*offset))
          builder(global->getNextNode())
              .CreateAlignmentAssumption(m_entry.getDataLayout(), global, image::ptx_apart_alignment);
    llvm::AssumptionCache assumptions(m_entry);
    const llvm::DominatorTree dominators(m_entry);
    return llvm::any_of(m_accesses, [&](const access& each) {
      llvm::Value* address = llvm::getLoadStorePointerOperand(each.instruction);
      return address != nullptr && !llvm::isa<llvm::LoadInst>(address->stripInBoundsConstantOffsets()) &&
             std::min(
                 llvm::getKnownAlignment(address, m_entry.getDataLayout(), each.instruction, &assumptions, &dominators),
                 llvm::Align(image::ptx_apart_alignment)) > llvm::getLoadStoreAlignment(each.instruction);
    });
  }

  /// Two pointers that are only read may be equal. Calling them distinct allows nothing, as reads have no order.
  void add_scopes() {
    llvm::MDBuilder nodes(m_entry.getContext());
    llvm::MDNode* domain = nodes.createAnonymousAliasScopeDomain();
    for (auto& [offset, pointer] : m_pointers) pointer.scope = nodes.createAnonymousAliasScope(domain);
    for (const auto& [instruction, pointers] : m_accesses) {
      llvm::SmallVector<llvm::Metadata*> own, others;
      for (const auto& [offset, pointer] : m_pointers)
        (llvm::is_contained(pointers, offset) ? own : others).push_back(pointer.scope);
      const auto append = [&](unsigned kind, llvm::ArrayRef<llvm::Metadata*> scopes) {
        instruction->setMetadata(kind, llvm::MDNode::concatenate(instruction->getMetadata(kind),
                                                                 llvm::MDNode::get(m_entry.getContext(), scopes)));
      };
      append(llvm::LLVMContext::MD_alias_scope, own);
      append(llvm::LLVMContext::MD_noalias, others);
    }
  }

  llvm::Function& m_entry;
  std::map<std::uint64_t, captured_pointer> m_pointers; ///< By offset.
  std::vector<access> m_accesses;
};

} // namespace

std::string assume_pointers_apart(llvm::Function& entry) {
  return entry.getInstructionCount() <= most_instructions ? separation(entry).assume() : std::string();
}

} // namespace falx::lowering::ptx
