#ifndef SERVER_PROBLEMS_CATALOG_H_
#define SERVER_PROBLEMS_CATALOG_H_

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/synchronization/mutex.h"
#include "server/os/periodic.h"
#include "server/problems/plugin/limits.h"
#include "server/problems/problem.h"

namespace assay {

// The problems found in some folders. Each is loaded on first use, and again when its file has
// changed; whoever holds the old revision keeps it. Thread-safe.
class Catalog {
 public:
  struct Options {
    std::vector<Path> folders;
    PluginLimits plugin_limits;
    absl::Duration idle_time = absl::Minutes(1);
  };

  // Fails if a folder cannot be read or two problems have one id.
  static absl::StatusOr<std::unique_ptr<Catalog>> Open(Options options);

  // Adds the problem at `path`, in place of any other with its id. Returns that id.
  absl::StatusOr<std::string> Add(const Path& path);

  // In order.
  std::vector<std::string> Ids();

  absl::StatusOr<std::shared_ptr<Problem>> Find(std::string_view id, const StopToken& stop);

  // Like Find, but does not try again what failed to load, so that a plugin that hangs does not
  // hold up every listing.
  absl::StatusOr<v1::Problem> Describe(std::string_view id, const StopToken& stop);

 private:
  using Loaded = absl::StatusOr<std::shared_ptr<Problem>>;
  enum class Retry : bool { kNo, kYes };

  struct Entry {
    // More than one is a conflict.
    std::vector<Path> paths;
    bool added_by_path = false;
    // The FileStamp that `loaded` belongs to.
    std::string stamp;
    Loaded loaded = absl::UnknownError("not loaded");
  };

  explicit Catalog(Options options);

  absl::Status RescanIfChanged();  // Needs `mutex_`.
  absl::StatusOr<Entry> CopyEntry(std::string_view id);
  Loaded Load(std::string_view id, Retry retry, const StopToken& stop);
  void ReleaseIdle();

  const Options options_;
  absl::Mutex mutex_;
  std::string folder_stamps_;
  std::map<std::string, Entry, std::less<>> entries_;
  Periodic janitor_;
};

}  // namespace assay

#endif  // SERVER_PROBLEMS_CATALOG_H_
