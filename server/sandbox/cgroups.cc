#include "server/sandbox/cgroups.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <optional>
#include <string>

#include "absl/algorithm/container.h"
#include "absl/memory/memory.h"
#include "server/os/own_cgroup.h"
#include "server/os/process_tree.h"

namespace assay {
namespace {

absl::Status MoveOwnProcesses(const Path& cgroup) {
  for (const pid_t pid : ProcessTree(getpid())) {
    const absl::Status moved = WriteFile(cgroup / "cgroup.procs", absl::StrCat(pid));
    if (pid == getpid()) RETURN_IF_ERROR(moved);  // A child may have just ended.
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::unique_ptr<Cgroups>> Cgroups::Claim() {
  auto cgroups = absl::WrapUnique(new Cgroups());
  const bool version_1 = OwnCgroup("memory").has_value();
  const auto controllers = version_1 ? std::vector{"memory", "pids", "cpuacct"} : std::vector{""};
  for (const char* controller : controllers) {
    const std::optional<Path> folder = OwnCgroup(controller);
    if (!folder) return absl::NotFoundError("no cgroup hierarchy with its controllers is mounted");
    if (access(folder->c_str(), W_OK) != 0) return SystemError(errno, folder->native());
    cgroups->parents_.push_back(*folder);
  }
  if (!version_1) RETURN_IF_ERROR(cgroups->EnableControllers());
  return cgroups;
}

absl::Status Cgroups::EnableControllers() {
  const Path& own = parents_[0];
  const auto lists_both = [&](const char* file) {
    const std::vector<std::string> listed = ReadWords(own / file);
    return absl::c_contains(listed, "memory") && absl::c_contains(listed, "pids");
  };
  if (lists_both("cgroup.subtree_control")) return absl::OkStatus();
  if (!lists_both("cgroup.controllers")) {
    return absl::NotFoundError(own.native() + " lacks the memory or the pids controller");
  }
  const std::vector<pid_t> ours = ProcessTree(getpid());
  for (const std::string& pid : ReadWords(own / "cgroup.procs")) {
    if (std::ranges::count(ours, std::stoi(pid)) == 0) {
      return absl::FailedPreconditionError(own.native() + " holds other processes too");
    }
  }
  RETURN_IF_ERROR(MakeFolder(own / "assay-server"));
  own_leaf_ = own / "assay-server";
  RETURN_IF_ERROR(MoveOwnProcesses(own_leaf_));
  return WriteFile(own / "cgroup.subtree_control", "+memory +pids");
}

Cgroups::~Cgroups() {
  if (own_leaf_.empty()) return;
  WriteFile(parents_[0] / "cgroup.subtree_control", "-memory -pids").IgnoreError();
  MoveOwnProcesses(parents_[0]).IgnoreError();
  rmdir(own_leaf_.c_str());
}

}  // namespace assay
