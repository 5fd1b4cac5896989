#pragma once

// The emitted PTX as lines, for the passes that work on text and for finding the patch sites.

#include "image/table.hpp"

#include <llvm/ADT/StringRef.h>

#include <optional>

namespace falx::lowering::ptx {

struct ptx_line {
  /// Makes a site of the first place where the text holds `placeholder`, which it must.
  void add_site(image::patch_kind kind, llvm::StringRef placeholder) {
    site.emplace(kind, static_cast<std::uint32_t>(text.find(placeholder)), placeholder.str());
  }

  std::string text;
  /// It is one inline assembly statement of the user's, and may then span several lines. No pass may change it.
  bool is_users = false;
  /// A site within `text`, with its offset counted from the start of that.
  std::optional<image::patch_site> site;
};

using listing = std::vector<ptx_line>;

struct ptx_module {
  std::string text;
  std::vector<image::patch_site> patch_sites;
};

/// Splits the code generator's output into lines, and finds its patch sites: those that marks.hpp describes, the
/// version and the target, and for an nd_range kernel the place for launch bounds. It never looks inside the user's
/// text. It stops the compiler if a mark cannot be read or a directive is missing.
listing read_listing(llvm::StringRef emitted, image::kernel_kind kind);

/// Joins the lines, and gives each site its offset in the module. It stops the compiler if a pass has damaged a site.
ptx_module write_listing(const listing& lines);

} // namespace falx::lowering::ptx
