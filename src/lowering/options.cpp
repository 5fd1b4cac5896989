#include "lowering/options.hpp"

#include <llvm/ADT/StringRef.h>
#include <llvm/ADT/Twine.h>
#include <llvm/Support/ErrorHandling.h>

namespace falx::lowering {
namespace {

bool assign(unsigned& number, llvm::StringRef text) { return !text.getAsInteger(10, number); }

bool assign(bool& flag, llvm::StringRef text) {
  flag = text == "1";
  return flag || text == "0";
}

bool assign(std::string& value, llvm::StringRef text) {
  value = text;
  return true;
}

template <typename Element> bool assign(std::vector<Element>& list, llvm::StringRef text) {
  return assign(list.emplace_back(), text);
}

bool assign_request(falx::targets::requests& requests, llvm::StringRef name, llvm::StringRef text) {
  const auto [target_name, member] = name.split('_');
  const falx::targets::descriptor* target = falx::targets::find(target_name);
  if (target == nullptr) return false;
  falx::targets::request& request = requests[target->id];
  if (member == "levels") return assign(request.levels, text);
  return member == "named" ? assign(request.named, text) : member.empty() && assign(request.wanted, text);
}

} // namespace

options parse_options(std::span<const std::string> words) {
  options result;
  for (const llvm::StringRef word : words) {
    const auto [name, text] = word.split('=');
#define FALX_OPTION(member) (name == #member && assign(result.member, text))
    if (!(FALX_OPTION(optimisation) || FALX_OPTION(debug_info) || FALX_OPTION(fast_math) || FALX_OPTION(contract) ||
          FALX_OPTION(ids_fit_in_int) || FALX_OPTION(vectorise) || FALX_OPTION(resource_directory) ||
          FALX_OPTION(rocm_libraries) || FALX_OPTION(dump_directory) || FALX_OPTION(disabled) || FALX_OPTION(verify) ||
          FALX_OPTION(show) || assign_request(result.targets, name, text)))
      llvm::reportFatalUsageError("falx: '" + word + "' is not an option of this version");
#undef FALX_OPTION
  }
  return result;
}

} // namespace falx::lowering
