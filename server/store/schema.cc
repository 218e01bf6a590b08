#include "server/store/schema.h"

#include <array>
#include <cstdint>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "server/status/status.h"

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
    R"sql(
      ALTER TABLE submissions ADD COLUMN language TEXT;
      ALTER TABLE submissions ADD COLUMN contestant_ns INTEGER;  -- Only if it was accepted.

      -- A program's whole record. The one in submissions has only what lists show.
      CREATE TABLE details (submission_id INTEGER PRIMARY KEY, record BLOB NOT NULL) STRICT;
      CREATE VIEW whole_submissions AS
        SELECT id, coalesce(details.record, submissions.record) AS record, request_id,
          request_fingerprint
        FROM submissions LEFT JOIN details ON submission_id = id;

      CREATE TABLE earlier_results (submission_id INTEGER NOT NULL, record BLOB NOT NULL) STRICT;
      CREATE INDEX by_submission ON earlier_results (submission_id);

      CREATE TABLE jobs (
        submission_id INTEGER PRIMARY KEY,
        audience INTEGER NOT NULL,  -- The only process that may judge it, or 0 for any server.
        runner INTEGER NOT NULL,  -- The process that is judging it, or 0.
        attempt INTEGER NOT NULL
      ) STRICT;
      CREATE INDEX by_runner ON jobs (runner, audience);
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
