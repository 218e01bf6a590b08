#include "server/problems/catalog.h"

#include <fcntl.h>

#include <algorithm>
#include <filesystem>
#include <ranges>
#include <system_error>
#include <utility>

#include "absl/memory/memory.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "server/os/temp_folder.h"
#include "server/problems/added_tests.h"
#include "server/problems/id.h"
#include "server/problems/plugin/plugin.h"
#include "server/status/status.h"
#include "server/text/escape.h"
#include "server/text/sha256.h"
#include "server/text/suggest.h"

namespace assay {
namespace {

absl::Status CheckUnique(std::string_view id, const std::vector<Path>& paths) {
  if (paths.size() == 1) return absl::OkStatus();
  return absl::FailedPreconditionError(absl::StrCat("two problems have the id ", id, ": ",
                                                    paths[0].native(), " and ", paths[1].native(),
                                                    "; rename or remove one"));
}

}  // namespace

Catalog::Catalog(Options options, Shelf& shelf, Toolchains& toolchains)
    : options_(std::move(options)),
      shelf_(shelf),
      toolchains_(toolchains),
      janitor_(options_.idle_time / 4, [this] { ReleaseIdle(); }) {}

absl::StatusOr<std::unique_ptr<Catalog>> Catalog::Open(Options options, Shelf& shelf,
                                                       Toolchains& toolchains) {
  std::ranges::copy(options.folders, std::back_inserter(options.packages.link_roots));
  for (const Path& folder : options.packages.link_roots) toolchains.Hide(folder);
  auto catalog = absl::WrapUnique(new Catalog(std::move(options), shelf, toolchains));
  RETURN_IF_ERROR(MakeFolder(catalog->UploadFolder()));
  const absl::MutexLock lock(catalog->mutex_);
  RETURN_IF_ERROR(catalog->Rescan());
  for (const auto& [id, entry] : catalog->entries_) RETURN_IF_ERROR(CheckUnique(id, entry.paths));
  return catalog;
}

absl::StatusOr<std::string> Catalog::Add(const Path& path) {
  ASSIGN_OR_RETURN(std::string id, IdOfProblemAt(path));
  RETURN_IF_ERROR(CheckProblemId(id));
  std::error_code error;
  const Path whole = std::filesystem::canonical(path, error);
  const absl::MutexLock lock(mutex_);
  const auto known = entries_.find(id);
  if (known != entries_.end() && std::filesystem::equivalent(known->second.paths[0], path, error))
    return id;
  const auto claim = [&] {
    std::filesystem::create_symlink(whole, PathLink(id), error);
    return std::filesystem::read_symlink(PathLink(id), error) == whole;
  };
  RETURN_IF_ERROR(MakeFolder(PathLink(id).parent_path()));
  if (known != entries_.end() || !claim()) {
    id = absl::StrCat(id.substr(0, 90), "-", Sha256().Add(whole.native()).Finish().substr(0, 6));
    claim();
  }
  toolchains_.Hide(path);
  entries_[id] = {.paths = {path}, .added_by_path = true};
  return id;
}

absl::Status Catalog::Upload(const std::string& id, Source& zip, int64_t max_bytes,
                             const StopToken& stop) {
  RETURN_IF_ERROR(CheckProblemId(id));
  RETURN_IF_ERROR(shelf_.Refresh());
  const Path target = UploadFolder() / (id + ".zip");
  if (const auto entry = CopyEntry(id); entry.ok() && entry->paths[0] != target) {
    return absl::AlreadyExistsError(
        id + " comes from a folder on the server; change it there, or upload under another id");
  }
  ASSIGN_OR_RETURN(const TempFolder draft, TempFolder::Create(shelf_.drafts()));
  const Path received = draft.path() / "package.zip";
  ASSIGN_OR_RETURN(const Fd file, OpenFile(received, O_WRONLY | O_CREAT));
  RETURN_IF_ERROR(CopyAll(zip, file.get(), max_bytes));
  const absl::Status loads =
      LoadPackage(id, received, options_.packages, toolchains_, stop).status();
  if (absl::IsFailedPrecondition(loads)) return absl::InvalidArgumentError(loads.message());
  RETURN_IF_ERROR(loads);
  return shelf_.Put(target.lexically_relative(shelf_.folder()), received);
}

absl::StatusOr<std::string> Catalog::AddTest(const std::string& id, std::string_view input) {
  RETURN_IF_ERROR(CheckProblemId(id));
  return SaveAddedTest(shelf_, TestFolder(id).lexically_relative(shelf_.folder()), input);
}

absl::StatusOr<std::vector<std::string>> Catalog::Ids() {
  RETURN_IF_ERROR(shelf_.Refresh());
  return IdsHere();
}

std::vector<std::string> Catalog::IdsHere() {
  const absl::MutexLock lock(mutex_);
  RescanIfChanged();
  const auto ids = std::views::keys(entries_);
  return {ids.begin(), ids.end()};
}

absl::StatusOr<std::shared_ptr<Problem>> Catalog::Find(std::string_view id, const StopToken& stop) {
  RETURN_IF_ERROR(shelf_.Refresh());
  return Load(id, Purpose::kWork, stop);
}

std::shared_ptr<Problem> Catalog::FindHere(std::string_view id, std::string_view revision,
                                           const StopToken& stop) {
  std::shared_ptr<Problem> problem = Load(id, Purpose::kWork, stop).value_or(nullptr);
  return problem != nullptr && problem->description().revision() == revision ? problem : nullptr;
}

absl::StatusOr<Bundle> Catalog::BundleOf(std::string_view id) {
  ASSIGN_OR_RETURN(const Entry entry, CopyEntry(id));
  return JudgeFailure(id, ListBundle(entry.paths[0], TestFolder(id), options_.packages));
}

absl::StatusOr<v1::Problem> Catalog::Describe(std::string_view id, const StopToken& stop) {
  ASSIGN_OR_RETURN(const std::shared_ptr<Problem> problem, Load(id, Purpose::kListing, stop));
  return problem->description();
}

absl::Status Catalog::Rescan() {
  std::vector<Path> folders = options_.folders;
  folders.push_back(UploadFolder());
  ASSIGN_OR_RETURN(scan_, ScanFolders(folders));
  std::map<std::string, Entry, std::less<>> found;
  for (auto& [id, paths] : std::exchange(scan_.problems, {})) found[id].paths = std::move(paths);
  for (auto& [id, old] : entries_) {
    if (old.added_by_path || (found.contains(id) && found[id].paths == old.paths)) {
      found[id] = std::move(old);
    }
  }
  entries_ = std::move(found);
  return absl::OkStatus();
}

void Catalog::RescanIfChanged() {
  if (!scan_.IsCurrent()) Rescan().IgnoreError();  // What was found before still stands.
}

absl::StatusOr<Catalog::Entry> Catalog::CopyEntry(std::string_view id) {
  if (id.empty()) return absl::InvalidArgumentError("no problem id was given");
  {
    const absl::MutexLock lock(mutex_);
    // Looking at every folder is slow in a large catalog, so a known problem goes without.
    auto entry = entries_.find(id);
    if (entry == entries_.end() || entry->second.paths.size() > 1 ||
        FileStamp(entry->second.paths[0]).empty()) {
      RescanIfChanged();
      entry = entries_.find(id);
    }
    if (entry == entries_.end() && options_.recalls_paths && CheckProblemId(id).ok()) {
      std::error_code missing;
      const Path path = std::filesystem::canonical(PathLink(id), missing);
      if (!missing) {
        toolchains_.Hide(path);
        entry = entries_.emplace(id, Entry{.paths = {path}, .added_by_path = true}).first;
      }
    }
    if (entry != entries_.end()) {
      entry->second.used = absl::Now();
      return entry->second;
    }
  }
  return absl::NotFoundError(
      absl::StrCat("unknown problem ", Quote(id), DidYouMean(id, IdsHere())));
}

Catalog::Loaded Catalog::Load(std::string_view id, Purpose purpose, const StopToken& stop) {
  ASSIGN_OR_RETURN(const Entry entry, CopyEntry(id));
  RETURN_IF_ERROR(CheckUnique(id, entry.paths));
  const Path& path = entry.paths[0];
  const std::string stamp = absl::StrCat(PackageStamp(path), ";", FileStamp(TestFolder(id)));
  if (stamp == entry.stamp && (entry.loaded.ok() || purpose == Purpose::kListing)) {
    return entry.loaded;
  }

  // Loading can be slow, so it holds no lock. Two callers may both load, which is harmless.
  RETURN_IF_ERROR(CheckProblemId(id));
  const bool is_package = FormatOf(path).has_value();
  Loaded loaded = is_package ? LoadPackage(id, path, options_.packages, toolchains_, stop)
                             : LoadPlugin(id, path, options_.plugin_limits, stop);
  if (loaded.ok()) loaded = WithAddedTests(*loaded, TestFolder(id));
  RETURN_IF_ERROR(stop.Check());
  if (is_package && purpose == Purpose::kListing) return loaded;

  const absl::MutexLock lock(mutex_);
  if (const auto found = entries_.find(id); found != entries_.end()) {
    Entry& current = found->second;
    if (current.stamp == stamp && current.loaded.ok()) return current.loaded;
    current.stamp = stamp;
    current.loaded = loaded;
  }
  return loaded;
}

void Catalog::ReleaseIdle() {
  std::vector<std::shared_ptr<Problem>> loaded;
  {
    const absl::MutexLock lock(mutex_);
    for (auto& [id, entry] : entries_) {
      if (entry.stamp.empty() || !entry.loaded.ok()) continue;
      loaded.push_back(*entry.loaded);
      if (loaded.back()->jury() != nullptr && absl::Now() - entry.used > options_.idle_time) {
        entry.stamp.clear();
        entry.loaded = nullptr;
      }
    }
  }
  for (const std::shared_ptr<Problem>& problem : loaded) problem->ReleaseIdle(options_.idle_time);
}

}  // namespace assay
