#include "lowering/isolate.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace falx::lowering {
namespace {

void visit(llvm::Value* value, llvm::SmallPtrSetImpl<llvm::Constant*>& seen,
           std::vector<llvm::GlobalObject*>& objects) {
  auto* constant = llvm::dyn_cast_or_null<llvm::Constant>(value);
  if (constant == nullptr || llvm::isa<llvm::ConstantData>(constant) || !seen.insert(constant).second) return;
  if (auto* function = llvm::dyn_cast<llvm::Function>(constant)) {
    for (llvm::Instruction& instruction : llvm::instructions(*function))
      for (llvm::Value* operand : instruction.operands()) visit(operand, seen, objects);
  } else {
    for (llvm::Value* operand : constant->operands()) visit(operand, seen, objects);
  }
  if (auto* object = llvm::dyn_cast<llvm::GlobalObject>(constant)) objects.push_back(object);
}

llvm::GlobalObject* declare_like(const llvm::GlobalObject& original, llvm::Module& module) {
  if (const auto* function = llvm::dyn_cast<llvm::Function>(&original)) {
    auto* copy =
        llvm::Function::Create(function->getFunctionType(), function->getLinkage(), function->getName(), module);
    copy->setAttributes(function->getAttributes());
    return copy;
  }
  const auto& variable = llvm::cast<llvm::GlobalVariable>(original);
  auto* copy =
      new llvm::GlobalVariable(module, variable.getValueType(), variable.isConstant(), variable.getLinkage(), nullptr,
                               variable.getName(), nullptr, variable.getThreadLocalMode(), variable.getAddressSpace());
  copy->setAlignment(variable.getAlign());
  return copy;
}

} // namespace

std::vector<llvm::GlobalObject*> reached_from(llvm::Constant& root) {
  llvm::SmallPtrSet<llvm::Constant*, 32> seen;
  std::vector<llvm::GlobalObject*> objects;
  visit(&root, seen, objects);
  return objects;
}

// Not CloneModule, which would declare every function of the file for each of its kernels.
std::unique_ptr<llvm::Module> isolate(llvm::Function& kernel) {
  const llvm::Module& source = *kernel.getParent();
  auto module = std::make_unique<llvm::Module>(source.getSourceFileName(), source.getContext());
  module->setDataLayout(source.getDataLayout());
  module->setTargetTriple(source.getTargetTriple());
  const std::vector<llvm::GlobalObject*> reached = reached_from(kernel);
  llvm::ValueToValueMapTy copies;
  for (const llvm::GlobalObject* object : reached) copies[object] = declare_like(*object, *module);
  for (const llvm::GlobalObject* object : reached) {
    if (object->isDeclaration()) continue;
    if (const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(object)) {
      llvm::cast<llvm::GlobalVariable>(copies[object])
          ->setInitializer(llvm::MapValue(variable->getInitializer(), copies));
      continue;
    }
    const auto* original = llvm::cast<llvm::Function>(object);
    auto* copy = llvm::cast<llvm::Function>(copies[object]);
    for (auto [from, to] : llvm::zip(original->args(), copy->args())) copies[&from] = &to;
    llvm::SmallVector<llvm::ReturnInst*> returns;
    llvm::CloneFunctionInto(copy, original, copies, llvm::CloneFunctionChangeType::ClonedModule, returns);
  }
  return module;
}

} // namespace falx::lowering
