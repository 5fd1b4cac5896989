#include "lowering/unit/linking.hpp"

#include "image/sections.hpp"
#include "lowering/marks.hpp"
#include "lowering/neutral/neutral.hpp"
#include "lowering/pipeline.hpp"
#include "lowering/transforms/half_fma.hpp"
#include "lowering/unit/bitcode.hpp"
#include "lowering/unit/kept_file.hpp"
#include "lowering/unit/registration.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/xxhash.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace falx::lowering {
namespace {

/// Adds the symbol that stands for a SYCL_EXTERNAL function in the host's link. It is named so that the linker's
/// "undefined reference" explains itself.
llvm::GlobalVariable* add_marker(llvm::Module& host, const std::string& function, bool defined) {
  auto* type = llvm::Type::getInt8Ty(host.getContext());
  auto* marker = new llvm::GlobalVariable(
      host, type, true, defined ? llvm::GlobalValue::WeakAnyLinkage : llvm::GlobalValue::ExternalLinkage,
      defined ? llvm::Constant::getNullValue(type) : nullptr, "SYCL_EXTERNAL " + llvm::demangle(function));
  marker->setVisibility(llvm::GlobalValue::HiddenVisibility);
  return marker;
}

/// The file's module that suits the variant, or null if there is none. Where the variant's own level was not built, the
/// source of another level serves if its code would run there.
const source_module* module_for(const kept_file& file, const targets::variant& wanted) {
  for (const source_module& module : file.modules)
    if (module.parse.conditions.serves(wanted)) return &module;
  const auto runs_on = image::descriptor_of(wanted.target->id).runs_on;
  const source_module* earlier = nullptr;
  for (const targets::variant& built : targets::variants_of(parse_options(file.settings).targets))
    if (built.target == wanted.target && built.level != wanted.level && runs_on({built.level}, {wanted.level}))
      earlier = module_for(file, built);
  return earlier;
}

/// Marks the functions that the file exports as unavailable, where `user` calls them.
void mark_unavailable(const kept_file& file, llvm::Module& user) {
  const auto module = from_bitcode(file.modules.front().bitcode, user.getContext());
  for (const llvm::Function& function : *module) {
    llvm::Function* import = user.getFunction(function.getName());
    if (function.hasFnAttribute(marks::external) && !function.isDeclaration() && import != nullptr &&
        import->isDeclaration())
      import->addFnAttr(marks::unavailable);
  }
}

/// A finished unit's addresses are its own and then those of every other file, so the indices of this module's
/// variables move up by `first_address`.
std::unique_ptr<llvm::Module> load_exports(const source_module& source, std::uint64_t first_address,
                                           llvm::LLVMContext& context) {
  auto module = from_bitcode(source.bitcode, context);
  keep_kernels(*module, [](std::uint32_t) { return false; });
  for (llvm::GlobalVariable& variable : module->globals()) {
    std::uint64_t index = 0;
    if (!variable.hasAttribute(marks::address)) continue;
    llvm::to_integer(variable.getAttribute(marks::address).getValueAsString(), index);
    variable.addAttribute(marks::address, std::to_string(first_address + index));
    // These variables are only declared, and the linker merges declarations by name.
    if (variable.hasAttribute(marks::internal))
      variable.setName(variable.getName() + "." + llvm::Twine(first_address + index));
  }
  // The linker would drop a whole group whose name the other module knows, though it holds none of its members.
  for (llvm::GlobalObject& object : module->global_objects()) object.setComdat(nullptr);
  // Of several definitions, as of an inline function, any one serves.
  for (llvm::Function& function : *module)
    if (!function.isDeclaration() && !function.hasLocalLinkage())
      function.setLinkage(llvm::GlobalValue::WeakODRLinkage);
  if (auto* flags = module->getModuleFlagsMetadata()) flags->eraseFromParent();
  return module;
}

/// Fills `addresses` from the sources' arrays, before the constructor registers it.
void gather_addresses(llvm::Function& constructor, llvm::GlobalVariable& addresses,
                      llvm::ArrayRef<const kept_file*> sources) {
  llvm::IRBuilder<> builder(&constructor.front().front());
  std::uint64_t first = 0;
  for (const kept_file* source : sources) {
    auto* array = constructor.getParent()->getOrInsertGlobal(source->addresses, builder.getPtrTy());
    array->setVisibility(llvm::GlobalValue::HiddenVisibility);
    builder.CreateMemCpy(builder.CreateConstGEP1_64(builder.getPtrTy(), &addresses, first), {}, array, {},
                         source->address_count * sizeof(void*));
    first += source->address_count;
  }
}

/// Object files of earlier releases call two built-ins by other names.
void rename_old_builtins(llvm::Module& module) {
  for (const std::string bits : {"32", "64"})
    if (llvm::Function* old = module.getFunction("__falx_steady_" + bits))
      old->replaceAllUsesWith(
          module.getOrInsertFunction("__falx_launch_constant_" + bits, old->getFunctionType()).getCallee());
}

/// Links the waiting kernels of the first file with the exports of the others. `chosen` holds each file's module, or
/// null where it has none for the target. Returns null if they cannot be linked.
std::unique_ptr<llvm::Module> link_modules(llvm::ArrayRef<const kept_file*> files,
                                           llvm::ArrayRef<const source_module*> chosen, llvm::LLVMContext& context) {
  auto module = from_bitcode(chosen.front()->bitcode, context);
  keep_kernels(*module, [&](std::uint32_t slot) { return llvm::is_contained(files.front()->unfinished, slot); });
  std::uint64_t first_address = 0;
  for (std::size_t i = 1; i < files.size(); ++i) {
    first_address += files[i - 1]->address_count;
    if (chosen[i] == nullptr) continue;
    auto exports = load_exports(*chosen[i], first_address, context);
    // Debian's Clang and conda-forge's name different vendors, of which the linker would warn.
    exports->setTargetTriple(module->getTargetTriple());
    if (llvm::Linker::linkModules(*module, std::move(exports))) return nullptr;
  }
  for (const auto [file, its_module] : llvm::zip(files, chosen))
    if (its_module == nullptr) mark_unavailable(*file, *module);
  rename_old_builtins(*module);
  // Every export was checked when its file was compiled; now they are plain functions.
  for (llvm::Function& function : *module) function.removeFnAttr(marks::external);
  return module;
}

void finish_unit(const kept_file& waiting, llvm::ArrayRef<kept_file> all, const std::string& resource_directory,
                 llvm::Module& host, std::vector<diagnostic>& diagnostics) {
  options settings = parse_options(waiting.settings);
  settings.resource_directory = resource_directory;
  std::vector<const kept_file*> sources{&waiting};
  std::uint64_t address_count = waiting.address_count;
  for (const kept_file& other : all) {
    if (&other == &waiting) continue;
    sources.push_back(&other);
    address_count += other.address_count;
    settings.contract &= parse_options(other.settings).contract;
  }

  // Variants that take the same module from every file share one linked module.
  std::vector<std::vector<const source_module*>> choices;
  std::vector<source_module> linked;
  for (const targets::variant& variant : targets::variants_of(settings.targets)) {
    std::vector<const source_module*> chosen;
    for (const kept_file* source : sources) chosen.push_back(module_for(*source, variant));
    const std::size_t position = llvm::find(choices, chosen) - choices.begin();
    if (position == choices.size()) {
      llvm::LLVMContext context;
      const auto module = link_modules(sources, chosen, context);
      if (module == nullptr)
        return diagnostics.push_back({.text = "the device code of the program's files cannot be linked together"});
      host.setTargetTriple(module->getTargetTriple());
      host.setDataLayout(module->getDataLayout());
      linked.push_back({to_bitcode(*module)});
      choices.push_back(std::move(chosen));
    }
    linked[position].parse.variants.push_back(variant);
  }

  const compiled_unit unit = compile_unit(linked, settings);
  llvm::append_range(diagnostics, unit.diagnostics);
  if (unit.diagnostics.has_error()) return;

  auto* type = llvm::ArrayType::get(llvm::PointerType::getUnqual(host.getContext()), address_count);
  auto* addresses = new llvm::GlobalVariable(host, type, false, llvm::GlobalValue::PrivateLinkage,
                                             llvm::Constant::getNullValue(type), "falx.addresses");
  gather_addresses(add_unit(host, unit, *addresses), *addresses, sources);
}

} // namespace

