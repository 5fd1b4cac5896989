#include "lowering/spirv/translator/passes/rebuild.hpp"

#include "lowering/spirv/outcome.hpp"
#include "lowering/spirv/translator/common/builtin_calls.hpp"
#include "lowering/spirv/translator/passes/rebuild_body.hpp"

#include <llvm/Analysis/ConstantFolding.h>

namespace falx::lowering::spirv {
namespace {

/// A SPIR-V instruction has at most 65535 words, so a long constant is an array of rows.
constexpr std::size_t row_words = 4096;

llvm::Constant* words_of(llvm::GlobalVariable& variable) {
  const llvm::DataLayout& layout = variable.getDataLayout();
  llvm::LLVMContext& context = variable.getContext();
  std::vector<std::uint64_t> words(
      std::max<std::uint64_t>(llvm::divideCeil(layout.getTypeAllocSize(variable.getValueType()), 8), 1));
  for (auto [index, word] : llvm::enumerate(words)) {
    const llvm::Constant* read = llvm::ConstantFoldLoadFromConst(
        variable.getInitializer(), llvm::Type::getInt64Ty(context), llvm::APInt(64, index * 8), layout);
    if (!llvm::isa_and_present<llvm::ConstantInt, llvm::UndefValue>(read))
      throw refusal("the constant " + variable.getName() + " holds more than plain bytes");
    if (const auto* number = llvm::dyn_cast<llvm::ConstantInt>(read)) word = number->getZExtValue();
  }
  if (words.size() <= row_words) return llvm::ConstantDataArray::get(context, words);
  words.resize(llvm::alignTo(words.size(), row_words));
  std::vector<llvm::Constant*> rows;
  for (std::size_t at = 0; at < words.size(); at += row_words)
    rows.push_back(llvm::ConstantDataArray::get(context, llvm::ArrayRef(words).slice(at, row_words)));
  return llvm::ConstantArray::get(llvm::ArrayType::get(rows[0]->getType(), rows.size()), rows);
}

llvm::GlobalVariable* rebuild_variable(llvm::GlobalVariable& old, rebuilt_kernel& result) {
  if (old.isDeclaration()) throw refusal("it uses the variable " + old.getName() + ", which has no value here");
  const bool local = old.getAddressSpace() == local_space;
  const std::uint64_t bytes = old.getDataLayout().getTypeAllocSize(old.getValueType());
  const llvm::Align alignment = std::max(
      old.getAlign().value_or(old.getDataLayout().getABITypeAlign(old.getValueType())), llvm::Align(local ? 4 : 8));
  llvm::Constant* value =
      local ? llvm::UndefValue::get(storage_for(old.getContext(), bytes, alignment)) : words_of(old);
  // Unless its name starts with the kernel's and a dot, PoCL gives all groups one copy of a local variable.
  const std::string name =
      std::string(entry_point) + (local ? ".local_" : "_constant_") + std::to_string(result.module->global_size());
  auto* variable =
      new llvm::GlobalVariable(*result.module, value->getType(), !local, llvm::GlobalValue::InternalLinkage, value,
                               name, nullptr, llvm::GlobalValue::NotThreadLocal, local ? local_space : global_space);
  variable->setAlignment(alignment);
  if (local) result.static_local_bytes = llvm::alignTo(result.static_local_bytes, alignment) + bytes;
  return variable;
}

/// Keeps the parameters that the entry uses, and returns the flags that tell the runtime which those are.
std::uint64_t choose_parameters(llvm::Function& entry, unsigned dimensions, bool uses_printf_buffer,
                                std::vector<llvm::Argument*>& kept) {
  std::uint64_t flags = 0;
  const auto offer = [&](unsigned first, unsigned count, std::uint64_t flag, bool needed = false) {
    const auto group = llvm::make_pointer_range(llvm::make_range(entry.getArg(first), entry.getArg(first) + count));
    if (!needed && llvm::all_of(group, std::mem_fn(&llvm::Value::use_empty))) return;
    llvm::append_range(kept, group);
    flags |= flag;
  };
  for (unsigned word = 0; word < image::spirv_word_count; ++word) offer(word, 1, std::uint64_t{1} << word);
  offer(arguments_parameter, 1, image::spirv_takes_arguments);
  offer(first_size_parameter, dimensions, image::spirv_takes_sizes);
  offer(local_parameter, 2, image::spirv_takes_local);
  offer(printf_buffer_parameter, 2, image::spirv_takes_printf_buffer, uses_printf_buffer);
  return flags;
}

llvm::Function* declare(llvm::Function& old, llvm::ArrayRef<llvm::Argument*> parameters, bool is_entry,
                        rebuilt_globals& globals) {
  builder types_of(old.getContext());
  std::vector<llvm::Type*> types;
  for (const llvm::Argument* parameter : parameters) types.push_back(globals.type_of(parameter, parameter->getType()));
  if (globals.uses_printf_buffer && !is_entry)
    types.insert(types.end(), {types_of.getInt64Ty(), types_of.getInt32Ty()});
  auto* type = llvm::FunctionType::get(globals.type_of(&old, old.getReturnType()), types, false);
  const std::string name = is_entry ? entry_point : "function_" + std::to_string(globals.module.size());
  auto* function = llvm::Function::Create(
      type, is_entry ? llvm::GlobalValue::ExternalLinkage : llvm::GlobalValue::InternalLinkage, name, globals.module);
  function->setCallingConv(is_entry ? llvm::CallingConv::SPIR_KERNEL : llvm::CallingConv::SPIR_FUNC);
  for (auto [from, to] : llvm::zip(parameters, function->args())) globals.mapped[from] = &to;
  globals.mapped[&old] = function;
  return function;
}

} // namespace

llvm::Type* rebuilt_globals::type_of(const llvm::Value* value, llvm::Type* old) const {
  if (!is_legal_scalar(old)) throw refusal("it computes with the type " + text_of(*old));
  return old->isPointerTy() ? llvm::PointerType::get(old->getContext(), spaces.space_of(value)) : old;
}

llvm::ArrayType* storage_for(llvm::LLVMContext& context, std::uint64_t bytes, llvm::Align alignment) {
  const std::uint64_t unit = std::min<std::uint64_t>(alignment.value(), 8);
  return llvm::ArrayType::get(llvm::Type::getIntNTy(context, unit * 8),
                              std::max<std::uint64_t>(llvm::divideCeil(bytes, unit), 1));
}

rebuilt_kernel rebuild(llvm::Function& entry, unsigned dimensions) {
  llvm::Module& source = *entry.getParent();
  rebuilt_kernel result{std::make_unique<llvm::Module>("kernel", source.getContext())};
  const space_analysis spaces(source);
  rebuilt_globals globals{*result.module, spaces, source.getFunction("__falx_spirv_printf_buffer") != nullptr};
  for (llvm::GlobalVariable& variable : source.globals())
    globals.mapped[&variable] = rebuild_variable(variable, result);

  for (llvm::Function& function : source) {
    if (builtin_name(function).starts_with("__spirv_GroupNonUniform")) result.level = 13;
    if (!function.isDeclaration() && &function != &entry)
      declare(function, llvm::to_vector(llvm::make_pointer_range(function.args())), false, globals);
  }
  std::vector<llvm::Argument*> parameters;
  result.flags = choose_parameters(entry, dimensions, globals.uses_printf_buffer, parameters);
  declare(entry, parameters, true, globals)
      ->setMetadata("reqd_work_group_size", entry.getMetadata("reqd_work_group_size"));
  if ((result.flags & image::spirv_takes_local) != 0)
    llvm::cast<llvm::Argument>(globals.mapped[entry.getArg(local_parameter)])
        ->addAttr(llvm::Attribute::getWithAlignment(source.getContext(), llvm::Align(image::spirv_local_alignment)));

  for (llvm::Function& function : source)
    if (!function.isDeclaration()) rebuild_body(function, globals);
  return result;
}

} // namespace falx::lowering::spirv
