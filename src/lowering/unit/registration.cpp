#include "lowering/unit/registration.hpp"

#include "lowering/unit/bitcode.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace falx::lowering {
namespace {

/// Kernels are registered before all of a program's constructors, and removed after all of its destructors. Programs
/// may use priorities from 101, and some use lower ones.
constexpr int registration_priority = 0;

llvm::GlobalVariable* add_private(llvm::Module& host, llvm::Constant* value, bool constant, llvm::StringRef name) {
  auto* variable =
      new llvm::GlobalVariable(host, value->getType(), constant, llvm::GlobalValue::PrivateLinkage, value, name);
  llvm::GlobalValue::SanitizerMetadata plain;
  plain.NoAddress = plain.NoHWAddress = true;
  variable->setSanitizerMetadata(plain);
  return variable;
}

/// Gives a function that is called through a pointer its landing pad, if AArch64's -mbranch-protection has marked the
/// whole object as having them. x86's code generator reads the module's flag itself.
void allow_indirect_calls(llvm::Function& function) {
  constexpr llvm::StringLiteral name = "branch-target-enforcement";
  const auto* flag = llvm::mdconst::extract_or_null<llvm::ConstantInt>(function.getParent()->getModuleFlag(name));
  if (flag != nullptr && !flag->isZero()) function.addFnAttr(name);
}

/// Links one module of CPU code into the host's, and appends its entries to `functions`.
void link_host_code(llvm::Linker& linker, llvm::Module& host, const host_code& code,
                    std::vector<llvm::Constant*>& functions) {
  // Linked under names that nothing in the host's module can have.
  const auto linked_name = [](const std::string& name) { return "falx.new." + name; };
  auto module = from_bitcode(code.bitcode, host.getContext());
  for (const std::string& name : code.functions)
    if (llvm::Function* function = module->getFunction(name)) function->setName(linked_name(name));
  if (linker.linkInModule(std::move(module))) llvm::reportFatalInternalError("falx: cannot link CPU code");

  const std::size_t first = functions.size();
  for (const std::string& name : code.functions) functions.push_back(host.getFunction(linked_name(name)));
  for (auto [constant, name] : llvm::zip(llvm::drop_begin(functions, first), code.functions)) {
    auto* function = llvm::cast<llvm::Function>(constant);
    function->setLinkage(llvm::GlobalValue::InternalLinkage);
    function->setName(name);
    allow_indirect_calls(*function);
  }
}

void merge_copies_of_variables(llvm::Module& host) {
  llvm::StringMap<llvm::GlobalVariable*> firsts;
  for (llvm::GlobalVariable& copy : llvm::make_early_inc_range(host.globals())) {
    if (!copy.hasAttribute(original_name_mark)) continue;
    const auto [entry, is_first] = firsts.try_emplace(copy.getAttribute(original_name_mark).getValueAsString(), &copy);
    copy.setAttributes(copy.getAttributes().removeAttribute(host.getContext(), original_name_mark));
    if (is_first) continue;
    llvm::GlobalVariable& first = *entry->second;
    first.setAlignment(
        std::max(first.getPointerAlignment(host.getDataLayout()), copy.getPointerAlignment(host.getDataLayout())));
    copy.replaceAllUsesWith(&first);
    copy.eraseFromParent();
  }
}

llvm::Constant* add_host_functions(llvm::Module& host, const compiled_unit& unit) {
  auto* pointer = llvm::PointerType::getUnqual(host.getContext());
  if (unit.host_function_count == 0) return llvm::ConstantPointerNull::get(pointer);
  std::vector<llvm::Constant*> functions;
  llvm::Linker linker(host);
  for (const host_code& code : unit.host) link_host_code(linker, host, code, functions);
  merge_copies_of_variables(host);
  auto* array = llvm::ConstantArray::get(llvm::ArrayType::get(pointer, functions.size()), functions);
  return add_private(host, array, true, "falx.functions");
}

llvm::Function* add_call(llvm::Module& host, llvm::StringRef callee, llvm::Constant* unit) {
  llvm::IRBuilder<> builder(host.getContext());
  auto* function = llvm::Function::Create(llvm::FunctionType::get(builder.getVoidTy(), false),
                                          llvm::GlobalValue::InternalLinkage, "falx.call." + callee, host);
  function->setDoesNotThrow();
  allow_indirect_calls(*function);
  builder.SetInsertPoint(llvm::BasicBlock::Create(host.getContext(), "", function));
  builder.CreateCall(host.getOrInsertFunction(callee, builder.getVoidTy(), builder.getPtrTy()), {unit});
  builder.CreateRetVoid();
  return function;
}

} // namespace

llvm::GlobalVariable& add_section_data(llvm::Module& host, llvm::StringRef section, llvm::StringRef bytes) {
  auto* data =
      add_private(host, llvm::ConstantDataArray::getString(host.getContext(), bytes, false), true, "falx.data");
  data->setSection(section);
  data->setAlignment(llvm::Align(8));
  return *data;
}

llvm::Function& add_unit(llvm::Module& host, const compiled_unit& unit, llvm::GlobalVariable& addresses) {
  const std::string table =
      image::encode({.kernels = unit.kernels,
                     .modules = {unit.modules.begin(), unit.modules.end()},
                     .address_count = static_cast<std::uint32_t>(addresses.getValueType()->getArrayNumElements()),
                     .function_count = unit.host_function_count});

  // An image::unit.
  llvm::IRBuilder<> builder(host.getContext());
  llvm::Constant* null = llvm::ConstantPointerNull::get(builder.getPtrTy());
  auto* record = add_private(host,
                             llvm::ConstantStruct::getAnon({&add_section_data(host, image::table_section, table),
                                                            builder.getInt64(table.size()), &addresses,
                                                            add_host_functions(host, unit), null, null}),
                             false, "falx.unit");

  llvm::Function* constructor = add_call(host, "__falx_register_unit", record);
  llvm::appendToGlobalCtors(host, constructor, registration_priority);
  if (llvm::any_of(host, [](const llvm::Function& each) { return each.getName().starts_with("__falx_maths_"); }))
    llvm::appendToGlobalCtors(host, add_call(host, "__falx_register_maths", record), registration_priority);
  llvm::appendToGlobalDtors(host, add_call(host, "__falx_unregister_unit", record), registration_priority);
  return *constructor;
}

} // namespace falx::lowering
