#ifndef SERVER_LANGUAGES_LANGUAGE_H_
#define SERVER_LANGUAGES_LANGUAGE_H_

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/synchronization/mutex.h"
#include "server/languages/precompiler.h"
#include "server/languages/program.h"
#include "server/languages/submitted.h"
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
        compile_limits_(compile_limits),
        precompiler_(definition, runner, cache) {}

  const std::string& id() const { return id_; }
  std::string base_id() const { return definition_.BaseOf(id_); }
  const Definition& definition() const { return definition_; }

  // Asks the tool for its version, unless that is known.
  absl::Status Identify(const StopToken& stop);

  // Compiles and runs the definition's own program, unless the cache says that it has passed with
  // this toolchain.
  absl::Status SelfTest(const StopToken& stop) { return SelfTestUnless(Proof::kCached, stop); }
  // The same, but only a run in this process counts, which finds a toolchain that has been damaged.
  absl::Status FreshSelfTest(const StopToken& stop) { return SelfTestUnless(Proof::kRun, stop); }

  // These two never wait for a run. The version is empty until it is known.
  std::string version() const { return identity().version; }
  // Why the last of the methods above failed, unless that may have been by chance.
  absl::Status failure() const;

  // The methods below need the self-test to have passed.

  // Makes the precompiled files that every program needs, so that the first need not wait.
  absl::Status Precompile(const StopToken& stop) const;

  // For a program that CheckProgram has passed, with its files as a person saved or pasted them.
  absl::StatusOr<Build> CompileSubmitted(const v1::Program& program,
                                         const std::vector<std::string>& defines,
                                         const StopToken& stop) const;

  absl::StatusOr<Build> CompileSubmitted(const SubmittedSources& submitted,
                                         const StopToken& stop) const;
  // For a task's own program.
  absl::StatusOr<Build> Compile(Sources sources, const StopToken& stop) const {
    return CompileAs(Purpose::kJury, std::move(sources), stop);
  }

  // Whether a cache entry of this name may hold what a contestant has sent.
  static bool MayBeSubmitted(const Path& entry);

 private:
  enum class Purpose { kSelfTest, kJury, kSubmitted };
  // How it is known that the self-test passes.
  enum class Proof { kNone, kCached, kRun };

  struct Identity {
    std::string version;
    // Of the toolchain alone, and with the definition.
    std::string toolchain_hash;
    std::string fingerprint;
  };

  Identity identity() const;
  absl::Status SelfTestUnless(Proof enough, const StopToken& stop);
  absl::StatusOr<std::string> AskVersion(const StopToken& stop) const;
  absl::Status RunSelfTest(const StopToken& stop) const;

  absl::StatusOr<Build> CompileAs(Purpose purpose, Sources sources, const StopToken& stop) const;
  absl::StatusOr<Placeholders> PrepareSources(Sources& sources) const;
  RunSpec CompileSpec(const Sources& sources, const Placeholders& placeholders) const;
  // What the sources get in /shared. It may be null.
  absl::StatusOr<FolderCache::Handle> SharedFilesFor(Purpose purpose, const Sources& sources,
                                                     const StopToken& stop) const;
  // Makes a cache entry. After a compile error it fails, and `build` has the reason.
  absl::Status Fill(const Path& folder, const Sources& sources, RunSpec spec,
                    const FolderCache::Handle& shared, Build& build, const StopToken& stop) const;

  const std::string id_;
  const Definition& definition_;
  Runner& runner_;
  FolderCache& cache_;
  const RunLimits compile_limits_;
  mutable Precompiler precompiler_;

  mutable absl::Mutex mutex_;
  Identity identity_ ABSL_GUARDED_BY(mutex_);
  Proof proof_ ABSL_GUARDED_BY(mutex_) = Proof::kNone;
  absl::Status failure_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace assay

#endif  // SERVER_LANGUAGES_LANGUAGE_H_
