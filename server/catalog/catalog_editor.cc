#include "server/catalog/catalog_editor.h"

#include <fcntl.h>

#include <utility>

#include "absl/strings/str_cat.h"
#include "server/os/temp_folder.h"
#include "server/task/id.h"
#include "server/text/escape.h"

namespace assay {
namespace {

constexpr std::string_view kAnyRevision = "*";

}  // namespace

absl::Status CatalogEditor::Upload(const std::string& id, Source& zip, int64_t max_bytes,
                                   bool hides, Check check, const StopToken& stop) {
  RETURN_IF_ERROR(CheckIsReplaceable(id, stop));
  ASSIGN_OR_RETURN(const TempFolder draft, TempFolder::Create(files_.draft_folder()));
  const Path received = draft.path() / "package.zip";
  ASSIGN_OR_RETURN(const Fd file, OpenFile(received, O_WRONLY | O_CREAT));
  RETURN_IF_ERROR(CopyAll(zip, file.get(), max_bytes));
  const auto load_and_check = [&] {
    ASSIGN_OR_RETURN(Task task, LoadZip(id, received, stop));
    ASSIGN_OR_RETURN(const StoredEdits edits, StoredEdits::Read(catalog_.EditsFolder(id)));
    ASSIGN_OR_RETURN(const TaskPtr whole, edits.ApplyTo(std::move(task)));
    return check(*whole);
  };
  RETURN_IF_ERROR(BlameCaller(load_and_check()));
  const auto plan = [&](StoredEdits& edits, FileStore::CatalogChange& change) {
    if (hides) edits.settings().set_hidden(true);
    change.puts[FileStore::PackageOf(id)] = received;
    return absl::OkStatus();
  };
  return Change(id, "", plan, stop);
}

absl::Status CatalogEditor::Put(const std::string& id, const std::string& revision,
                                std::optional<bool> hidden,
                                absl::FunctionRef<absl::Status(const Path&)> write_zip, Check check,
                                const StopToken& stop) {
  RETURN_IF_ERROR(CheckIsReplaceable(id, stop));
  ASSIGN_OR_RETURN(const TempFolder draft, TempFolder::Create(files_.draft_folder()));
  const Path zip = draft.path() / "package.zip";
  RETURN_IF_ERROR(write_zip(zip));
  const absl::StatusOr<Task> task = LoadZip(id, zip, stop);
  RETURN_IF_ERROR(BlameCaller(task.ok() ? check(*task) : task.status()));
  const auto plan = [&](StoredEdits& edits, FileStore::CatalogChange& change) {
    const bool is_hidden = hidden.value_or(edits.settings().hidden());
    if (!IsStored(id) || !CheckRevision(id, task->revision(), stop).ok()) {
      if (revision.empty() && IsStored(id)) {
        return absl::AlreadyExistsError(
            id + " exists already; name the revision to replace, or * for any");
      }
      RETURN_IF_ERROR(CheckRevision(id, revision, stop));
      edits = {};
      change.puts[FileStore::PackageOf(id)] = zip;
    }
    edits.settings().set_hidden(is_hidden);
    return absl::OkStatus();
  };
  return Change(id, "", plan, stop);
}

absl::Status CatalogEditor::Delete(const std::string& id, const std::string& revision,
                                   const StopToken& stop) {
  const auto plan = [&](StoredEdits& edits, FileStore::CatalogChange& change) {
    RETURN_IF_ERROR(catalog_.SourceOf(id).status());
    if (!IsStored(id)) {
      return absl::FailedPreconditionError(
          id + " comes from a folder on the server; delete it there, or hide it");
    }
    edits = {};
    change.removals.push_back(FileStore::PackageOf(id));
    return absl::OkStatus();
  };
  return Change(id, revision, plan, stop);
}

absl::StatusOr<std::string> CatalogEditor::AddTest(const std::string& id, std::string_view input,
                                                   const StopToken& stop) {
  std::string name;
  const auto plan = [&](StoredEdits& edits, FileStore::CatalogChange& /*change*/) {
    ASSIGN_OR_RETURN(name, edits.AddTest(input));
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(Change(id, "", plan, stop));
  return name;
}

absl::Status CatalogEditor::Edit(const std::string& id, const std::string& revision, Editor edit,
                                 const StopToken& stop) {
  const auto plan = [&](StoredEdits& edits, FileStore::CatalogChange& /*change*/) {
    ASSIGN_OR_RETURN(const ProblemSource source, catalog_.SourceOf(id));
    ASSIGN_OR_RETURN(const Task unedited, source.loader->Load(id, source.path, stop));
    const StoredEdits before = edits;
    RETURN_IF_ERROR(edit(edits, unedited));
    const absl::Status applied = edits.ApplyTo(unedited).status();
    const bool is_repair =
        !applied.ok() && edits.test_count() < before.test_count() && !before.ApplyTo(unedited).ok();
    return is_repair ? absl::OkStatus() : BlameCaller(applied);
  };
  return Change(id, revision, plan, stop);
}

absl::Status CatalogEditor::Change(const std::string& id, const std::string& revision, Plan plan,
                                   const StopToken& stop) {
  RETURN_IF_ERROR(CheckProblemId(id));
  const absl::MutexLock turn(turns_[std::hash<std::string>()(id) % turns_.size()]);
  while (true) {
    RETURN_IF_ERROR(stop.Check());
    ASSIGN_OR_RETURN(const std::string version, files_.CatalogVersion(id));
    RETURN_IF_ERROR(files_.SyncProblem(id, stop));
    ASSIGN_OR_RETURN(const TempFolder drafts, TempFolder::Create(files_.draft_folder()));
    FileStore::CatalogChange change;
    const auto prepare = [&] {
      ASSIGN_OR_RETURN(const StoredEdits before, StoredEdits::Read(catalog_.EditsFolder(id)));
      StoredEdits after = before;
      RETURN_IF_ERROR(plan(after, change));
      RETURN_IF_ERROR(after.Save(before, id, drafts.path(), change));
      return change.puts.empty() && change.removals.empty() ? absl::OkStatus()
                                                            : CheckRevision(id, revision, stop);
    };
    if (const absl::Status prepared = prepare(); !prepared.ok()) {
      // It may have read half of another process's change.
      files_.AwaitCatalogChange(id);
      if (files_.CatalogVersion(id).value_or(version) == version) return prepared;
      continue;
    }
    ASSIGN_OR_RETURN(const bool is_done, files_.ChangeCatalog(id, version, change));
    if (is_done) return files_.SyncProblem(id, stop);
  }
}

absl::Status CatalogEditor::CheckRevision(const std::string& id, const std::string& revision,
                                          const StopToken& stop) {
  if (revision.empty() || revision == kAnyRevision) return absl::OkStatus();
  ASSIGN_OR_RETURN(const TaskPtr current, catalog_.Find(id, stop));
  if (current->revision() == revision) return absl::OkStatus();
  return absl::AbortedError(
      absl::StrCat(id, " has the revision ", current->revision(), ", not ", Quote(revision)));
}

absl::Status CatalogEditor::CheckIsReplaceable(const std::string& id, const StopToken& stop) {
  RETURN_IF_ERROR(CheckProblemId(id));
  RETURN_IF_ERROR(files_.SyncProblem(id, stop));
  if (IsStored(id) || absl::IsNotFound(catalog_.SourceOf(id).status())) return absl::OkStatus();
  return absl::AlreadyExistsError(
      id + " comes from a folder on the server; change it there, or upload under another id");
}

absl::StatusOr<Task> CatalogEditor::LoadZip(const std::string& id, const Path& zip,
                                            const StopToken& stop) const {
  const std::optional<ProblemSource> source = Recognise(catalog_.loaders(), zip);
  if (!source) return ProblemError("no loader takes a zip file");
  return source->loader->Load(id, zip, stop);
}

}  // namespace assay
