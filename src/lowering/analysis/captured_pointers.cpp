#include "lowering/analysis/captured_pointers.hpp"

#include "lowering/analysis/accesses.hpp"
#include "lowering/analysis/arguments.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>

namespace falx::lowering {
namespace {

/// Returns nothing if the address may come from anything but a captured pointer.
llvm::SmallVector<std::uint64_t, 1> origins_of(const llvm::Value* address) {
  llvm::SmallVector<const llvm::Value*> objects;
  llvm::getUnderlyingObjects(address, objects, nullptr, 0);
  llvm::SmallVector<std::uint64_t, 1> origins;
  for (const llvm::Value* object : objects) {
    const auto* capture = llvm::dyn_cast<llvm::LoadInst>(object);
    const auto offset = capture != nullptr ? argument_offset(*capture) : std::nullopt;
    if (!offset) return {};
    origins.push_back(*offset);
  }
  return origins;
}

} // namespace

captured_pointers::captured_pointers(llvm::Function& kernel) {
  for (llvm::Instruction& instruction : llvm::instructions(kernel)) {
    const llvm::Value* address = address_of(instruction);
    if (address == nullptr) continue;
    access found{&instruction, origins_of(address)};
    for (const std::uint64_t offset : found.origins) {
      pointer& origin = pointers[offset];
      if (!instruction.mayWriteToMemory()) continue;
      origin.written = true;
      origin.after_writes.add(instruction);
    }
    if (!found.origins.empty()) accesses.push_back(std::move(found));
  }
}

bool captured_pointers::noalias_would_free_a_load() const {
  return llvm::any_of(accesses, [&](const access& each) {
    const auto* load = llvm::dyn_cast<llvm::LoadInst>(each.instruction);
    if (load == nullptr || !load->isSimple() || load->hasMetadata(llvm::LLVMContext::MD_invariant_load)) return false;
    return llvm::any_of(pointers, [&](const auto& other) {
      return !llvm::is_contained(each.origins, other.first) && other.second.after_writes.includes(*load);
    });
  });
}

} // namespace falx::lowering
