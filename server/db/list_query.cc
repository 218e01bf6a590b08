#include "server/db/list_query.h"

#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"

namespace assay {
namespace {

std::string ColumnFilters(const v1::SubmissionFilter& filter) {
  return absl::StrCat(filter.problem().empty() ? "" : "problem = $1 AND ",
                      filter.contestant().empty() ? "" : "contestant = $2 AND ",
                      filter.caller().empty() ? "" : "caller = $3 AND caller <> '' AND ",
                      filter.language().empty() ? "" : "language = $8 AND ",
                      filter.request_id().empty() ? "" : "request_id = $9 AND ",
                      "create_time_us >= $4");
}

// The lowest and the highest. A record has a verdict if and only if it is done.
std::pair<int, int> VerdictRange(const v1::SubmissionFilter& filter) {
  if (filter.verdict() != v1::VERDICT_UNSPECIFIED) return {filter.verdict(), filter.verdict()};
  if (filter.state() == v1::Submission::STATE_UNSPECIFIED) return {0, v1::Verdict_MAX};
  return filter.state() == v1::Submission::STATE_DONE ? std::pair<int, int>(1, v1::Verdict_MAX)
                                                      : std::pair(0, 0);
}

std::string VerdictCondition(const v1::SubmissionFilter& filter) {
  const auto [lowest, highest] = VerdictRange(filter);
  // With "+ 0", no plan reads a range of verdicts and then sorts.
  return absl::StrCat(lowest == highest ? "verdict = " : "verdict + 0 >= ", lowest);
}

// Every index has the verdict before the time. Without a filter on it, the query names all
// verdicts, and SQLite reads at most a page from each. So a few indexes serve every filter.
std::string SqliteListQuery(const v1::SubmissionFilter& filter) {
  const auto [lowest, highest] = VerdictRange(filter);
  std::string verdicts = absl::StrCat(lowest);
  for (int verdict = lowest + 1; verdict <= highest; ++verdict)
    absl::StrAppend(&verdicts, ",", verdict);
  std::string_view index = filter.language().empty() ? "by_verdict" : "by_language";
  if (!filter.problem().empty()) index = "by_problem";
  if (!filter.caller().empty()) index = "by_caller";
  if (!filter.contestant().empty()) index = "by_contestant";
  if (!filter.request_id().empty()) index = "by_request";
  // Records of one commit share their time, so the token's own moment is a separate range.
  const auto range = [&](std::string_view condition) {
    return absl::StrCat(
        "SELECT * FROM (SELECT id AS key, create_time_us AS time FROM submissions INDEXED BY ",
        index, " WHERE verdict IN (", verdicts, ") AND ", ColumnFilters(filter), " AND ", condition,
        " ORDER BY create_time_us DESC, id DESC LIMIT $7)");
  };
  return absl::StrCat("SELECT id, record, time FROM (", range("create_time_us = $5 AND id < $6"),
                      " UNION ALL ", range("create_time_us < $5"),
                      ") CROSS JOIN submissions ON id = key ORDER BY time DESC, key DESC LIMIT $7");
}

std::string PostgresListQuery(const v1::SubmissionFilter& filter) {
  // Sorting is discouraged, so the planner would walk all records by time to find one request.
  const char* const time = filter.request_id().empty() ? "create_time_us" : "create_time_us + 0";
  return absl::StrCat("SELECT id, record, create_time_us FROM submissions WHERE ",
                      ColumnFilters(filter), " AND ", VerdictCondition(filter), " AND (", time,
                      ", id) < ($5, $6) ORDER BY ", time, " DESC, id DESC LIMIT $7");
}

std::string LabelListQuery(const v1::SubmissionFilter& filter) {
  return absl::StrCat(
      "SELECT id, record, time_us FROM labels CROSS JOIN submissions WHERE id = submission_id AND "
      "name = $10 AND value = $11 AND time_us >= $4 AND (time_us, submission_id) < ($5, $6) AND ",
      ColumnFilters(filter), " AND ", VerdictCondition(filter),
      " ORDER BY time_us DESC, submission_id DESC LIMIT $7");
}

}  // namespace

absl::Status QueryRecords(Database& database, const v1::SubmissionFilter& filter, int64_t start_us,
                          RecordKey end, int64_t count, Database::RowReader read) {
  std::pair<std::string, std::string> label;
  std::string sql;
  if (!filter.labels().empty() && filter.contestant().empty() && filter.request_id().empty()) {
    label = *std::min_element(filter.labels().begin(), filter.labels().end());
    sql = LabelListQuery(filter);
  } else {
    sql = database.engine() == Database::Engine::kSqlite ? SqliteListQuery(filter)
                                                         : PostgresListQuery(filter);
  }
  return database.Query(
      sql,
      {filter.problem(), filter.contestant(), filter.caller(), start_us, end.first, end.second,
       count, filter.language(), filter.request_id(), label.first, label.second},
      read);
}

}  // namespace assay
