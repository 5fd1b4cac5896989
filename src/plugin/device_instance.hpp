#pragma once

// Further runs of Clang's front end over the file being compiled, each as one target sees it.

#include "plugin/warnings.hpp"
#include "targets/variants.hpp"

#include <string>
#include <vector>

namespace clang {
class FrontendAction;
}

namespace falx::plugin {

/// Runs the action in a new compiler that has the host's flags and input, and the macros of the variant, unless that is
/// null. The headers that it reads are added to the host's dependency file. The host must be in the midst of its file.
/// If a variant fails, it reports an error through the host. It returns whether the action succeeded.
bool run_for_target(clang::CompilerInstance& host, const warning_filter& warnings, const targets::variant* variant,
                    clang::FrontendAction& action);

/// The programs and libraries of Falx that make device code, in a fixed order.
std::vector<std::string> toolchain_files(const clang::CompilerInstance& host);

/// Adds those files to the host's dependency file, if that lists system headers.
void depend_on_toolchain(clang::CompilerInstance& host);

} // namespace falx::plugin
