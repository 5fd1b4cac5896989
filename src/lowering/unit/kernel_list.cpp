#include "lowering/unit/kernel_list.hpp"

#include "image/ptx_abi.hpp"

namespace falx::lowering {
namespace {

void copy_arguments(const image::kernel& from, image::kernel& to) {
  to.argument_bytes = from.argument_bytes;
  to.argument_alignment = from.argument_alignment;
  to.bindings = from.bindings;
}

bool is_cpu(const targets::variant& variant) { return variant.target->id == image::target::host; }

std::string left_out_of(image::target target) {
  return "is left out of the " + std::string(image::name_of(target)) + " target: ";
}

void add_omission(image::kernel& described, image::target target, const std::string& reason) {
  if (llvm::none_of(described.omissions, [&](const image::omission& known) { return known.target == target; }))
    described.omissions.push_back({target, reason});
}

/// Only PTX has a flag for it, because only NVIDIA GPUs adapt to it: see selection/sub_group_sizes.hpp.
void mark_compiled_out(image::code& code) {
  if (code.target != image::target::ptx) return;
  code.flags |= image::ptx_flags{.items_per_thread = 0, .is_compiled_out = true}.encode();
}

} // namespace

const checked_kernel* kernel_list::entry::version_for(const targets::variant& variant) const {
  const auto found = llvm::find_if(versions, [&](const auto& each) { return each.first == variant; });
  return found != versions.end() ? &found->second : nullptr;
}

bool kernel_list::entry::has_level_of(const targets::variant& variant) const {
  return llvm::any_of(llvm::make_first_range(versions), [&](const targets::variant& own) {
    return own.target == variant.target && own.level == variant.level;
  });
}

void kernel_list::share_arguments(llvm::Module& module) const {
  for (kernel& each : kernels_of(module)) {
    const auto known = m_positions.find(each.description.slot);
    if (known == m_positions.end()) continue;
    copy_arguments(m_unit.kernels[known->second], each.description);
    store(each);
  }
}

void kernel_list::add(llvm::ArrayRef<checked_kernel> kernels, const targets::planned_parse& parse) {
  llvm::append_range(m_variants, parse.variants);
  if (!parse.conditions.dialect.empty()) llvm::append_range(m_with_own_branch, parse.variants);
  for (const checked_kernel& checked : kernels) {
    const auto [position, is_new] = m_positions.try_emplace(checked.description.slot, m_entries.size());
    if (is_new) {
      m_entries.push_back({checked.location});
      m_unit.kernels.push_back(checked.description);
    }
    image::kernel& described = m_unit.kernels[position->second];
    copy_arguments(checked.description, described);
    described.unfinished |= checked.description.unfinished;
    for (const targets::variant& variant : parse.variants)
      m_entries[position->second].versions.emplace_back(variant, checked);
  }
}

void kernel_list::settle() {
  for (auto [known, described] : llvm::zip(m_entries, m_unit.kernels))
    if (!described.unfinished) settle(known, described);
}

void kernel_list::settle(entry& known, image::kernel& described) {
  const auto with_body = llvm::find_if(known.versions, [](const auto& version) { return !version.second.is_empty; });
  // Code that every parse holds, and that only the CPU can run, deserves one warning and not one for each target.
  const bool cpu_alone =
      is_cpu(m_variants.front()) && known.versions.size() == m_variants.size() &&
      llvm::none_of(known.versions, [](const auto& version) { return version.second.host_only.text.empty(); });

  for (const targets::variant& variant : m_variants) {
    const image::target target = variant.target->id;
    const checked_kernel* version = known.version_for(variant);
    if (version == nullptr && known.has_level_of(variant)) continue;
    diagnostic reason = known.location;
    if (version == nullptr) {
      reason.text = "the preprocessor removes it there";
    } else if (version->is_empty && with_body != known.versions.end()) {
      const targets::variant& other = with_body->first;
      reason.text = other.target == variant.target ? "its body is empty at level " + std::to_string(variant.level) +
                                                         ", but not at level " + std::to_string(other.level)
                                                   : "its body is empty there, but not for " + other.description();
    } else if (!version->unavailable.text.empty()) {
      reason = version->unavailable;
    } else if (!is_cpu(variant) && !version->host_only.text.empty()) {
      reason = version->host_only;
    } else {
      known.built.push_back(variant);
      continue;
    }
    add_omission(described, target, reason.text);
    warn(reason, described, (cpu_alone ? "is built for the CPU alone: " : left_out_of(target)) + reason.text);
  }
}

bool kernel_list::is_built(std::uint32_t slot, const targets::variant& variant) const {
  return llvm::is_contained(m_entries[m_positions.at(slot)].built, variant);
}

bool kernel_list::is_compiled_out(const entry& known, const targets::variant& variant) const {
  return known.version_for(variant)->is_empty && llvm::is_contained(m_with_own_branch, variant);
}

void kernel_list::record(const targets::variant& variant, lowered_kernel lowered) {
  const targets::descriptor& target = *variant.target;
  const std::size_t position = m_positions.at(lowered.slot);
  image::kernel& described = m_unit.kernels[position];
  const image::requirements needed =
      image::requirements_of(m_entries[position].version_for(variant)->description, nullptr);
  const bool compiled_out = is_compiled_out(m_entries[position], variant);
  for (image::code& code : lowered.codes) {
    if (compiled_out) mark_compiled_out(code);
    if (needed != image::requirements_of(described, nullptr)) code.own_requirements = needed;
    if (!is_cpu(variant)) code.threads = m_entries[position].version_for(variant)->threads;
    code.architectures = variant.architectures;
    described.codes.push_back(std::move(code));
  }
  if (lowered.omission.empty()) return;
  add_omission(described, target.id, lowered.omission);
  // A program that gives a kernel no body for a target already knows that it cannot run there.
  if (!lowered.expected || (m_settings.targets.at(target.id).named && !compiled_out && lowered.codes.empty()))
    warn(m_entries[position].location, described, left_out_of(target.id) + lowered.omission);
}

void kernel_list::warn_of_kernels_without_code() {
  for (const auto [known, described] : llvm::zip(m_entries, m_unit.kernels))
    if (described.codes.empty() &&
        llvm::any_of(known.built, [&](const auto& each) { return !is_compiled_out(known, each); }))
      for (const image::omission& omission : described.omissions)
        warn(known.location, described, left_out_of(omission.target) + omission.reason);
}

void kernel_list::warn(diagnostic where, const image::kernel& described, const std::string& text) {
  where.level = diagnostic::severity::warning;
  where.text = "kernel '" + described.name + "' " + text;
  m_unit.diagnostics.add(std::move(where));
}

} // namespace falx::lowering
