#include <array>
#include <span>

#include "server/db/migrations.h"
#include "server/db/schema.h"

namespace assay {
namespace {

constexpr auto kSqliteMigrations = std::to_array<Migration>({
    {.version = 1, .sql = R"sql(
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
    )sql"},
    {.version = 2, .sql = R"sql(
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
    )sql"},
    {.version = 3, .sql = R"sql(
      ALTER TABLE submissions ADD COLUMN caller TEXT NOT NULL DEFAULT '';
      CREATE INDEX by_caller ON submissions (caller, verdict, create_time_us) WHERE caller <> '';
      DROP INDEX by_request;
      CREATE UNIQUE INDEX by_request ON submissions (request_id, caller)
        WHERE request_id IS NOT NULL;
      DROP VIEW whole_submissions;
      CREATE VIEW whole_submissions AS
        SELECT id, coalesce(details.record, submissions.record) AS record, caller, request_id,
          request_fingerprint
        FROM submissions LEFT JOIN details ON submission_id = id;

      ALTER TABLE jobs RENAME TO old_jobs;
      CREATE TABLE jobs (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        submission_id INTEGER UNIQUE,  -- Null for an errand.
        priority INTEGER NOT NULL,
        caller TEXT NOT NULL,
        turn INTEGER NOT NULL,
        language TEXT NOT NULL,
        arrival_us INTEGER NOT NULL,
        audience INTEGER NOT NULL DEFAULT 0,  -- The only process that may do it, or 0 for any.
        runner INTEGER NOT NULL DEFAULT 0,  -- The process that is doing it, or 0.
        lease_end_us INTEGER NOT NULL DEFAULT 0,
        attempt INTEGER NOT NULL DEFAULT 0,
        failures INTEGER NOT NULL DEFAULT 0
      ) STRICT;
      INSERT INTO jobs (submission_id, priority, caller, turn, language, arrival_us, audience,
          runner, attempt, failures)
        SELECT id, 0, '', id, coalesce(language, ''), create_time_us, audience, runner, attempt,
          attempt - (runner > 0)
        FROM old_jobs JOIN submissions ON id = submission_id;
      DROP TABLE old_jobs;
      CREATE INDEX lanes ON jobs (audience, language, priority, turn, id) WHERE runner = 0;
      CREATE INDEX running ON jobs (runner) WHERE runner > 0;
      CREATE INDEX turns ON jobs (priority, turn);
      CREATE INDEX callers_turns ON jobs (priority, caller, turn);

      CREATE TABLE errands (
        job_id INTEGER PRIMARY KEY,
        wanted_until_us INTEGER NOT NULL,
        ended INTEGER NOT NULL DEFAULT 0,
        failure TEXT,
        reply BLOB,
        request BLOB NOT NULL
      ) STRICT;
    )sql"},
    {.version = 4, .sql = R"sql(
      -- A deleted submission leaves an empty row with the verdict -1, so that its name is not reused.
      DROP VIEW whole_submissions;
      CREATE VIEW whole_submissions AS
        SELECT id, coalesce(details.record, submissions.record) AS record, caller, request_id,
          request_fingerprint
        FROM submissions LEFT JOIN details ON submission_id = id WHERE verdict >= 0;
      CREATE INDEX by_language ON submissions (language, verdict, create_time_us)
        WHERE language IS NOT NULL;
      CREATE TABLE labels (
        submission_id INTEGER NOT NULL,
        name TEXT NOT NULL,
        value TEXT NOT NULL,
        time_us INTEGER NOT NULL,
        PRIMARY KEY (submission_id, name)
      ) STRICT;
      CREATE INDEX by_label ON labels (name, value, time_us, submission_id);

      -- The revision of the definition that it was sent with, which stays while the payload does.
      ALTER TABLE payloads ADD COLUMN definition TEXT;
      CREATE INDEX by_definition ON payloads (definition) WHERE definition IS NOT NULL;
      -- An empty payload has the next prune erase what earlier ones left in these records.
      INSERT INTO payloads (submission_id, payload) SELECT submission_id, x'' FROM details
        WHERE submission_id NOT IN (SELECT submission_id FROM payloads);

      -- Set if the submission has ended, and is to be judged again on this revision.
      ALTER TABLE jobs ADD COLUMN rejudge_revision TEXT;
      CREATE INDEX rejudges ON jobs (rejudge_revision) WHERE rejudge_revision IS NOT NULL;
      CREATE TABLE workers (
        id INTEGER PRIMARY KEY,
        alive_until_us INTEGER NOT NULL,
        host BLOB NOT NULL  -- An assay.v1.Host.
      ) STRICT;

      CREATE TABLE changes (
        position INTEGER PRIMARY KEY,  -- The last row is never deleted, so these only rise.
        submission_id INTEGER NOT NULL,
        kind INTEGER NOT NULL,
        time_us INTEGER NOT NULL,
        record BLOB NOT NULL,
        previous BLOB,
        error BLOB
      ) STRICT;
      CREATE INDEX changes_of_submission ON changes (submission_id);
      CREATE TABLE counters (name TEXT PRIMARY KEY, value INTEGER NOT NULL) STRICT;
      INSERT INTO counters VALUES ('expired_position', 0), ('erasures', 0);
    )sql"},
    {.version = 5, .sql = R"sql(
      CREATE TABLE callbacks (
        submission_id INTEGER PRIMARY KEY,
        url TEXT NOT NULL,
        tries INTEGER NOT NULL DEFAULT 0,
        due_us INTEGER  -- Null until the submission has ended.
      ) STRICT;
      CREATE INDEX due_callbacks ON callbacks (due_us) WHERE due_us IS NOT NULL;
    )sql"},
    {.version = 6, .sql = R"sql(
      ALTER TABLE submissions ADD COLUMN near_limit INTEGER;  -- 1 or null.
      ALTER TABLE submissions ADD COLUMN scaled_ns INTEGER;  -- Beside contestant_ns.
      CREATE TABLE calibrations (
        host TEXT PRIMARY KEY,
        first_time_us INTEGER NOT NULL,
        calibration BLOB NOT NULL  -- An assay.v1.Calibration.
      ) STRICT;
      CREATE TABLE derived_limits (
        name TEXT PRIMARY KEY,
        cpu_ns INTEGER NOT NULL,
        left_out INTEGER NOT NULL
      ) STRICT;
      INSERT INTO counters VALUES ('limits_speed', 0);  -- In thousandths, if it is stated.
    )sql"},
});
static_assert(kSqliteMigrations.back().version == kSchemaVersion);

}  // namespace

std::span<const Migration> SqliteMigrations() { return kSqliteMigrations; }

}  // namespace assay