void keep_for_linking(llvm::Module& host, llvm::ArrayRef<source_module> modules, llvm::ArrayRef<std::string> settings,
                      llvm::ArrayRef<std::string> exports, const compiled_unit& unit, llvm::GlobalVariable& addresses) {
  // One source that is compiled twice can give the same device code, but not the same strong symbols.
  addresses.setName("__falx_addresses_" + llvm::utohexstr(llvm::xxh3_64bits(modules.front().bitcode)) +
                    llvm::getUniqueModuleId(&host));
  addresses.setLinkage(llvm::GlobalValue::WeakAnyLinkage);
  addresses.setVisibility(llvm::GlobalValue::HiddenVisibility);

  kept_file file{addresses.getName().str(), addresses.getValueType()->getArrayNumElements(), settings, {}, modules};
  for (const image::kernel& kernel : unit.kernels)
    if (kernel.unfinished) file.unfinished.push_back(kernel.slot);

  std::vector<llvm::GlobalValue*> kept{&add_section_data(host, image::bitcode_section, encode(file)), &addresses};
  for (const std::string& name : exports) kept.push_back(add_marker(host, name, true));
  for (const std::string& name : unit.imports) {
    llvm::GlobalVariable* marker = add_marker(host, name, false);
    kept.push_back(new llvm::GlobalVariable(host, marker->getType(), true, llvm::GlobalValue::PrivateLinkage, marker,
                                            "falx.import"));
  }
  llvm::appendToUsed(host, kept);
}

finished_kernels finish_kernels(llvm::StringRef section, const std::string& resource_directory) {
  const std::vector<kept_file> files = decode_kept_files(section);
  finished_kernels finished;
  llvm::LLVMContext context;
  llvm::Module host("falx finished kernels", context);
  for (const kept_file& each : files)
    if (!each.unfinished.empty()) finish_unit(each, files, resource_directory, host, finished.diagnostics);
  if (host.empty()) return finished;
  widen_half_fma(host);

  const auto machine = make_machine(host.getTargetTriple().str(), "", "", 2);
  finished.object = llvm::ExitOnError("falx++: error: ")(emit(host, *machine, output_kind::object));
  return finished;
}

} // namespace falx::lowering
