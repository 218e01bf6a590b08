#include "server/languages/toolchains.h"

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <system_error>
#include <utility>

#include "absl/memory/memory.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "server/sandbox/blueprint.h"
#include "server/status/status.h"
#include "server/text/escape.h"

namespace assay {

absl::StatusOr<std::unique_ptr<Toolchains>> Toolchains::Open(Options options) {
  std::vector<Path>& folders = options.language_folders;
  folders.insert(folders.begin(), options.prefix / "share/assay/languages");
  ASSIGN_OR_RETURN(auto definitions, ReadDefinitions(folders));
  return absl::WrapUnique(new Toolchains(std::move(options), std::move(definitions)));
}

absl::StatusOr<std::string> Toolchains::Choose(std::string_view id, const Path& file) const {
  std::vector<std::string> offered;
  for (const auto& [name, definition] : definitions_) {
    if (!definition.data.jury_only()) offered.push_back(name);
  }
  if (std::ranges::count(offered, id) > 0) return std::string(id);
  // ".C" is C++, but ".CPP" is too.
  for (const std::string& extension :
       {file.extension().native(), absl::AsciiStrToLower(file.extension().native())}) {
    std::map<std::pair<bool, int>, std::string> candidates;
    for (const std::string& name : offered) {
      const Definition& definition = definitions_.at(name);
      if (std::ranges::count(definition.data.extensions(), extension) == 0) continue;
      candidates.emplace(std::pair(definition.tool.ok(), definition.data.priority()), name);
    }
    if (id.empty() && !candidates.empty()) return candidates.rbegin()->second;
  }
  return absl::InvalidArgumentError(
      absl::StrCat(id.empty() ? "cannot tell the language of " + Quote(file.filename().native())
                              : "unknown language " + Quote(id),
                   "; the languages are ", absl::StrJoin(offered, ", ")));
}

absl::StatusOr<Language*> Toolchains::Find(std::string_view id, const StopToken& stop) {
  const std::string known(id);
  if (!definitions_.contains(known)) {
    return absl::FailedPreconditionError("there is no language " + Quote(id));
  }
  RETURN_IF_ERROR(Start());
  absl::Status status = definitions_.at(known).tool.status();
  if (status.ok()) status = installed_.at(known).SelfTest(stop);
  if (status.ok()) return &installed_.at(known);
  if (IsTransient(status)) return status;
  return absl::FailedPreconditionError(absl::StrCat("language ", known, ": ", status.message()));
}

absl::StatusOr<Sandbox*> Toolchains::sandbox() {
  RETURN_IF_ERROR(Start());
  return sandbox_.get();
}

absl::StatusOr<FolderCache*> Toolchains::cache() {
  const absl::MutexLock lock(mutex_);
  RETURN_IF_ERROR(OpenCache());
  return cache_.get();
}

int Toolchains::busy_slots() {
  const absl::MutexLock lock(mutex_);
  return sandbox_ == nullptr ? 0 : sandbox_->busy_slots();
}

void Toolchains::Hide(const Path& folder) {
  const absl::MutexLock lock(mutex_);
  if (sandbox_ == nullptr) {
    to_hide_.push_back(folder);
  } else {
    sandbox_->blueprint().Hide(folder);
  }
}

absl::Status Toolchains::OpenCache() {
  if (cache_ != nullptr) return absl::OkStatus();
  RETURN_IF_ERROR(MakeFolder(options_.cache_folder));
  std::error_code error;
  const Path folder = std::filesystem::canonical(options_.cache_folder, error);
  RETURN_IF_ERROR(absl::ErrnoToStatus(error.value(), options_.cache_folder.native()));
  cache_ = std::make_unique<FolderCache>(folder, options_.cache_bytes);
  return absl::OkStatus();
}

absl::Status Toolchains::Start() {
  const absl::MutexLock lock(mutex_);
  if (sandbox_ != nullptr) return absl::OkStatus();

  RETURN_IF_ERROR(OpenCache());

  Blueprint::Options blueprint = {.helper = options_.prefix / "libexec/assay/assay-sandbox",
                                  .use_cgroups = options_.use_cgroups};
  for (const auto& [id, definition] : definitions_) {
    std::ranges::copy(definition.visible, std::back_inserter(blueprint.visible));
  }
  absl::StatusOr<std::unique_ptr<Sandbox>> sandbox = Sandbox::Open(blueprint, options_.slots);
  if (!sandbox.ok()) {
    return absl::FailedPreconditionError(
        absl::StrCat("this host cannot isolate programs, so it runs none (see assay doctor): ",
                     sandbox.status().message()));
  }
  sandbox_ = *std::move(sandbox);
  for (const Path& folder : to_hide_) sandbox_->blueprint().Hide(folder);
  for (const auto& [id, definition] : definitions_) {
    if (!definition.tool.ok()) continue;
    installed_.try_emplace(id, id, definition, *sandbox_, *cache_, options_.compile_limits);
  }
  return absl::OkStatus();
}

}  // namespace assay
