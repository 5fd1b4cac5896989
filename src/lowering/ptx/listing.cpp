#include "lowering/ptx/listing.hpp"

#include "image/patcher.hpp"
#include "lowering/ptx/marks.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ErrorHandling.h>

namespace falx::lowering::ptx {
namespace {

using image::patch_kind;

[[noreturn]] void stop(const llvm::Twine& fault) {
  llvm::reportFatalInternalError("falx: cannot place the patch sites in a kernel's PTX: " + fault);
}

/// Makes the end of the line, from `start` on, a patch site.
image::patch_site& add_site(ptx_line& line, patch_kind kind, std::size_t start) {
  return line.site.emplace(kind, static_cast<std::uint32_t>(start), line.text.substr(start));
}

void read_constant_operands(llvm::StringRef operands, image::patch_site& site) {
  llvm::SmallVector<llvm::StringRef, 4> words;
  llvm::SplitString(operands, words);
  std::uint8_t source = 0;
  if (words.size() != 4 || !llvm::to_integer(words[0], source) || !llvm::to_integer(words[1], site.value.offset) ||
      !llvm::to_integer(words[2], site.value.bytes) || !words[3].starts_with("%"))
    stop("a launch constant has the operands" + operands);
  site.value.source = static_cast<image::value_source>(source);
  site.destination = words[3];
}

ptx_line read_generated(llvm::StringRef text) {
  const auto [code, mark] = text.split(mark_start);
  ptx_line line{code.str()};
  const auto place = [&](patch_kind kind, llvm::StringRef comment) -> image::patch_site& {
    line.text += comment;
    return add_site(line, kind, code.size());
  };
  if (mark == wait_mark)
    place(patch_kind::grid_dependency_wait, wait_mark);
  else if (mark == trigger_mark)
    place(patch_kind::grid_dependency_trigger, trigger_mark);
  else if (mark.starts_with(constant_mark))
    read_constant_operands(mark.drop_front(constant_mark.size()), place(patch_kind::launch_constant, constant_mark));
  else if (llvm::any_of(text, is_reserved))
    stop("this line has an unknown mark: " + text);
  return line;
}

listing::iterator find_directive(listing::iterator from, listing& lines, llvm::StringRef start) {
  const auto found = std::find_if(from, lines.end(), [&](const ptx_line& line) {
    return !line.is_users && llvm::StringRef(line.text).starts_with(start);
  });
  if (found == lines.end()) stop("no line starts with " + start);
  return found;
}

/// Makes the rest of a directive's line, which must be a number, a patch site.
void add_number_site(listing& lines, llvm::StringRef directive, patch_kind kind) {
  ptx_line& line = *find_directive(lines.begin(), lines, directive);
  const std::string& number = add_site(line, kind, directive.size()).placeholder;
  if (number.find_first_not_of("0123456789.") != std::string::npos) stop("this is not a number: " + line.text);
}

} // namespace

listing read_listing(llvm::StringRef emitted, image::kernel_kind kind) {
  listing lines;
  while (!emitted.empty()) {
    const auto [first, later] = emitted.split('\n');
    const std::size_t start = first.find(user_text_start);
    if (start == llvm::StringRef::npos) {
      lines.push_back(read_generated(first));
      emitted = later;
      continue;
    }
    const auto [statement, rest] = emitted.drop_front(start + 1).split(user_text_end);
    if (!rest.starts_with("\n")) stop("the user's inline PTX does not end its line");
    lines.push_back({(first.take_front(start) + statement).str(), true});
    emitted = rest.drop_front();
  }

  add_number_site(lines, ".version ", patch_kind::isa_version);
  add_number_site(lines, ".target sm_", patch_kind::level);
  const auto entry = find_directive(lines.begin(), lines, ".visible .entry ");
  if (kind == image::kernel_kind::nd_range) add_site(*find_directive(entry, lines, "{"), patch_kind::launch_bounds, 0);
  return lines;
}

ptx_module write_listing(const listing& lines) {
  ptx_module module;
  for (const ptx_line& line : lines) {
    if (line.site) module.patch_sites.emplace_back(*line.site).offset += module.text.size();
    module.text.append(line.text).push_back('\n');
  }
  try {
    image::check_patch_sites(module.text, module.patch_sites);
  } catch (const image::format_error& error) {
    stop(error.what());
  }
  return module;
}

} // namespace falx::lowering::ptx
