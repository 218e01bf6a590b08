#ifndef SERVER_SANDBOX_CGROUPS_H_
#define SERVER_SANDBOX_CGROUPS_H_

#include <memory>
#include <vector>

#include "server/os/file.h"

namespace assay {

// This process's own cgroup, as the parent of the cgroups that boxes make.
class Cgroups {
 public:
  // Fails, with the reason, if no cgroup is delegated to this process.
  //
  // cgroup v2 gives controllers only to the children of a cgroup without processes. So there, this
  // process moves into a child of its cgroup until the result is destroyed.
  static absl::StatusOr<std::unique_ptr<Cgroups>> Claim();

  Cgroups(const Cgroups&) = delete;
  Cgroups& operator=(const Cgroups&) = delete;
  ~Cgroups();

  // One folder for v2, or those of memory, pids and cpuacct for v1.
  const std::vector<Path>& parents() const { return parents_; }
  int version() const { return parents_.size() == 1 ? 2 : 1; }

 private:
  Cgroups() = default;

  absl::Status EnableControllers();

  std::vector<Path> parents_;
  Path own_leaf_;
};

}  // namespace assay

#endif  // SERVER_SANDBOX_CGROUPS_H_
