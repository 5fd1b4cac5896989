#include "plugin/device_code.hpp"
#include "plugin/dialect.hpp"

#include <deque>

namespace falx::plugin {
namespace {

/// A kernel that no target's parse has can never run, so that is an error. One that only some lack is left out of those
/// later, with a warning.
void require_some_target(const device_code& host, llvm::ArrayRef<device_code*> used, lowering::diagnostic_list& log) {
  llvm::DenseSet<const llvm::Constant*> slots;
  for (const device_code* code : used)
    for (const found_kernel& each : code->kernels) slots.insert(each.slot);
  for (const found_kernel& each : host.kernels)
    if (!slots.contains(each.slot))
      log.add(error_at(each, "does not exist when __SYCL_DEVICE_ONLY__ is defined, for any target"));
}

} // namespace

extracted_file extract_file(device_code& host, compilation& file) {
  // In the order of `plan_parses`, so that the host's code is first.
  std::deque<device_code> codes{host};
  std::deque<device_parse> parses;
  std::vector<const llvm::Module*> portable{host.module};
  const auto parse = [&](const targets::variant& variant) -> std::optional<targets::parse_conditions> {
    device_parse& parsed = parses.emplace_back(file.parse_for(variant, host.module->getContext()));
    if (parsed.module == nullptr) return std::nullopt;
    device_code code = find_device_code(*parsed.module, parsed.facts);
    match_kernels(host, code, variant.description());
    if (variant.target->dialect.empty())
      portable.push_back(parsed.module.get());
    else
      finish_dialect(*parsed.module, variant.target->dialect, portable);
    codes.push_back(std::move(code));
    return parsed.facts.conditions;
  };
  const std::vector<targets::planned_parse> plan = targets::plan_parses(
      file.facts.conditions, targets::variants_of(lowering::parse_options(file.settings).targets), parse);
  if (plan.empty()) return {};

  std::vector<device_code*> used;
  for (auto [planned, code] : llvm::zip(plan, codes))
    if (!planned.variants.empty()) used.push_back(&code);
  extracted_file result{.limits_contraction = file.facts.limits_contraction};
  for (const device_code* code : used) {
    for (const lowering::diagnostic& message : code->diagnostics) result.diagnostics.add(message);
    result.missing_captures.insert(code->missing_captures.begin(), code->missing_captures.end());
  }
  require_some_target(host, used, result.diagnostics);
  const auto is_empty = [](const device_code* code) { return code->kernels.empty() && code->exports.empty(); };
  if (result.diagnostics.has_error() || llvm::all_of(used, is_empty)) return result;

  for (const device_parse& parsed : parses) result.limits_contraction |= parsed.facts.limits_contraction;
  for (auto [planned, code] : llvm::zip(plan, codes)) {
    if (planned.variants.empty()) continue;
    result.modules.push_back({extract(code, *host.module, result.addresses), planned});
    for (const llvm::Function* function : code.exports)
      if (!llvm::is_contained(result.exports, function->getName())) result.exports.push_back(function->getName().str());
  }
  return result;
}

} // namespace falx::plugin
