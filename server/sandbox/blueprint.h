#ifndef SERVER_SANDBOX_BLUEPRINT_H_
#define SERVER_SANDBOX_BLUEPRINT_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/synchronization/mutex.h"
#include "server/os/file.h"
#include "server/sandbox/cgroups.h"

namespace assay {

// What all boxes of a sandbox are made from. Thread-safe.
class Blueprint {
 public:
  struct Options {
    // The assay-sandbox program.
    Path helper;
    // Host paths that programs may read, besides /usr and what the dynamic linker needs.
    std::vector<Path> visible;
    bool use_cgroups = true;
  };

  static absl::StatusOr<std::unique_ptr<Blueprint>> Draw(const Options& options);

  // Whether programs get a user id of their own, and not a user namespace.
  bool as_root() const { return as_root_; }
  // Or why there are none.
  const absl::StatusOr<std::unique_ptr<Cgroups>>& cgroups() const { return cgroups_; }
  int filter() const { return filter_.get(); }
  std::vector<std::string> HelperArguments(const std::vector<Path>& cgroup_folders) const;

  // Keeps a folder from all later runs, even if it lies inside a visible path.
  void Hide(const Path& folder);
  std::vector<Path> hidden() const;

 private:
  Blueprint() = default;

  Path helper_;
  std::vector<Path> visible_;
  bool as_root_ = false;
  absl::StatusOr<std::unique_ptr<Cgroups>> cgroups_;
  Fd filter_;
  mutable absl::Mutex mutex_;
  std::vector<Path> hidden_;
};

}  // namespace assay

#endif  // SERVER_SANDBOX_BLUEPRINT_H_
