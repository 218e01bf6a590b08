#ifndef SERVER_CATALOG_CATALOG_H_
#define SERVER_CATALOG_CATALOG_H_

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "server/catalog/scan.h"
#include "server/db/file_store.h"
#include "server/os/periodic.h"

namespace assay {

// The problems in some folders, and the uploaded ones. Each is loaded on first use, and again when
// its files have changed; whoever holds the old revision keeps it. Thread-safe.
class Catalog {
 public:
  struct Options {
    std::vector<Path> folders;
    // Where `Add` notes its paths.
    Path data_folder;
    // How long a task stays loaded without being used.
    absl::Duration idle_time = absl::Minutes(1);
    // Whether an id that `Add` once gave, in any process, still finds its problem.
    bool recalls_paths = false;
    // Told of each path outside `folders` before it is used, to keep it from programs.
    std::function<void(const Path&)> hide = [](const Path&) {};
  };

  // Fails if a folder cannot be read or two problems have one id.
  static absl::StatusOr<std::unique_ptr<Catalog>> Open(Options options, Loaders loaders,
                                                       FileStore& files);

  const Options& options() const { return options_; }
  const Loaders& loaders() const { return loaders_; }

  // Adds the problem at `path`, and returns its id. That gets a suffix if it has ever stood for
  // another path, so that two contests' problems "a" never share records or added tests.
  absl::StatusOr<std::string> Add(const Path& path);

  // In order.
  absl::StatusOr<std::vector<std::string>> Ids(const StopToken& stop = {});

  absl::StatusOr<TaskPtr> Find(std::string_view id, const StopToken& stop);

  // That revision, if it is what this machine has now. Otherwise null.
  TaskPtr FindLocal(std::string_view id, std::string_view revision, const StopToken& stop);

  // The description without summary, samples and tests, of an id from `Ids`. It is remembered until
  // the files change, and a failure for a while, so that listings neither read tests again nor wait
  // for a plugin that hangs.
  absl::StatusOr<v1::Problem> Summary(std::string_view id, const StopToken& stop);

  // The three methods below do not bring this machine's copy up to date first.

  absl::StatusOr<ProblemSource> SourceOf(std::string_view id);
  // It loads nothing, so that a broken problem stays hidden too.
  bool IsHidden(std::string_view id) const;
  // The files that the problem consists of now, without its edits.
  absl::StatusOr<Bundle> BundleOf(std::string_view id);
  Path EditsFolder(std::string_view id) const;

 private:
  struct Entry {
    // More than one is a conflict.
    std::vector<ProblemSource> sources;
    bool added_by_path = false;
    // The stamp of the files from which the fields below were made.
    std::string stamp;
    absl::StatusOr<v1::Problem> summary = absl::UnknownError("it is not loaded");
    absl::Time summarised;
    // Null while it is not in use.
    TaskPtr task;
    absl::Time used;
  };

  Catalog(Options options, Loaders loaders, FileStore& files);

  Path PathLink(std::string_view id) const { return options_.data_folder / "paths" / id; }
  std::vector<std::string> LocalIds();
  absl::Status Rescan() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void RescanIfChanged() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  // Null if the id is unknown.
  Entry* FindEntry(std::string_view id) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  std::string StampOf(std::string_view id, const ProblemSource& source) const;
  absl::StatusOr<TaskPtr> FindLocal(std::string_view id, const StopToken& stop);
  // Loads again what was changed meanwhile.
  absl::StatusOr<TaskPtr> LoadWhole(std::string_view id, const ProblemSource& source,
                                    std::string stamp, const StopToken& stop);
  // Loads the task, and remembers its summary.
  absl::StatusOr<TaskPtr> Load(std::string_view id, const ProblemSource& source,
                               const std::string& stamp, const StopToken& stop);
  void ReleaseIdle();

  const Options options_;
  const Loaders loaders_;
  FileStore& files_;
  absl::Mutex mutex_;
  Scan scan_ ABSL_GUARDED_BY(mutex_);
  std::map<std::string, Entry, std::less<>> entries_ ABSL_GUARDED_BY(mutex_);
  Periodic releaser_;
};

}  // namespace assay

#endif  // SERVER_CATALOG_CATALOG_H_
