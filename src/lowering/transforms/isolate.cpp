#include "lowering/transforms/isolate.hpp"

#include "lowering/analysis/reachability.hpp"

#include <llvm/Transforms/Utils/Cloning.h>

namespace falx::lowering {
namespace {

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

// This does not use CloneModule, which would declare every function of the file for each of its kernels.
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
