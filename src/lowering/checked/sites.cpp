#include "lowering/checked/sites.hpp"

#include "lowering/source_chain.hpp"

#include <llvm/ADT/SmallVectorExtras.h>

namespace falx::lowering::checked {

llvm::GlobalVariable* add_variable(llvm::Module& module, llvm::Constant* value, bool is_constant,
                                   llvm::StringRef name) {
  return new llvm::GlobalVariable(module, value->getType(), is_constant, llvm::GlobalValue::PrivateLinkage, value,
                                  name);
}

llvm::CallInst* call_checker(llvm::IRBuilder<>& b, llvm::StringRef name, llvm::Type* result,
                             llvm::ArrayRef<llvm::Value*> arguments) {
  const auto types = llvm::map_to_vector(arguments, [](const llvm::Value* each) { return each->getType(); });
  llvm::FunctionCallee callee = b.GetInsertBlock()->getModule()->getOrInsertFunction(
      ("__falx_check_" + name).str(), llvm::FunctionType::get(result, types, false));
  auto* function = llvm::cast<llvm::Function>(callee.getCallee());
  function->setDoesNotThrow();
  function->addFnAttr(llvm::Attribute::NonLazyBind); // This saves the jump through the procedure linkage table.
  return b.CreateCall(callee, arguments);
}

site_table::site_table(llvm::Module& module) : m_module(module), m_builder(module.getContext()) {
  llvm::Type* byte = m_builder.getInt8Ty();
  llvm::Type* cache = llvm::ArrayType::get(m_builder.getInt64Ty(), std::size(image::checked_site{}.cache));
  m_type = llvm::StructType::get(m_builder.getPtrTy(), byte, byte, byte, cache);
  m_placeholder = new llvm::GlobalVariable(module, m_type, false, llvm::GlobalValue::ExternalLinkage, nullptr);
}

llvm::Constant* site_table::add(const llvm::Instruction& place, image::checked_operation operation,
                                image::checked_scope scope, std::uint8_t order) {
  m_sites.push_back(
      llvm::ConstantStruct::get(m_type, frames_of(place), m_builder.getInt8(static_cast<std::uint8_t>(operation)),
                                m_builder.getInt8(static_cast<std::uint8_t>(scope)), m_builder.getInt8(order),
                                llvm::Constant::getNullValue(m_type->elements().back())));
  return llvm::ConstantExpr::getGetElementPtr(m_type, m_placeholder, m_builder.getInt64(m_sites.size() - 1));
}

void site_table::finish() {
  llvm::Constant* all = llvm::ConstantArray::get(llvm::ArrayType::get(m_type, m_sites.size()), m_sites);
  m_placeholder->replaceAllUsesWith(add_variable(m_module, all, false, "falx.sites"));
  m_placeholder->eraseFromParent();
}

llvm::Constant* site_table::frames_of(const llvm::Instruction& place) {
  llvm::Constant* caller = llvm::ConstantPointerNull::get(m_builder.getPtrTy());
  for (const std::vector<source_frame> chain = source_chain(place); const source_frame& frame : llvm::reverse(chain)) {
    // An image::checked_frame. LLVM keeps one copy of each constant, so equal frames are found by its address.
    llvm::Constant* value =
        llvm::ConstantStruct::getAnon({text(frame.function), text(frame.file), caller, m_builder.getInt32(frame.line),
                                       m_builder.getInt32(frame.column)});
    llvm::Constant*& known = m_frames[value];
    if (known == nullptr) known = add_variable(m_module, value, true, "falx.frame");
    caller = known;
  }
  return caller;
}

llvm::Constant* site_table::text(llvm::StringRef contents) {
  llvm::Constant*& known = m_texts[contents];
  if (known == nullptr) known = m_builder.CreateGlobalString(contents, "falx.text", 0, &m_module);
  return known;
}

} // namespace falx::lowering::checked
