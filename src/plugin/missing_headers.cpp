#include "plugin/missing_headers.hpp"

#include "image/host_architectures.hpp"

#include <clang/Basic/TargetInfo.h>
#include <clang/Lex/Preprocessor.h>

namespace falx::plugin {
namespace {

struct advice {
  llvm::StringLiteral prefix;
  llvm::StringLiteral text;
};

constexpr llvm::StringLiteral no_such_domain =
    "with Falx, oneMKL means oneMath, which has only BLAS, LAPACK, DFT, RNG and sparse BLAS";
constexpr llvm::StringLiteral install_onemath = "this header needs oneMath; build and install it as Falx's "
                                                "docs/libraries.md says, and set ONEMATH_ROOT to its folder";

/// The first entry whose prefix starts the header's name applies.
constexpr advice table[] = {
    {"oneapi/mkl/vm", no_such_domain},
    {"oneapi/mkl/stats", no_such_domain},
    {"oneapi/mkl/experimental", no_such_domain},
    {"oneapi/mkl", install_onemath},
    {"oneapi/math", install_onemath},
    {"mkl.h", "this header needs -qmkl, and oneMath; see Falx's docs/libraries.md"},
    {"oneapi/dpl/", "Falx has only part of oneDPL; put upstream oneDPL's include folder on the path, as Falx's "
                    "docs/libraries.md says"},
};

class adviser : public clang::PPCallbacks {
public:
  explicit adviser(clang::Preprocessor& preprocessor)
      : m_preprocessor(preprocessor), m_engine(preprocessor.getDiagnostics()) {}

private:
  void InclusionDirective(clang::SourceLocation /*hash*/, const clang::Token& /*keyword*/, llvm::StringRef name,
                          bool /*is_angled*/, clang::CharSourceRange place, clang::OptionalFileEntryRef file,
                          llvm::StringRef /*search_path*/, llvm::StringRef /*relative_path*/,
                          const clang::Module* /*module*/, bool /*is_imported*/,
                          clang::SrcMgr::CharacteristicKind /*kind*/) override {
    // Clang has just reported the missing file, and the note joins that error. Under -MG there is no error.
    if (file || !m_engine.hasErrorOccurred()) return;
    if (const std::string text = advice_on(name, place.getBegin()); !text.empty())
      m_engine.Report(place.getBegin(), m_engine.getCustomDiagID(clang::DiagnosticsEngine::Note, "%0")) << text;
  }

  std::string advice_on(llvm::StringRef name, clang::SourceLocation place) {
    if (lacks_standard_library(place))
      return "Clang found no C++ library for " + m_preprocessor.getTargetInfo().getTriple().str() +
             "; install a cross toolchain or pass --sysroot, as Falx's docs/arm.md says";
    const auto* found = llvm::find_if(table, [&](const advice& entry) { return name.starts_with(entry.prefix); });
    return found != std::end(table) ? found->text.str() : "";
  }

  /// Whether this is a build for another architecture, and that one has no standard headers.
  bool lacks_standard_library(clang::SourceLocation place) {
    const llvm::Triple::ArchType architecture = m_preprocessor.getTargetInfo().getTriple().getArch();
    return m_preprocessor.getLangOpts().CPlusPlus &&
           std::string_view(llvm::Triple::getArchTypeName(architecture)) != image::own_architecture.name &&
           !m_preprocessor.LookupFile(place, "cstddef", /*isAngled=*/true, nullptr, nullptr, nullptr, nullptr, nullptr,
                                      nullptr, nullptr, nullptr);
  }

  clang::Preprocessor& m_preprocessor;
  clang::DiagnosticsEngine& m_engine;
};

} // namespace

void advise_on_missing_headers(clang::Preprocessor& preprocessor) {
  preprocessor.addPPCallbacks(std::make_unique<adviser>(preprocessor));
}

} // namespace falx::plugin
