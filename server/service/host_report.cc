#include "server/service/host_report.h"

#include <unistd.h>

#include <map>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "server/os/host.h"
#include "server/status/status.h"
#include "server/text/escape.h"
#include "server/wire/error.h"

namespace assay {
namespace {

using Guard = v1::Host::Guard;

constexpr std::string_view kIsolationRemedy =
    "use Linux 5.14 or later, and run as root or allow user namespaces (sysctl "
    "user.max_user_namespaces, kernel.apparmor_restrict_unprivileged_userns); a container needs "
    "--security-opt seccomp=unconfined, apparmor=unconfined and systempaths=unconfined";
constexpr std::string_view kCgroupRemedy =
    "give Assay a cgroup of its own: start it with `systemd-run --user --scope -p Delegate=yes`, "
    "or "
    "set Delegate=yes in its unit; with cgroup v1, run it as root";

void AddGuard(v1::Host& host, std::string_view name, Guard::Level level, std::string_view detail,
              std::string_view remedy = "") {
  Guard& guard = *host.add_guards();
  guard.set_name(name);
  guard.set_level(level);
  guard.set_detail(Printable(detail));
  guard.set_remedy(remedy);
}

void AddGuards(const BoxConfig& config, v1::Host& host) {
  AddGuard(host, "isolation", Guard::LEVEL_ENFORCED,
           "own processes, files and IPC, a read-only root and no network");
  AddGuard(host, "user", Guard::LEVEL_ENFORCED,
           config.as_root() ? "a user id for each slot, without privileges"
                            : "a user namespace, without privileges");
  AddGuard(host, "system calls", Guard::LEVEL_ENFORCED, "a seccomp list of what is allowed");
  if (const auto bytes = config.stack_ceiling()) {
    AddGuard(host, "stack", Guard::LEVEL_APPROXIMATE,
             absl::StrCat("at most ", *bytes >> 10, " KiB, whatever the memory limit"),
             "start Assay where `ulimit -Hs` is unlimited, or set LimitSTACK=infinity in its unit");
  }
  if (const auto bytes = config.pipe_ceiling()) {
    AddGuard(host, "pipes", Guard::LEVEL_APPROXIMATE,
             absl::StrCat("an interaction's pipes hold ", *bytes >> 10, " KiB, not 1 MiB"),
             "raise the sysctls fs.pipe-max-size and fs.pipe-user-pages-soft");
  }
  if (config.cgroups().ok()) {
    const std::string cgroup = absl::StrCat("cgroup v", (*config.cgroups())->version());
    for (const char* name : {"memory", "CPU time", "processes"}) {
      AddGuard(host, name, Guard::LEVEL_ENFORCED, cgroup);
    }
    return;
  }
  AddGuard(host, "memory", Guard::LEVEL_APPROXIMATE,
           absl::StrFormat("sampled every %d ms, so a shorter peak can pass; no cgroups: %s",
                           box::kSampleMilliseconds, config.cgroups().status().message()),
           kCgroupRemedy);
  AddGuard(host, "CPU time", Guard::LEVEL_APPROXIMATE,
           "exact, but for child processes that nobody waits for", kCgroupRemedy);
  AddGuard(host, "processes", Guard::LEVEL_ENFORCED, "RLIMIT_NPROC");
}

v1::Host ExamineSandbox(Sandbox& sandbox) {
  v1::Host host;
  host.set_name(Printable(HostName()));
  const absl::StatusOr<const BoxConfig*> config = sandbox.config();
  if (config.ok()) {
    AddGuards(**config, host);
  } else {
    *host.mutable_error() = ToProto(config.status());
    AddGuard(host, "isolation", Guard::LEVEL_MISSING, config.status().message(), kIsolationRemedy);
  }
  return host;
}

v1::Language& AddLanguage(const std::string& id, const Definition& definition, v1::Host& host) {
  v1::Language& described = *host.add_languages();
  described.set_id(Printable(id));
  described.set_title(definition.data.title());
  *described.mutable_extensions() = definition.data.extensions();
  return described;
}

}  // namespace

absl::StatusOr<v1::Host> ExamineHost(Sandbox& sandbox, const HostTools& tools,
                                     const StopToken& stop) {
  v1::Host host = ExamineSandbox(sandbox);
  if (host.has_error()) return host;
  for (const auto& [id, definition] : tools.languages.by_id()) {
    if (definition.data.jury_only()) continue;
    v1::Language& described = AddLanguage(id, definition, host);
    const absl::StatusOr<const Language*> language = tools.toolchains.Find(id, stop);
    RETURN_IF_ERROR(stop.Check());
    if (language.ok()) {
      described.set_version((*language)->version());
    } else {
      *described.mutable_error() = ToProto(language.status());
    }
  }
  return host;
}

v1::Host DescribeWorker(Sandbox& sandbox, const HostTools& tools,
                        const std::vector<std::string>& languages, bool are_tested) {
  v1::Host host = are_tested ? ExamineSandbox(sandbox) : v1::Host();
  host.set_name(Printable(HostName()));
  host.set_slots(sandbox.slots());
  for (const std::string& id : languages) {
    if (!tools.languages.IsInstalled(id)) continue;
    v1::Language& described = AddLanguage(id, tools.languages.by_id().at(id), host);
    if (!are_tested) continue;
    if (const auto language = tools.toolchains.Find(id, {}); language.ok())
      described.set_version((*language)->version());
  }
  return host;
}

v1::Host DescribeServer(Sandbox& sandbox, const LanguageDefinitions& languages,
                        const std::vector<v1::Host>& workers) {
  v1::Host host = ExamineSandbox(sandbox);
  if (!workers.empty()) host.clear_error();  // The guards still say it.
  std::map<std::string, std::string> versions;
  for (const v1::Host& worker : workers) {
    for (const v1::Language& language : worker.languages())
      versions.emplace(language.id(), language.version());
  }
  for (const auto& [id, definition] : languages.by_id()) {
    if (definition.data.jury_only()) continue;
    v1::Language& described = AddLanguage(id, definition, host);
    if (versions.contains(id)) {
      described.set_version(versions[id]);
    } else {
      *described.mutable_error() = ToProto(HostSetupError("no worker has it"));
    }
  }
  return host;
}

}  // namespace assay
