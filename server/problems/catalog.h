#ifndef SERVER_PROBLEMS_CATALOG_H_
#define SERVER_PROBLEMS_CATALOG_H_

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "server/os/periodic.h"
#include "server/problems/bundle.h"
#include "server/problems/package/load.h"
#include "server/problems/plugin/limits.h"
#include "server/problems/scan.h"
#include "server/problems/shelf.h"

namespace assay {

// The problems found in some folders. Each is loaded on first use, and again when its files have
// changed; whoever holds the old revision keeps it. Thread-safe.
class Catalog {
 public:
  struct Options {
    std::vector<Path> folders;
    // Where `Add` notes its paths.
    Path data_folder;
    PluginLimits plugin_limits;
    PackageOptions packages;
    absl::Duration idle_time = absl::Minutes(1);
    // Whether an id that `Add` once gave, in any process, still finds its problem.
    bool recalls_paths = false;
  };

  // Fails if a folder cannot be read or two problems have one id.
  static absl::StatusOr<std::unique_ptr<Catalog>> Open(Options options, Shelf& shelf,
                                                       Toolchains& toolchains);

  const Options& options() const { return options_; }

  // Adds the problem at `path`, and returns its id. That gets a suffix if it has ever stood for
  // another path, so that two contests' problems "a" never share records or added tests.
  absl::StatusOr<std::string> Add(const Path& path);
  // Keeps a zipped package under `id`, if it loads.
  absl::Status Upload(const std::string& id, Source& zip, int64_t max_bytes, const StopToken& stop);
  // Keeps a valid input as a test of the problem. Returns the test's name.
  absl::StatusOr<std::string> AddTest(const std::string& id, std::string_view input);

  // In order.
  absl::StatusOr<std::vector<std::string>> Ids();

  absl::StatusOr<std::shared_ptr<Problem>> Find(std::string_view id, const StopToken& stop);

  // That revision, if this machine has it already. Otherwise null.
  std::shared_ptr<Problem> FindHere(std::string_view id, std::string_view revision,
                                    const StopToken& stop);

  // The files that the problem consists of now.
  absl::StatusOr<Bundle> BundleOf(std::string_view id);

  // For listings, which are not to be held up by a plugin that hangs, nor to fill the memory: it
  // does not try again what failed to load, and keeps no package.
  absl::StatusOr<v1::Problem> Describe(std::string_view id, const StopToken& stop);

 private:
  using Loaded = absl::StatusOr<std::shared_ptr<Problem>>;
  enum class Purpose : bool { kListing, kWork };

  struct Entry {
    // More than one is a conflict.
    std::vector<Path> paths;
    bool added_by_path = false;
    // What the files were like when `loaded` was. Empty if it is not.
    std::string stamp;
    Loaded loaded = nullptr;
    absl::Time used;
  };

  Catalog(Options options, Shelf& shelf, Toolchains& toolchains);

  Path UploadFolder() const { return shelf_.folder() / "problems"; }
  Path TestFolder(std::string_view id) const { return shelf_.folder() / "tests" / id; }

  Path PathLink(std::string_view id) const { return options_.data_folder / "paths" / id; }
  std::vector<std::string> IdsHere();
  absl::Status Rescan();  // These two need `mutex_`.
  void RescanIfChanged();
  absl::StatusOr<Entry> CopyEntry(std::string_view id);
  Loaded Load(std::string_view id, Purpose purpose, const StopToken& stop);
  void ReleaseIdle();

  const Options options_;
  Shelf& shelf_;
  Toolchains& toolchains_;

  absl::Mutex mutex_;
  Scan scan_;
  std::map<std::string, Entry, std::less<>> entries_;

  Periodic janitor_;
};

}  // namespace assay

#endif  // SERVER_PROBLEMS_CATALOG_H_
