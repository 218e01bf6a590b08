#include "server/store/schema.h"

#include <array>

#include "absl/strings/str_format.h"

namespace assay {
namespace {

// Entry n takes a database from version n to n + 1. Entries are only ever appended.
constexpr std::array kMigrations = {
    R"sql(
      CREATE TABLE submissions (
        id INTEGER PRIMARY KEY,
        problem TEXT NOT NULL,
        verdict INTEGER NOT NULL,
        create_time_us INTEGER NOT NULL,
        contestant TEXT,
        request_id TEXT,
        request_fingerprint TEXT,
        reference_ns INTEGER,
        check_ns INTEGER,
        record BLOB NOT NULL  -- An assay.v1.Submission without name and payload.
      ) STRICT;
      CREATE TABLE payloads (
        submission_id INTEGER PRIMARY KEY,
        payload BLOB NOT NULL  -- An assay.v1.Payload.
      ) STRICT;
      CREATE INDEX by_verdict ON submissions (verdict, create_time_us);
      CREATE INDEX by_problem ON submissions (problem, verdict, create_time_us);
      CREATE INDEX by_contestant ON submissions (contestant, verdict, create_time_us)
        WHERE contestant IS NOT NULL;
      CREATE UNIQUE INDEX by_request ON submissions (request_id) WHERE request_id IS NOT NULL;
    )sql",
};
constexpr int64_t kVersion = kMigrations.size();

}  // namespace

absl::Status Migrate(Database& database) {
  int64_t version = 0;
  RETURN_IF_ERROR(database.Query("PRAGMA user_version", {}, [&](const Database::Row& row) {
    version = row.Int(0);
    return absl::OkStatus();
  }));
  if (version == kVersion) return absl::OkStatus();
  if (version < 0 || version > kVersion) {
    return absl::FailedPreconditionError(absl::StrFormat(
        "the records have schema version %d, and this build reads up to %d; upgrade Assay", version,
        kVersion));
  }
  RETURN_IF_ERROR(database.RunScript("PRAGMA journal_mode = WAL"));
  return database.Transaction([&] {
    for (; version < kVersion; ++version) RETURN_IF_ERROR(database.RunScript(kMigrations[version]));
    return database.RunScript(absl::StrCat("PRAGMA user_version = ", kVersion).c_str());
  });
}

}  // namespace assay
