#include "server/db/copy.h"

#include <fcntl.h>

#include <array>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "server/db/change_positions.h"
#include "server/db/sqlite.h"
#include "server/os/temp_folder.h"
#include "server/os/tree.h"
#include "server/status/status.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

struct TableCopy {
  std::string_view table;
  std::string_view columns;
  // A letter for each column: integer, text or blob.
  std::string_view types;
  // For a table that the database may have rows in already.
  std::string_view on_conflict;
};

constexpr std::array<TableCopy, 10> kTables = {{
    {.table = "submissions",
     .columns = "id, problem, verdict, create_time_us, caller, contestant, request_id, "
                "request_fingerprint, reference_ns, check_ns, language, contestant_ns, record, "
                "near_limit, scaled_ns",
     .types = "itiittttiitibii"},
    {.table = "payloads", .columns = "submission_id, payload, definition", .types = "ibt"},
    {.table = "labels", .columns = "submission_id, name, value, time_us", .types = "itti"},
    {.table = "changes",
     .columns = "position, submission_id, kind, time_us, record, previous, error",
     .types = "iiiibbb"},
    {.table = "details", .columns = "submission_id, record", .types = "ib"},
    {.table = "earlier_results", .columns = "submission_id, record", .types = "ib"},
    {.table = "callbacks", .columns = "submission_id, url, tries, due_us", .types = "itii"},
    {.table = "calibrations",
     .columns = "host, first_time_us, calibration",
     .types = "tib",
     .on_conflict = " ON CONFLICT DO NOTHING"},
    {.table = "derived_limits",
     .columns = "name, cpu_ns, left_out",
     .types = "tii",
     .on_conflict = " ON CONFLICT DO NOTHING"},
    // Without their runners, they all wait.
    {.table = "jobs",
     .columns =
         "submission_id, priority, caller, turn, language, arrival_us, failures, rejudge_revision",
     .types = "iititiit"},
}};

Database::Value ValueAt(const Database::Row& row, int column, char type) {
  if (row.IsNull(column)) return nullptr;
  if (type == 'i') return row.Int(column);
  if (type == 't') return row.Bytes(column);
  return Database::Blob{row.Bytes(column)};
}

absl::Status CopyTable(Database& from, Database& to, const TableCopy& copy) {
  std::vector<std::string> places;
  for (size_t i = 1; i <= copy.types.size(); ++i) places.push_back(absl::StrCat("$", i));
  const std::string insert =
      absl::StrCat("INSERT INTO ", copy.table, " (", copy.columns, ") VALUES (",
                   absl::StrJoin(places, ", "), ")", copy.on_conflict);
  return from.Query(absl::StrCat("SELECT ", copy.columns, " FROM ", copy.table, " ORDER BY rowid"),
                    {}, [&](const Database::Row& row) {
                      if (row.IsNull(0))
                        return absl::OkStatus();  // A call's job stays with its caller.
                      std::vector<Database::Value> values;
                      for (const char type : copy.types) {
                        values.push_back(ValueAt(row, static_cast<int>(values.size()), type));
                      }
                      return to.Run(insert, values);
                    });
}

// So that readers of the changes go on where they were.
absl::Status CopyCursors(Database& from, Database& to) {
  ASSIGN_OR_RETURN(const int64_t expired,
                   from.SelectInt("SELECT value FROM counters WHERE name = 'expired_position'"));
  ASSIGN_OR_RETURN(const int64_t last, NumberChanges(from));
  constexpr std::string_view kSet = "UPDATE counters SET value = $2 WHERE name = $1";
  RETURN_IF_ERROR(to.Run(kSet, {"expired_position", expired}));
  return to.Run(kSet, {"last_position", last});
}

absl::Status CopyLimitsSpeed(Database& from, Database& to) {
  ASSIGN_OR_RETURN(const int64_t speed,
                   from.SelectInt("SELECT value FROM counters WHERE name = 'limits_speed'"));
  if (speed == 0) return absl::OkStatus();
  return to.Run("UPDATE counters SET value = $1 WHERE name = 'limits_speed'", {speed});
}

absl::Status RequireEmpty(Database& database) {
  ASSIGN_OR_RETURN(const int64_t id, database.SelectInt("SELECT max(id) FROM submissions"));
  if (id == 0) return absl::OkStatus();
  return absl::FailedPreconditionError(
      "the database has records already, whose names would clash; copy into a new one");
}

