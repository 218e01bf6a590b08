#ifndef SERVER_PROBLEMS_PACKAGE_WORKSHOP_H_
#define SERVER_PROBLEMS_PACKAGE_WORKSHOP_H_

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/synchronization/mutex.h"
#include "server/problems/package/package.h"

namespace assay {

// Gives out a package's files, and compiles and runs its programs. On first use it takes a snapshot
// in the cache, so what happens to the package later cannot reach work in progress. Thread-safe.
class Workshop {
 public:
  // `package` and `toolchains` must outlive it. `source` is whatever keeps `files` in place.
  Workshop(const Package& package, PackageFiles files, std::shared_ptr<const void> source,
           Toolchains& toolchains)
      : package_(package),
        files_(std::move(files)),
        source_(std::move(source)),
        toolchains_(toolchains) {}

  Toolchains& toolchains() const { return toolchains_; }

  absl::StatusOr<Content> File(const std::string& hash, const StopToken& stop);
  // The result of `make`, which runs only if no earlier one of this name and revision is cached.
  absl::StatusOr<Content> Cached(std::string_view name,
                                 absl::FunctionRef<absl::StatusOr<std::string>()> make,
                                 const StopToken& stop);

  // As in Jury.
  absl::StatusOr<Language*> LanguageOf(const Code& code, const StopToken& stop) const;
  absl::StatusOr<Build> Compile(const Code& code, const StopToken& stop);

  // How to run one of the jury's programs. If it does not compile, that is the judge's failure.
  absl::StatusOr<RunSpec> Spec(const Code& code, const std::vector<std::string>& arguments,
                               const StopToken& stop);
  absl::StatusOr<RunResult> Run(const RunSpec& spec, const Content& input,
                                const StopToken& stop) const;
  // The judge's failure, for a run that did not end as it should.
  absl::Status Blame(const Code& code, const RunResult& run) const;

 private:
  const Package& package_;
  const PackageFiles files_;
  const std::shared_ptr<const void> source_;
  Toolchains& toolchains_;

  absl::Mutex mutex_;
  FolderCache::Handle snapshot_;
  std::map<std::string, Build> builds_;
};

}  // namespace assay

#endif  // SERVER_PROBLEMS_PACKAGE_WORKSHOP_H_
