#include "lowering/unit/kept_file.hpp"

#include "lowering/transforms/newer_bitcode.hpp"
#include "support/llvm_versions.hpp"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Support/JSON.h>

namespace falx::lowering {
namespace {

struct module_header {
  std::uint64_t bitcode_bytes = 0;
  targets::parse_conditions conditions;
};

/// The first module's fields stand among the file's own, and the others' in "more_modules".
struct file_header {
  kept_file file;
  module_header first;
  std::vector<module_header> more;
};

bool fromJSON(const llvm::json::Value& value, module_header& header, llvm::json::Path path) {
  llvm::json::ObjectMapper fields(value, path);
  return fields && fields.map("bitcode_bytes", header.bitcode_bytes) &&
         fields.mapOptional("tested", header.conditions.tested) &&
         fields.mapOptional("dialect", header.conditions.dialect);
}

bool fromJSON(const llvm::json::Value& value, file_header& header, llvm::json::Path path) {
  llvm::json::ObjectMapper fields(value, path);
  kept_file& file = header.file;
  return fields && fields.map("addresses", file.addresses) && fields.map("address_count", file.address_count) &&
         fields.map("settings", file.settings) && fields.map("unfinished", file.unfinished) &&
         fromJSON(value, header.first, path) && fields.mapOptional("more_modules", header.more);
}

llvm::json::Object fields_of(const source_module& module) {
  const targets::parse_conditions& conditions = module.parse.conditions;
  llvm::json::Object tested;
  for (const auto& [name, value] : conditions.tested) tested[name] = value;
  return llvm::json::Object{
      {"bitcode_bytes", module.bitcode.size()}, {"tested", std::move(tested)}, {"dialect", conditions.dialect}};
}

/// LLVM might read such bitcode without complaint, and misunderstand it.
void refuse_if_newer(llvm::MemoryBufferRef bitcode) {
  const std::optional<unsigned> writer = newer_writer_of(bitcode);
  if (!writer) return;
  llvm::ExitOnError("falx++: error: ")(llvm::createStringError(
      "an object that uses SYCL_EXTERNAL was compiled with LLVM %u, which this Falx's LLVM %u cannot read; link with "
      "the falx++ that compiled it, or compile it again with this one",
      *writer, llvm_versions::major));
}

} // namespace

std::string encode(const kept_file& file) {
  llvm::json::Object header = fields_of(file.modules.front());
  header["addresses"] = file.addresses;
  header["address_count"] = file.address_count;
  header["settings"] = file.settings;
  header["unfinished"] = file.unfinished;
  llvm::json::Array more;
  for (const source_module& module : llvm::drop_begin(file.modules)) more.push_back(fields_of(module));
  header["more_modules"] = std::move(more);

  std::string bytes;
  llvm::raw_string_ostream out(bytes);
  out << llvm::json::Value(std::move(header)) << '\n';
  for (const source_module& module : file.modules) out << module.bitcode;
  return bytes;
}

std::vector<kept_file> decode_kept_files(llvm::StringRef section) {
  const llvm::ExitOnError checked("falx++: error: an object's device code is damaged; build it again: ");
  std::vector<kept_file> files;
  while (!(section = section.ltrim('\0')).empty()) {
    const auto [line, rest] = section.split('\n');
    file_header header = checked(llvm::json::parse<file_header>(line));
    section = rest;
    header.more.insert(header.more.begin(), header.first);
    for (const module_header& module : header.more) {
      const llvm::StringRef bitcode = section.take_front(module.bitcode_bytes);
      refuse_if_newer({bitcode, "device code"});
      checked(llvm::getBitcodeModuleList({bitcode, "device code"}));
      header.file.modules.push_back({bitcode.str(), {module.conditions}});
      section = section.substr(module.bitcode_bytes);
    }
    files.push_back(std::move(header.file));
  }
  return files;
}

} // namespace falx::lowering
