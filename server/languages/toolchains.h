#ifndef SERVER_LANGUAGES_TOOLCHAINS_H_
#define SERVER_LANGUAGES_TOOLCHAINS_H_

#include <map>
#include <string>

#include "server/cache/folder_cache.h"
#include "server/languages/definition.h"
#include "server/languages/language.h"
#include "server/os/stop_token.h"
#include "server/sandbox/runner.h"

namespace assay {

// The languages that are installed on this host. Thread-safe.
class Toolchains {
 public:
  // The references must outlive it.
  Toolchains(const LanguageDefinitions& definitions, Runner& runner, FolderCache& cache,
             const RunLimits& compile_limits = kCompileLimits);

  // A language that has passed its self-test. Fails with Fault::kHostSetup if it cannot pass.
  absl::StatusOr<const Language*> Find(const std::string& id, const StopToken& stop);

 private:
  const LanguageDefinitions& definitions_;
  Runner& runner_;
  std::map<std::string, Language> installed_;
};

// All that it takes to compile and run programs on this host. Cheap to copy.
struct HostTools {
  const LanguageDefinitions& languages;
  Toolchains& toolchains;
  Runner& runner;
  FolderCache& cache;
};

}  // namespace assay

#endif  // SERVER_LANGUAGES_TOOLCHAINS_H_
