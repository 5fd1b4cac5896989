#include "driver/targets.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace falx::driver {
namespace {

/// Whether other SYCL compilers may have a target of this name, such as an AMD GPU that is older than Falx supports.
bool is_foreign(llvm::StringRef name) {
  const llvm::StringRef prefixes[] = {"hip:", "hip.", "rocm:", "gfx", "amd_gpu_", "spir64_fpga"};
  return llvm::any_of(prefixes, [&](llvm::StringRef prefix) { return name.starts_with(prefix); });
}

/// Returns false if no target has that name.
bool add_named(std::string_view name, targets::requests& requests, std::vector<std::string>& warnings) {
  for (const targets::descriptor& target : targets::all()) {
    const std::optional<targets::spelling> spelled = target.recognise(name);
    if (!spelled) continue;
    targets::request& request = requests[target.id];
    request.wanted = request.named = true;
    if (spelled->level) request.levels.push_back(*spelled->level);
    if (!spelled->warning.empty()) warnings.push_back(spelled->warning);
    return true;
  }
  return false;
}

void add_defaults(targets::requests& requests) {
  for (const targets::descriptor& target : targets::all())
    if (target.built_by_default) requests[target.id].wanted = true;
}

std::string known_spellings() {
  std::vector<llvm::StringRef> spellings;
  for (const targets::descriptor& target : targets::all()) spellings.emplace_back(target.spellings);
  return llvm::join(spellings, ", ") + ", all (generic) and no-host";
}

} // namespace

void target_set::add(std::string_view list, std::string_view origin, std::vector<std::string>& warnings) {
  llvm::SmallVector<llvm::StringRef> parts;
  llvm::SplitString(llvm::StringRef(list), parts, ",;");
  for (const llvm::StringRef part : parts) {
    std::string name = part.lower();
    std::erase_if(name, [](char letter) { return llvm::isSpace(letter) || letter == '"' || letter == '\''; });
    if (name.empty()) continue;
    if (llvm::is_contained({"no-host", "no_host", "nohost", "no-cpu", "no_cpu"}, name)) {
      without_host = true;
      continue;
    }
    named = true;
    if (name == "all" || name == "generic")
      add_defaults(requests);
    else if (add_named(name, requests, warnings))
      continue;
    else if (is_foreign(name))
      warnings.push_back(fmt::format("Falx has no target '{}' (in {}): building without it", name, origin));
    else
      throw usage_error(fmt::format("unknown target '{}' in {}; the targets are {}", name, origin, known_spellings()));
  }
}

void target_set::fit_to(const image::host_architecture& host, std::vector<std::string>& warnings) {
  if (!requests.contains(image::target::host)) return;
  std::vector<unsigned>& levels = requests[image::target::host].levels;
  const auto is_own = [&](unsigned level) { return llvm::is_contained(host.levels, image::host_level{level}); };
  const auto foreign = llvm::find_if_not(levels, is_own);
  if (foreign == levels.end()) return;
  const std::string name = image::host_target.level_name(*foreign);
  std::erase_if(levels, std::not_fn(is_own));
  if (llvm::any_of(levels, [&](unsigned level) { return image::host_level{level} != host.levels.front(); })) return;
  levels.clear();
  warnings.push_back(fmt::format("{} has no level 'host:{}': building its own levels instead", host.name, name));
}

std::vector<std::string> target_set::plugin_options() const {
  targets::requests all = requests;
  if (!named) add_defaults(all);
  std::vector<std::string> words;
  if (without_host) {
    if (all[image::target::host].named)
      throw usage_error("the targets include both host and no-host; drop one of them");
    all.erase(image::target::host);
    if (all.empty()) throw usage_error("no-host leaves no target to build; name one, such as cuda");
    words.emplace_back("host=0");
  }
  for (const auto& [id, request] : all) {
    const std::string name = targets::descriptor_of(id).name();
    if (request.wanted) words.push_back(name + "=1");
    if (request.named) words.push_back(name + "_named=1");
    for (const unsigned level : std::set(request.levels.begin(), request.levels.end()))
      words.push_back(fmt::format("{}_levels={}", name, level));
  }
  return words;
}

} // namespace falx::driver
