#ifndef SERVER_LANGUAGES_LANGUAGE_H_
#define SERVER_LANGUAGES_LANGUAGE_H_

#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/synchronization/mutex.h"
#include "server/languages/program.h"
#include "server/sandbox/runner.h"

namespace assay {

inline constexpr RunLimits kCompileLimits = {.cpu_time = absl::Seconds(60),
                                             .wall_time = absl::Seconds(120),
                                             .memory_bytes = 2048 * kMiB,
                                             .scratch_bytes = 256 * kMiB};

// Compiles programs of one installed language, in the sandbox and through the cache. Thread-safe.
class Language {
 public:
  // The references must outlive it.
  Language(std::string id, const Definition& definition, Runner& runner, FolderCache& cache,
           RunLimits compile_limits)
      : id_(std::move(id)),
        definition_(definition),
        runner_(runner),
        cache_(cache),
        compile_limits_(compile_limits) {}

  const std::string& id() const { return id_; }

  // Compiles and runs the definition's own program, unless that has succeeded before. The methods
  // below need it to have passed.
  absl::Status SelfTest(const StopToken& stop);

  const std::string& version() const { return version_; }

  // One file, as a person saved or pasted it.
  absl::StatusOr<Build> CompileSubmitted(std::string_view source,
                                         const std::vector<std::string>& defines,
                                         const StopToken& stop) const;

  // For a task's own program.
  absl::StatusOr<Build> Compile(Sources sources, const StopToken& stop) const {
    return CompileAs(kJuryEntry, std::move(sources), stop);
  }

  // Whether a cache entry of this name may hold what a contestant has sent.
  static bool MayBeSubmitted(const Path& entry);

 private:
  // How the keys of cache entries start.
  static constexpr std::string_view kJuryEntry = "jury-";
  static constexpr std::string_view kSubmittedEntry = "submitted-";

  absl::StatusOr<Build> CompileAs(std::string_view kind, Sources sources,
                                  const StopToken& stop) const;
  Placeholders ToolPlaceholders() const;
  absl::StatusOr<Placeholders> PrepareSources(Sources& sources) const;
  // Runs a command, and if it succeeds, copies what it made into `folder`.
  absl::StatusOr<RunResult> RunTool(RunSpec spec, const Path& folder, const StopToken& stop) const;
  // Null if the sources have no use for it, or it cannot be made now.
  absl::StatusOr<FolderCache::Handle> Precompile(const Sources& sources,
                                                 const StopToken& stop) const;
  // Makes a cache entry. After a compile error it fails, and `build` has the reason.
  absl::Status Fill(const Path& folder, const Sources& sources, RunSpec spec, Build& build,
                    const StopToken& stop) const;

  const std::string id_;
  const Definition& definition_;
  Runner& runner_;
  FolderCache& cache_;
  const RunLimits compile_limits_;

  absl::Mutex mutex_;
  bool passed_ ABSL_GUARDED_BY(mutex_) = false;
  // These two are written only until the self-test has passed.
  std::string version_;
  std::string fingerprint_;

  mutable absl::Mutex pause_mutex_;
  // A failure to precompile costs seconds, so the next try of that cache key waits until this time.
  mutable std::map<std::string, absl::Time> precompile_after_ ABSL_GUARDED_BY(pause_mutex_);
};

}  // namespace assay

#endif  // SERVER_LANGUAGES_LANGUAGE_H_
