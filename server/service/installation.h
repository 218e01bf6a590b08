// The files that come with Assay.

#ifndef SERVER_SERVICE_INSTALLATION_H_
#define SERVER_SERVICE_INSTALLATION_H_

#include <vector>

#include "server/languages/definition.h"
#include "server/os/host.h"

namespace assay {

inline Path SandboxHelper() { return InstallPrefix() / "libexec/assay/assay-sandbox"; }
inline Path Micromamba() { return InstallPrefix() / "libexec/assay/micromamba"; }
inline Path KattisAdapter() { return InstallPrefix() / "share/assay/adapter.py"; }

// The built-in definitions, and then those in `folders`.
inline absl::StatusOr<LanguageDefinitions> ReadLanguages(std::vector<Path> folders,
                                                         const Path& toolchains) {
  folders.insert(folders.begin(), InstallPrefix() / "share/assay/languages");
  return LanguageDefinitions::Read(folders, toolchains);
}

}  // namespace assay

#endif  // SERVER_SERVICE_INSTALLATION_H_
