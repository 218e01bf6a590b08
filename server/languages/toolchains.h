#ifndef SERVER_LANGUAGES_TOOLCHAINS_H_
#define SERVER_LANGUAGES_TOOLCHAINS_H_

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "server/languages/definition.h"
#include "server/languages/folder_cache.h"
#include "server/languages/language.h"
#include "server/os/file.h"
#include "server/os/stop_token.h"
#include "server/sandbox/run.h"
#include "server/sandbox/sandbox.h"

namespace assay {

// All that it takes to run programs on this host: the languages, the cache and the sandbox. Nothing
// is started before it is needed. Thread-safe.
class Toolchains {
 public:
  struct Options {
    // The built-in definitions come before these.
    std::vector<Path> language_folders;
    Path cache_folder;
    int64_t cache_bytes = 2048 * kMiB;

    int slots = 1;
    bool use_cgroups = true;
    RunLimits compile_limits = kCompileLimits;
    // Where Assay is installed.
    Path prefix;
  };

  // Fails only for a bad definition.
  static absl::StatusOr<std::unique_ptr<Toolchains>> Open(Options options);

  int slots() const { return options_.slots; }
  int busy_slots();
  const std::map<std::string, Definition>& definitions() const { return definitions_; }

  // The language `id`, or if that is empty, the one that the file's extension stands for.
  // INVALID_ARGUMENT if there is no such language.
  absl::StatusOr<std::string> Choose(std::string_view id, const Path& file) const;

  // A language that has passed its self-test, or FAILED_PRECONDITION with the reason.
  absl::StatusOr<Language*> Find(std::string_view id, const StopToken& stop);

  // FAILED_PRECONDITION, with the reason, on a host that cannot isolate programs.
  absl::StatusOr<Sandbox*> sandbox();
  // It works without the sandbox too.
  absl::StatusOr<FolderCache*> cache();

  // Keeps a folder of answers or records from programs, even if it lies under /usr.
  void Hide(const Path& folder);

 private:
  Toolchains(Options options, std::map<std::string, Definition> definitions)
      : options_(std::move(options)), definitions_(std::move(definitions)) {}

  absl::Status OpenCache();  // Needs `mutex_`.
  absl::Status Start();

  const Options options_;
  const std::map<std::string, Definition> definitions_;

  absl::Mutex mutex_;
  std::vector<Path> to_hide_;
  // These three never change once they are made.
  std::unique_ptr<Sandbox> sandbox_;
  std::unique_ptr<FolderCache> cache_;
  std::map<std::string, Language, std::less<>> installed_;
};

}  // namespace assay

#endif  // SERVER_LANGUAGES_TOOLCHAINS_H_
