#include "server/store/job_rows.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "server/status/status.h"

namespace assay {
namespace {

constexpr std::string_view kJobColumns =
    "id, attempt, failures, submission_id, priority, now_us() - arrival_us";
constexpr int kAfterJobColumns = 6;

Job ReadJob(const Database::Row& row) {
  return {.id = row.Int(0),
          .attempt = row.Int(1),
          .failures = row.Int(2),
          .submission_id = row.Int(3),
          .priority = static_cast<Priority>(row.Int(4)),
          .waited = absl::Microseconds(row.Int(5))};
}

// Takes the audience as $1, the lowest priority as $2, and the language as the given parameter.
std::string FirstInLane(std::string_view columns, size_t parameter) {
  return absl::StrCat("SELECT ", columns, " FROM jobs WHERE runner = 0 AND audience = $1 AND ",
                      "language = $", parameter,
                      " AND priority <= $2 ORDER BY priority, turn, id LIMIT 1");
}

}  // namespace

absl::StatusOr<int64_t> AddJob(Database& database, const Ticket& ticket, int64_t submission_id,
                               int64_t audience) {
  const auto priority = static_cast<int64_t>(ticket.priority);
  // What waits may be stuck for want of a language, so what runs says best which turn it is. Each
  // "+ 0" keeps the planner to the index of running jobs.
  return database.Insert(
      "INSERT INTO jobs (submission_id, priority, caller, language, audience, arrival_us, turn) "
      "VALUES (nullif($1, 0), $2, $3, $4, $5, now_us(), (SELECT max(turn) + 1 FROM ("
      "SELECT max(turn) AS turn FROM jobs WHERE priority = $2 AND caller = $3 UNION ALL "
      "SELECT coalesce((SELECT min(turn + 0) FROM jobs WHERE runner > 0 AND priority + 0 = $2), "
      "(SELECT min(turn) FROM jobs WHERE priority = $2), 0)) earlier))",
      {submission_id, priority, ticket.caller, ticket.language, audience});
}

absl::StatusOr<std::vector<std::string>> WaitingLanes(Database& database, const Runner& runner,
                                                      std::span<const std::string> languages,
                                                      Priority lowest) {
  if (languages.empty()) return std::vector<std::string>();
  std::vector<Database::Value> parameters = {runner.audience, static_cast<int64_t>(lowest)};
  std::vector<std::string> heads;
  for (const std::string& language : languages) {
    parameters.emplace_back(language);
    heads.push_back(absl::StrCat("SELECT * FROM (",
                                 FirstInLane("language, priority, turn, id", parameters.size()),
                                 ") head"));
  }
  return database.SelectAll(absl::StrJoin(heads, " UNION ALL ") + " ORDER BY 2, 3, 4", parameters,
                            [](const Database::Row& row) { return std::string(row.Bytes(0)); });
}

absl::StatusOr<std::optional<Job>> TakeJob(Database& database, const Runner& runner,
                                           std::string_view language, Priority lowest) {
  ASSIGN_OR_RETURN(
      const std::vector<Job> taken,
      database.SelectAll(
          absl::StrCat("UPDATE jobs SET runner = $4, attempt = attempt + 1, ",
                       "lease_end_us = now_us() + $5 WHERE id = (", FirstInLane("id", 3),
                       " FOR UPDATE SKIP LOCKED) RETURNING ", kJobColumns),
          {runner.audience, static_cast<int64_t>(lowest), language, runner.id,
           absl::ToInt64Microseconds(runner.lease)},
          ReadJob));
  if (taken.empty()) return std::nullopt;
  return taken.front();
}

absl::StatusOr<bool> HoldJob(Database& database, const Runner& runner, const Job& job) {
  ASSIGN_OR_RETURN(
      const int64_t held,
      database.SelectInt(database.engine() == Database::Engine::kSqlite
                             ? "SELECT id FROM jobs WHERE id = $1 AND attempt = $2 AND runner > 0"
                             : "UPDATE jobs SET lease_end_us = now_us() + $3 "
                               "WHERE id = $1 AND attempt = $2 AND runner <> 0 RETURNING id",
                         {job.id, job.attempt, absl::ToInt64Microseconds(runner.lease)}));
  return held != 0;
}

absl::Status FreeJob(Database& database, const Job& job) {
  return database.Run("UPDATE jobs SET runner = 0, failures = $2 WHERE id = $1",
                      {job.id, job.failures});
}

absl::Status DeleteJob(Database& database, const Job& job) {
  return database.Run("DELETE FROM jobs WHERE id = $1", {job.id});
}

absl::StatusOr<std::vector<Orphan>> FindExpired(Database& database, absl::Duration lease) {
  // After a restart all get a lease's time, even if this process has not noticed it.
  return database.SelectAll(
      absl::StrCat("SELECT ", kJobColumns, " FROM jobs WHERE runner > 0 AND ",
                   "lease_end_us < now_us() AND ",
                   "now_us() > extract(epoch FROM pg_postmaster_start_time()) * 1e6 + $1 ",
                   "FOR UPDATE SKIP LOCKED"),
      {absl::ToInt64Microseconds(lease)},
      [](const Database::Row& row) { return Orphan{.job = ReadJob(row)}; });
}

absl::StatusOr<std::vector<Orphan>> FindAbandoned(Database& database,
                                                  absl::FunctionRef<bool(int64_t)> is_alive) {
  std::vector<Orphan> orphans;
  RETURN_IF_ERROR(database.Query(
      absl::StrCat("SELECT ", kJobColumns, ", runner, audience FROM jobs WHERE runner > 0 ",
                   "UNION ALL SELECT ", kJobColumns,
                   ", audience, audience FROM jobs WHERE runner = 0 AND audience > 0"),
      {}, [&](const Database::Row& row) {
        if (!is_alive(row.Int(kAfterJobColumns))) {
          orphans.push_back(
              {.job = ReadJob(row), .is_private = row.Int(kAfterJobColumns + 1) != 0});
        }
        return absl::OkStatus();
      }));
  return orphans;
}

absl::StatusOr<std::vector<JobCount>> CountJobs(Database& database) {
  return database.SelectAll(
      "SELECT priority, language, runner > 0, count(*), now_us() - min(arrival_us) FROM jobs "
      "GROUP BY 1, 2, 3",
      {}, [](const Database::Row& row) {
        return JobCount{.priority = static_cast<Priority>(row.Int(0)),
                        .language = std::string(row.Bytes(1)),
                        .running = row.Int(2) != 0,
                        .count = row.Int(3),
                        .oldest = absl::Microseconds(row.Int(4))};
      });
}

}  // namespace assay
