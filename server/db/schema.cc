#include "server/db/schema.h"

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "server/db/migrations.h"
#include "server/status/status.h"

namespace assay {
namespace {

bool IsSqlite(const Database& database) { return database.engine() == Database::Engine::kSqlite; }

absl::StatusOr<int64_t> StoredVersion(Database& database) {
  if (IsSqlite(database)) return database.SelectInt("PRAGMA user_version");
  ASSIGN_OR_RETURN(const int64_t tables,
                   database.SelectInt("SELECT count(*) FROM pg_tables WHERE "
                                      "schemaname = current_schema() AND tablename = 'versions'"));
  return tables == 0 ? 0 : database.SelectInt("SELECT schema FROM versions");
}

absl::StatusOr<int64_t> KnownVersion(Database& database) {
  ASSIGN_OR_RETURN(const int64_t version, StoredVersion(database));
  if (version >= 0 && version <= kSchemaVersion) return version;
  return absl::FailedPreconditionError(absl::StrFormat(
      "the records have schema version %d, and this build reads up to %d; upgrade Assay", version,
      kSchemaVersion));
}

absl::Status PreparePostgres(Database& database) {
  // Several processes may start at once. The key is "assay" in ASCII.
  RETURN_IF_ERROR(database.Run("SELECT pg_advisory_xact_lock(418531057017)"));
  ASSIGN_OR_RETURN(const int64_t holds_any_text,
                   database.SelectInt("SELECT getdatabaseencoding() IN ('UTF8', 'SQL_ASCII')"));
  if (holds_any_text != 0) return absl::OkStatus();
  return absl::FailedPreconditionError("the database must be created with the encoding UTF8");
}

}  // namespace

absl::Status Migrate(Database& database) {
  ASSIGN_OR_RETURN(const int64_t at_first, KnownVersion(database));
  if (at_first == kSchemaVersion) return absl::OkStatus();
  return database.Transaction([&] {
    if (!IsSqlite(database)) RETURN_IF_ERROR(PreparePostgres(database));
    ASSIGN_OR_RETURN(const int64_t version, KnownVersion(database));
    for (const Migration& step : IsSqlite(database) ? SqliteMigrations() : PostgresMigrations()) {
      if (step.version > version) RETURN_IF_ERROR(database.RunScript(step.sql));
    }
    const char* set =
        IsSqlite(database) ? "PRAGMA user_version = " : "UPDATE versions SET schema = ";
    return database.RunScript(absl::StrCat(set, kSchemaVersion).c_str());
  });
}

}  // namespace assay
