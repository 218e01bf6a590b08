#include "server/languages/program.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "server/languages/line_pattern.h"

namespace assay {

namespace {

bool AreIntact(const FolderCache::Handle& files, const FolderCache::Handle& shared) {
  return files->IsIntact() && (shared == nullptr || shared->IsIntact());
}

}  // namespace

RunSpec Executable::Spec(const RunLimits& limits, const std::vector<std::string>& arguments) const {
  const v1::LanguageDefinition& data = parts_.definition->data;
  const int64_t memory_mib = limits.memory_bytes / kMiB;
  int64_t stack_mib = std::min<int64_t>(memory_mib, 1024);
  // A runtime that counts its own stack has to stop before the kernel does.
  if (limits.stack_bytes != 0) {
    stack_mib = std::clamp<int64_t>((limits.stack_bytes / kMiB) - 1, 1, stack_mib);
  }
  Placeholders placeholders = parts_.placeholders;
  placeholders["{memory_mib}"] = {absl::StrCat(memory_mib)};
  placeholders["{memory_hex}"] = {absl::StrCat(absl::Hex(limits.memory_bytes))};
  placeholders["{total_mib}"] = {absl::StrCat(memory_mib + data.runtime_memory_mib())};
  placeholders["{stack_mib}"] = {absl::StrCat(stack_mib)};
  placeholders["{stack_kib}"] = {absl::StrCat(stack_mib * 1024)};
  placeholders["{stack_bytes}"] = {absl::StrCat(stack_mib * kMiB)};

  RunSpec spec = CommandSpec(*parts_.definition, data.run(), placeholders, limits, parts_.defines);
  spec.arguments.insert(spec.arguments.end(), arguments.begin(), arguments.end());
  // A failure to start is then an exit code, and not the sandbox's fault.
  if (parts_.may_not_start) spec.arguments.insert(spec.arguments.begin(), "/usr/bin/env");
  // First, so that getenv finds these before a macro of the same name.
  const std::vector<std::string> variables = Expand(data.run_environment(), placeholders);
  spec.environment.insert(spec.environment.begin(), variables.begin(), variables.end());
  spec.program_folder = folder();
  if (parts_.shared != nullptr) spec.shared_folder = parts_.shared->path;
  spec.link_program_files = parts_.has_several_files;
  spec.work_files = parts_.work_files;
  spec.link_devices = !parts_.is_plain;
  spec.limits.memory_bytes += data.runtime_memory_mib() * kMiB;
  spec.files_are_intact = [files = parts_.files, shared = parts_.shared] {
    return AreIntact(files, shared);
  };
  return spec;
}

bool Executable::IsIntact() const { return AreIntact(parts_.files, parts_.shared); }

std::string Executable::entry_point() const {
  const bool is_class =
      parts_.definition->data.entry() != v1::LanguageDefinition::ENTRY_UNSPECIFIED;
  return std::string(absl::StripPrefix(
      parts_.placeholders.at(is_class ? "{class}" : "{main}").front(), "/program/"));
}

bool Executable::WasRefusedMemory(const RunResult& result) const {
  return std::ranges::any_of(parts_.definition->data.out_of_memory(), [&](const std::string& sign) {
    return absl::StrContains(result.errors, sign);
  });
}

bool Executable::HadUncaughtException(const RunResult& result) const {
  return std::ranges::any_of(
      parts_.definition->data.uncaught_exception(), [&](const std::string& sign) {
        // The program's own logging may have left a line unfinished.
        return FindLinePattern(result.errors, ".*(?:" + sign + ")").has_value();
      });
}

}  // namespace assay
