#include "server/sandbox/cgroups.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <optional>
#include <string>

#include "absl/memory/memory.h"
#include "absl/strings/str_split.h"
#include "server/os/process_tree.h"

namespace assay {
namespace {

using Words = std::vector<std::string>;

Words Split(std::string_view text, const char* separators) {
  return absl::StrSplit(text, absl::ByAnyChar(separators), absl::SkipEmpty());
}

Words ReadSplit(const Path& file, const char* separators) {
  return Split(ReadFile(file, 16 * kMiB).value_or(""), separators);
}

bool Has(const Words& words, std::string_view word) { return std::ranges::count(words, word) > 0; }

// Our cgroup's folder in the v1 hierarchy of `controller`, or if that is empty, in the v2 one.
std::optional<Path> OwnFolder(std::string_view controller) {
  std::optional<Path> own;
  for (const std::string& line : ReadSplit("/proc/self/cgroup", "\n")) {
    const Words fields = absl::StrSplit(line, absl::MaxSplits(':', 2));
    if (fields.size() == 3 && Has(absl::StrSplit(fields[1], ','), controller)) own = fields[2];
  }
  if (!own) return std::nullopt;
  for (const std::string& line : ReadSplit("/proc/self/mountinfo", "\n")) {
    // id parent device root mount_point options ... - type source super_options
    const Words fields = Split(line, " ");
    if (fields.size() < 10) continue;
    const std::string& type = fields.end()[-3];
    const bool matches = controller.empty()
                             ? type == "cgroup2"
                             : type == "cgroup" && Has(Split(fields.back(), ","), controller);
    const Path below = own->lexically_relative(fields[3]);
    if (matches && !below.empty() && *below.begin() != "..") {
      return below == "." ? Path(fields[4]) : fields[4] / below;
    }
  }
  return std::nullopt;
}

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
  const bool version_1 = OwnFolder("memory").has_value();
  for (const std::string& controller : version_1 ? Words{"memory", "pids", "cpuacct"} : Words{""}) {
    const std::optional<Path> folder = OwnFolder(controller);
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
    const Words controllers = ReadSplit(own / file, " \n");
    return Has(controllers, "memory") && Has(controllers, "pids");
  };
  if (lists_both("cgroup.subtree_control")) return absl::OkStatus();
  if (!lists_both("cgroup.controllers")) {
    return absl::NotFoundError(own.native() + " lacks the memory or the pids controller");
  }
  const std::vector<pid_t> ours = ProcessTree(getpid());
  for (const std::string& pid : ReadSplit(own / "cgroup.procs", "\n")) {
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
