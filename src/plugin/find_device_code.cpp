#include "lowering/marks.hpp"
#include "plugin/annotations.hpp"
#include "plugin/device_code.hpp"
#include "plugin/reach.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IRBuilder.h>

namespace falx::plugin {
namespace {

namespace marks = lowering::marks;

/// The arguments are those of `kernel_entry`'s annotation.
void read_entry(const annotation& entry, found_kernel& found) {
  found.kernel.function = entry.function;
  found.slot = entry.arguments[0];
  found.name_key = entry.arguments[1];
  image::kernel& described = found.kernel.description;
  described.kind = static_cast<image::kernel_kind>(entry.number(2));
  described.dimensions = entry.number(3);
  described.argument_bytes = entry.number(4);
  described.argument_alignment = entry.number(5);
}

/// Returns what is wrong, if anything.
std::string read_group_size(const annotation& attribute, image::kernel& described) {
  std::vector<std::uint64_t> sizes;
  for (std::size_t i = 0; i < attribute.arguments.size(); ++i)
    sizes.push_back(std::min<std::uint64_t>(attribute.number(i), UINT32_MAX)); // No device takes even that many.
  if (llvm::is_contained(sizes, 0)) return "has a reqd_work_group_size that is not a positive integer";

  // Older code always gives three sizes, with ones before or after the real ones.
  while (sizes.size() > described.dimensions && sizes.front() == 1) sizes.erase(sizes.begin());
  while (sizes.size() > described.dimensions && sizes.back() == 1) sizes.pop_back();
  // Without groups of its own, a kernel needs only a device that could have that size.
  const bool has_groups = described.kind == image::kernel_kind::nd_range && !described.walks_range;
  if (has_groups ? sizes.size() != described.dimensions : sizes.size() > 3)
    return "has " + std::to_string(described.dimensions) + " dimensions, but its reqd_work_group_size gives " +
           std::to_string(attribute.arguments.size());
  described.required_group_size = {1, 1, 1};
  std::copy(sizes.rbegin(), sizes.rend(), described.required_group_size.begin());
  return {};
}

std::string read_attribute(const annotation& attribute, found_kernel& found) {
  image::kernel& described = found.kernel.description;
  if (attribute.name == marks::hierarchical) {
    found.kernel.function->addFnAttr(marks::hierarchical);
    described.has_captures = true; // Its body holds the size of its work-groups.
    return {};
  }
  if (attribute.name == "falx.walks_range") {
    described.walks_range = true;
    return {};
  }
  if (attribute.name == "falx.reqd_work_group_size") return read_group_size(attribute, described);
  if (attribute.name == "falx.reqd_sub_group_size") {
    if (attribute.arguments.size() != 1 || attribute.number(0) == 0 || attribute.number(0) > INT32_MAX)
      return "has a reqd_sub_group_size that is not one positive int";
    described.required_sub_group_size = attribute.number(0);
    return {};
  }
  found.declares_aspects = true;
  if (attribute.name == "falx.device_has_mask") { // SYCL_EXT_ONEAPI_FUNCTION_PROPERTY cannot expand to a list.
    described.aspects |= attribute.number(0);
    return {};
  }
  for (std::size_t i = 0; i < attribute.arguments.size(); ++i) {
    const auto aspect = static_cast<sycl::aspect>(std::min<std::uint64_t>(attribute.number(i), INT_MAX));
    if (image::name_of(aspect).empty()) return "has a device_has that is not a list of aspects";
    described.aspects |= image::bit(aspect);
  }
  return {};
}

using attribute_map = llvm::DenseMap<const llvm::GlobalValue*, std::vector<const annotation*>>;

/// The headers call the user's function object some way below the entry point, so the nearest of each attribute counts.
void apply_attributes(const attribute_map& attributes, found_kernel& found, device_code& code) {
  if (attributes.empty()) return;
  llvm::StringSet<> seen;
  for (const llvm::GlobalValue* reached : reachable_from(found.kernel.function))
    for (const annotation* attribute : attributes.lookup(reached)) {
      if (!seen.insert(attribute->name).second) continue;
      if (const std::string fault = read_attribute(*attribute, found); !fault.empty())
        code.diagnostics.push_back(error_at(found, fault));
    }
}

/// Whether the types are the same, but for parameters of 32 bits that the definition takes in 64. The headers' operands
/// are structures of one word, which AArch64 passes so.
bool fits(const llvm::FunctionType& declared, const llvm::FunctionType& defined) {
  return declared.getReturnType() == defined.getReturnType() && !declared.isVarArg() &&
         std::ranges::equal(declared.params(), defined.params(), [](llvm::Type* given, llvm::Type* taken) {
           return given == taken || (given->isIntegerTy(32) && taken->isIntegerTy(64));
         });
}

void redirect(llvm::Function& declaration, llvm::Function& definition) {
  for (llvm::User* user : llvm::to_vector(declaration.users())) {
    auto* call = llvm::dyn_cast<llvm::CallBase>(user);
    if (call == nullptr || call->getCalledFunction() != &declaration) continue;
    for (llvm::Use& argument : call->args())
      argument = llvm::IRBuilder<>(call).CreateZExt(argument, definition.getArg(argument.getOperandNo())->getType());
    call->setCalledFunction(&definition);
  }
  if (declaration.getFunctionType() == definition.getFunctionType()) declaration.replaceAllUsesWith(&definition);
}

/// Code for other compilers often declares a target's functions itself, with parameter types of its own. Such a
/// declaration takes the definition from our headers that has the same name, and whose type in the IR fits.
void define_redeclarations(llvm::Module& module, llvm::ArrayRef<llvm::Function*> definitions) {
  const auto plain_name = [](const llvm::Function& function) {
    return llvm::StringRef(llvm::demangle(function.getName())).split('(').first.str();
  };
  llvm::StringMap<llvm::Function*> by_name;
  for (llvm::Function* definition : definitions) by_name[plain_name(*definition)] = definition;
  for (llvm::Function& function : module) {
    llvm::Function* definition = function.isDeclaration() ? by_name.lookup(plain_name(function)) : nullptr;
    if (definition != nullptr && fits(*function.getFunctionType(), *definition->getFunctionType()))
      redirect(function, *definition);
  }
}

void mark_bound_variables(const source_facts& facts, device_code& code) {
  for (llvm::GlobalVariable& variable : code.module->globals()) {
    if (!facts.bound_variables.contains(variable.getName())) continue;
    variable.addAttribute(marks::address);
    variable.addAttribute(marks::bytes,
                          std::to_string(code.module->getDataLayout().getTypeAllocSize(variable.getValueType())));
    if (facts.bound_variables.lookup(variable.getName())) variable.addAttribute(marks::constant);
    code.bound_variables.push_back(&variable);
  }
}

} // namespace

lowering::diagnostic error_at(const found_kernel& kernel, const std::string& fault) {
  return {.text = "kernel '" + kernel.source->name + "' " + fault,
          .file = kernel.source->file,
          .line = kernel.source->line};
}

lowering::diagnostic warning_at(const found_kernel& kernel, const std::string& fault) {
  lowering::diagnostic warning = error_at(kernel, fault);
  warning.level = lowering::diagnostic::severity::warning;
  return warning;
}

device_code find_device_code(llvm::Module& module, const source_facts& facts) {
  device_code code{&module};
  const std::vector<annotation> annotations = take_annotations(module);
  llvm::MapVector<const llvm::Function*, found_kernel> kernels;
  attribute_map attributes;
  std::vector<llvm::Function*> redeclarable;
  for (const annotation& each : annotations) {
    llvm::StringRef name = each.name;
    if (std::size_t position = 0; name.consume_front(position_annotation) && llvm::to_integer(name, position)) {
      kernels[each.function].source = &facts.kernels[position];
    } else if (name == "falx.kernel") {
      read_entry(each, kernels[each.function]);
    } else if (name == "falx.redeclarable") {
      redeclarable.push_back(each.function);
    } else if (name != marks::external) {
      attributes[each.function].push_back(&each);
    } else if (!each.function->hasFnAttribute(marks::external) && !each.function->isDiscardableIfUnused()) {
      // An inline function is not exported, because every file that calls it has its own copy.
      each.function->addFnAttr(marks::external);
      if (!each.function->isDeclaration()) code.exports.push_back(each.function);
    }
  }

  if (!redeclarable.empty()) define_redeclarations(module, redeclarable);
  mark_bound_variables(facts, code);
  for (auto& [function, found] : kernels) {
    found.kernel.description.name = found.source->name;
    found.kernel.description.has_captures = found.source->has_captures;
    apply_attributes(attributes, found, code);
    code.kernels.push_back(found);
  }
  return code;
}

} // namespace falx::plugin
