#ifndef SERVER_LANGUAGES_TOOLCHAINS_H_
#define SERVER_LANGUAGES_TOOLCHAINS_H_

#include <map>
#include <string>

#include "server/cache/folder_cache.h"
#include "server/languages/definition.h"
#include "server/languages/language.h"
#include "server/os/stop_token.h"
#include "server/sandbox/runner.h"
#include "server/timing/site_timing.h"

namespace assay {

// The languages that are installed on this host. Thread-safe.
class Toolchains {
 public:
  // The references must outlive it.
  Toolchains(const LanguageDefinitions& definitions, Runner& runner, FolderCache& cache,
             const RunLimits& compile_limits = kCompileLimits);

  using Check = absl::Status (Language::*)(const StopToken&);

  // A language that has passed the check. Fails with Fault::kHostSetup if it cannot pass.
  absl::StatusOr<const Language*> Find(const std::string& id, const StopToken& stop,
                                       Check check = &Language::SelfTest);

  // What is known of a language so far. Null if it is not installed. It runs nothing.
  const Language* Peek(const std::string& id) const;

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
  SiteTiming& timing;
};

}  // namespace assay

#endif  // SERVER_LANGUAGES_TOOLCHAINS_H_
