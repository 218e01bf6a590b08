#include "server/service/host_report.h"

#include <unistd.h>

#include <map>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "server/os/host.h"
#include "server/os/parallel.h"
#include "server/status/status.h"
#include "server/text/counted.h"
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

void AddCoresGuard(const Cores& cores, int slots, v1::Host& host) {
  if (slots <= cores.Capacity() && cores.quota.value_or(1) >= 1) {
    return AddGuard(host, "cores", Guard::LEVEL_ENFORCED,
                    "each slot has a core of its own, unless another judge has taken it");
  }
  AddGuard(host, "cores", Guard::LEVEL_APPROXIMATE,
           absl::StrCat(Counted(slots, "slot"), " on ",
                        Counted(std::ssize(cores.siblings), "physical core"),
                        cores.quota ? absl::StrCat(", under a CPU quota of ", *cores.quota) : ""),
           "give each slot a whole core, with fewer --slots or a higher quota");
}

void AddScalingGuard(const TimeScale& scale, v1::Host& host) {
  if (scale.source == TimeScale::Source::kCalibration) {
    AddGuard(host, "time scaling", Guard::LEVEL_ENFORCED,
             absl::StrFormat("calibrated; times are divided by %.2f", scale.factor));
  } else if (scale.source == TimeScale::Source::kTurnedOff) {
    AddGuard(host, "time scaling", Guard::LEVEL_APPROXIMATE, "turned off; times count as measured");
  } else {
    AddGuard(host, "time scaling", Guard::LEVEL_APPROXIMATE, "not calibrated",
             "run assay calibrate while the host is idle");
  }
}

v1::Host ExamineSandbox(Sandbox& sandbox) {
  v1::Host host;
  host.set_name(Printable(HostName()));
  const absl::StatusOr<const BoxConfig*> config = sandbox.config();
  if (config.ok()) {
    AddGuards(**config, host);
    AddCoresGuard(sandbox.cores(), sandbox.slots(), host);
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
  described.set_variant_of(definition.data.variant_of());
  if (definition.data.has_default_allowance()) {
    *described.mutable_default_allowance() = definition.data.default_allowance();
  }
  return described;
}

void DescribeToolchain(const std::string& id, const Definition& definition,
                       v1::Language& described) {
  if (definition.toolchain.ok()) {
    described.set_pinned(!definition.toolchain->pinned_folder.empty());
  } else {
    described.set_install_command(Printable(InstallCommand(id, definition.data)));
  }
}

}  // namespace

absl::StatusOr<v1::Host> ExamineHost(Sandbox& sandbox, const HostTools& tools,
                                     const v1::GetHostRequest& request, const StopToken& stop) {
  v1::Host host = ExamineSandbox(sandbox);
  if (host.has_error()) return host;
  if (const absl::StatusOr<TimeScale> scale = tools.timing.Scale(); scale.ok())
    AddScalingGuard(*scale, host);
  std::vector<std::string> ids;
  for (const auto& [id, definition] : tools.languages.by_id()) {
    if (definition.data.jury_only()) continue;
    ids.push_back(id);
    DescribeToolchain(id, definition, AddLanguage(id, definition, host));
  }
  const auto examine = [&](int64_t i) {
    v1::Language& described = *host.mutable_languages(static_cast<int>(i));
    const absl::StatusOr<const Language*> language = tools.toolchains.Find(
        ids[i], stop, request.skip_self_tests() ? &Language::Identify : &Language::FreshSelfTest);
    const absl::Status works = language.ok() ? (*language)->failure() : language.status();
    if (works.ok()) {
      described.set_version((*language)->version());
    } else {
      *described.mutable_error() = ToProto(works);
    }
    return stop.Check();
  };
  RETURN_IF_ERROR(ForEachInParallel(std::ssize(ids), sandbox.slots(), examine));
  return host;
}

v1::Host DescribeWorker(Sandbox& sandbox, const HostTools& tools,
                        const std::vector<std::string>& languages, bool with_guards) {
  v1::Host host = with_guards ? ExamineSandbox(sandbox) : v1::Host();
  host.set_name(Printable(HostName()));
  host.set_slots(sandbox.slots());
  for (const std::string& id : languages) {
    const Language* const language = tools.toolchains.Peek(id);
    if (language == nullptr || !language->failure().ok()) continue;
    v1::Language& described = AddLanguage(id, language->definition(), host);
    DescribeToolchain(id, language->definition(), described);
    described.set_version(language->version());
  }
  return host;
}

v1::Host DescribeServer(Sandbox& sandbox, const LanguageDefinitions& languages,
                        const std::vector<v1::Host>& workers) {
  v1::Host host = ExamineSandbox(sandbox);
  if (!workers.empty()) host.clear_error();  // The guards still say it.
  std::map<std::string, v1::Language> of_workers;
  for (const v1::Host& worker : workers) {
    for (const v1::Language& language : worker.languages()) {
      if (of_workers[language.id()].version().empty()) of_workers[language.id()] = language;
    }
  }
  for (const auto& [id, definition] : languages.by_id()) {
    if (definition.data.jury_only()) continue;
    v1::Language& described = AddLanguage(id, definition, host);
    if (const auto found = of_workers.find(id); found != of_workers.end()) {
      described.set_version(found->second.version());
      described.set_pinned(found->second.pinned());
    } else {
      *described.mutable_error() = ToProto(HostSetupError("no worker has it"));
      described.set_install_command(Printable(InstallCommand(id, definition.data)));
    }
  }
  return host;
}

}  // namespace assay