absl::StatusOr<std::vector<Path>> FilesIn(const Path& folder) {
  return IsFolder(folder) ? ListTree(folder) : std::vector<Path>();
}

absl::Status CopyRevisions(const Path& folder, FileStore& to) {
  for (const Path& problem : EntriesOf(folder)) {
    for (const Path& revision : EntriesOf(problem)) {
      ASSIGN_OR_RETURN(const std::vector<Path> names, FilesIn(revision));
      if (names.empty()) continue;
      std::map<std::string, Path> files;
      for (const Path& name : names) files[name] = revision / name;
      RETURN_IF_ERROR(to.PutRevision(problem.filename().native(), revision.filename().native(),
                                     files, [] { return absl::OkStatus(); }, {}));
    }
  }
  return absl::OkStatus();
}

absl::Status CopyFiles(const Path& folder, FileStore& to) {
  ASSIGN_OR_RETURN(const std::vector<Path> uploads, FilesIn(folder / FileStore::kUploads));
  for (const Path& hash : uploads) {
    ASSIGN_OR_RETURN(const Fd upload, OpenFile(folder / FileStore::kUploads / hash, O_RDONLY));
    RETURN_IF_ERROR(to.PutUpload(upload, hash.native()));
  }
  for (const Path part : {FileStore::kPackages, FileStore::kAddedTests}) {
    ASSIGN_OR_RETURN(const std::vector<Path> names, FilesIn(folder / part));
    for (const Path& name : names)
      RETURN_IF_ERROR(to.PutCatalogFile(part / name, folder / part / name));
  }
  return CopyRevisions(folder / FileStore::kRevisions, to);
}

absl::Status CopyFolder(const Path& from, const Path& to) {
  if (!IsFolder(from)) return absl::OkStatus();
  std::error_code error;
  fs::copy(from, to, fs::copy_options::recursive | fs::copy_options::copy_symlinks, error);
  return SystemError(error.value(), "cannot copy " + from.native());
}

}  // namespace

absl::Status BackUp(const Path& from, const Path& folder) {
  if (!FileStamp(folder).empty())
    return absl::AlreadyExistsError(folder.native() + " exists already");
  const Path target = fs::absolute(folder / "").parent_path();
  ASSIGN_OR_RETURN(const TempFolder draft, TempFolder::Create(target.parent_path()));
  // The records go first, so that every file that they name is there to be copied.
  ASSIGN_OR_RETURN(const auto reader, OpenSqlite(from / Connections::kSqliteFile));
  RETURN_IF_ERROR(
      reader->Run("VACUUM INTO $1", {(draft.path() / Connections::kSqliteFile).native()}));
  for (const char* name : {FileStore::kUploads, FileStore::kPackages, FileStore::kAddedTests,
                           FileStore::kRevisions, "paths"}) {
    RETURN_IF_ERROR(CopyFolder(from / name, draft.path() / name));
  }
  RETURN_IF_ERROR(SyncTree(draft.path()));
  return MoveDurably(draft.path(), target);
}

absl::StatusOr<int64_t> CopyToDatabase(Storage& from, Storage& to) {
  RETURN_IF_ERROR(to.connections().Commit(RequireEmpty));
  ASSIGN_OR_RETURN(const auto source, from.connections().Reader());
  RETURN_IF_ERROR(source->RunScript("BEGIN"));
  const absl::Cleanup end_snapshot = [&] { source->RunScript("ROLLBACK").IgnoreError(); };
  ASSIGN_OR_RETURN(const int64_t count,
                   source->SelectInt("SELECT count(*) FROM submissions WHERE verdict >= 0"));
  RETURN_IF_ERROR(CopyFiles(from.folder(), to.files()));
  RETURN_IF_ERROR(to.connections().Commit([&](Database& target) {
    RETURN_IF_ERROR(target.RunScript("LOCK TABLE submissions IN EXCLUSIVE MODE"));
    RETURN_IF_ERROR(RequireEmpty(target));
    for (const TableCopy& copy : kTables) RETURN_IF_ERROR(CopyTable(*source, target, copy));
    RETURN_IF_ERROR(CopyCursors(*source, target));
    RETURN_IF_ERROR(CopyLimitsSpeed(*source, target));
    return target.Run(
        "SELECT setval(pg_get_serial_sequence('submissions', 'id'), max(id)) FROM submissions");
  }));
  return count;
}

}  // namespace assay
