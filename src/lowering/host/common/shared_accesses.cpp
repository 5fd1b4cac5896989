#include "lowering/host/common/shared_accesses.hpp"

#include "lowering/analysis/polling.hpp"
#include "lowering/host/common/body.hpp"

#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace falx::lowering::host {
namespace {

enum region : std::uint8_t { captures = 1, own = 2, global = 4, local = 8 };

/// A pointer is followed through at most this many loads.
constexpr unsigned most_loads = 12;

} // namespace

shared_accesses::shared_accesses(Function& body, bool counts_local_memory)
    : m_body(body.arg_size(), own), m_unknown(captures | own | global) {
  m_body[parameter::arguments] = captures;
  if (!counts_local_memory) return;
  m_body[parameter::local_memory] = local;
  if (llvm::PointerMayBeCaptured(body.getArg(parameter::local_memory), /*ReturnCaptures=*/true, ~0U))
    m_unknown |= local;
}

unsigned shared_accesses::regions(const Value* pointer, const context& given, unsigned depth) const {
  llvm::SmallVector<const Value*> objects;
  llvm::getUnderlyingObjects(pointer, objects, nullptr, /*MaxLookup=*/0);
  unsigned found = 0;
  for (const Value* object : objects) {
    if (const auto* argument = llvm::dyn_cast<llvm::Argument>(object))
      found |= given[argument->getArgNo()];
    else if (llvm::isa<llvm::AllocaInst, llvm::Constant>(object))
      found |= own;
    else if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(object); load != nullptr && depth < most_loads)
      found |= regions_of_loaded(*load, given, depth + 1);
    else
      found |= m_unknown;
  }
  return found;
}

unsigned shared_accesses::regions_of_loaded(const llvm::LoadInst& load, const context& given, unsigned depth) const {
  const auto* variable = llvm::dyn_cast<llvm::AllocaInst>(load.getPointerOperand());
  if (variable == nullptr || !llvm::isAllocaPromotable(variable))
    return regions(load.getPointerOperand(), given, depth) == captures ? unsigned{global} : m_unknown;
  // Only a variable that is assigned once is followed, which keeps the search linear.
  const Value* stored = nullptr;
  for (const llvm::User* user : variable->users())
    if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(user))
      if (std::exchange(stored, store->getValueOperand()) != nullptr) return m_unknown;
  return stored != nullptr && stored->getType()->isPointerTy() ? regions(stored, given, depth) : m_unknown;
}

bool shared_accesses::is_shared(const Value* pointer, bool is_volatile, const context& given) const {
  return (regions(pointer, given) & (is_volatile ? local | global : local)) != 0;
}

unsigned shared_accesses::effects(const Instruction& instruction, const context& given) {
  if (const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction)) {
    const Function* callee = call->getCalledFunction();
    if (callee != nullptr && !callee->isDeclaration()) return effects_of_definition(*call, given);
    unsigned found = call->isInlineAsm() && call->mayReadFromMemory() ? access::poll : 0;
    if (call->doesNotAccessMemory()) return found;
    for (unsigned index = 0; index < call->arg_size(); ++index) {
      const Value* argument = call->getArgOperand(index);
      if (!argument->getType()->isPointerTy() || !is_shared(argument, call->isVolatile(), given)) continue;
      found |= (call->onlyWritesMemory(index) ? 0 : access::read) | (call->onlyReadsMemory(index) ? 0 : access::write);
    }
    return found;
  }
  if (!llvm::isa<llvm::LoadInst, llvm::StoreInst, llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(instruction)) return 0;
  const bool is_store = llvm::isa<llvm::StoreInst>(instruction);
  const unsigned polls = may_poll(instruction) ? access::poll : 0;
  if (!is_shared(instruction.getOperand(is_store ? 1 : 0), instruction.isVolatile(), given)) return polls;
  return polls | (instruction.isAtomic() ? access::atomic : is_store ? access::write : access::read);
}

unsigned shared_accesses::effects_of_definition(const llvm::CallBase& call, const context& given) {
  const Function* callee = call.getCalledFunction();
  context passed;
  for (const Value* argument : call.args())
    passed.push_back(argument->getType()->isPointerTy() ? regions(argument, given) : 0);
  if (const auto known = m_functions.find({callee, passed}); known != m_functions.end()) return known->second;
  if (!m_open.insert(callee).second) {
    m_recursive.insert(callee);
    return 0;
  }
  unsigned found = 0;
  for (const Instruction& each : llvm::instructions(*callee)) found |= effects(each, passed);
  m_open.erase(callee);
  return m_functions[{callee, passed}] = found;
}

} // namespace falx::lowering::host
