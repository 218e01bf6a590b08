#include "server/problems/package/workshop.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "server/languages/repair.h"
#include "server/text/escape.h"
#include "server/text/sha256.h"

namespace assay {

absl::StatusOr<Content> Workshop::File(const std::string& hash, const StopToken& stop) {
  {
    const absl::MutexLock lock(mutex_);
    if (snapshot_ != nullptr) return Content::File(snapshot_->path / hash, snapshot_);
  }
  ASSIGN_OR_RETURN(FolderCache* const cache, toolchains_.cache());
  const auto fill = [&](const Path& folder) { return files_.WriteSnapshot(folder); };
  ASSIGN_OR_RETURN(const FolderCache::Handle snapshot,
                   JudgeFailure("cannot copy the package",
                                cache->Get("package-" + files_.Revision(), fill, stop)));
  const absl::MutexLock lock(mutex_);
  snapshot_ = snapshot;
  return Content::File(snapshot->path / hash, snapshot);
}

absl::StatusOr<Content> Workshop::Cached(std::string_view name,
                                         absl::FunctionRef<absl::StatusOr<std::string>()> make,
                                         const StopToken& stop) {
  ASSIGN_OR_RETURN(FolderCache* const cache, toolchains_.cache());
  const auto fill = [&](const Path& folder) {
    ASSIGN_OR_RETURN(const std::string text, make());
    return WriteFile(folder / "text", text);
  };
  const std::string key =
      Sha256().AddField(package_.description.revision()).AddField(name).Finish();
  ASSIGN_OR_RETURN(const FolderCache::Handle entry, cache->Get(key, fill, stop));
  return Content::File(entry->path / "text", entry);
}

absl::StatusOr<Language*> Workshop::LanguageOf(const Code& code, const StopToken& stop) const {
  std::vector<std::string> ids = code.languages;
  for (const auto& [name, hash] : code.files) {
    if (!ids.empty() || (!code.main.empty() && name != code.main)) continue;
    if (const auto id = toolchains_.Choose("", name); id.ok()) ids = {*id};
  }
  absl::StatusOr<Language*> language = absl::FailedPreconditionError("its language is not offered");
  for (const std::string& id : ids) {
    language = toolchains_.Find(id, stop);
    if (!absl::IsFailedPrecondition(language.status())) break;
  }
  return language;
}

absl::StatusOr<Build> Workshop::Compile(const Code& code, const StopToken& stop) {
  {
    const absl::MutexLock lock(mutex_);
    if (const auto built = builds_.find(code.name); built != builds_.end()) return built->second;
  }
  ASSIGN_OR_RETURN(const Language* const language, LanguageOf(code, stop));
  const auto& defines = package_.description.defines();
  Sources sources = {.main = code.main, .defines = {defines.begin(), defines.end()}};
  for (const auto& [name, hash] : code.files) {
    ASSIGN_OR_RETURN(const Content file, File(hash, stop));
    ASSIGN_OR_RETURN(std::string text, JudgeFailure(code.name, file.Read(64 * kMiB)));
    // A folder may hold data too.
    const bool is_text = name == code.main || !absl::StrContains(text, '\0');
    ASSIGN_OR_RETURN(sources.files[name],
                     is_text ? JudgeFailure(code.name, WithConstants(CleanSource(text), package_))
                             : std::move(text));
  }
  ASSIGN_OR_RETURN(Build build,
                   JudgeFailure(code.name, language->Compile(std::move(sources), stop)));
  const absl::MutexLock lock(mutex_);
  return builds_.try_emplace(code.name, std::move(build)).first->second;
}

absl::StatusOr<RunSpec> Workshop::Spec(const Code& code, const std::vector<std::string>& arguments,
                                       const StopToken& stop) {
  ASSIGN_OR_RETURN(const Build build, JudgeFailure(code.name, Compile(code, stop)));
  if (build.executable) return build.executable->Spec(package_.jury_limits, arguments);
  return absl::InternalError(absl::StrCat(code.name, " does not compile: ", build.reason));
}

absl::StatusOr<RunResult> Workshop::Run(const RunSpec& spec, const Content& input,
                                        const StopToken& stop) const {
  ASSIGN_OR_RETURN(Sandbox* const sandbox, toolchains_.sandbox());
  return sandbox->Run(spec, input, stop);
}

absl::Status Workshop::Blame(const Code& code, const RunResult& run) const {
  const std::string said = Printable(absl::StripAsciiWhitespace(run.errors), 400);
  return absl::InternalError(absl::StrCat(code.name, " ", DescribeEnding(run, package_.jury_limits),
                                          said.empty() ? "" : ": ", said));
}

}  // namespace assay
