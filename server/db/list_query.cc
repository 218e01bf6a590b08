#include "server/db/list_query.h"

#include <string_view>

namespace assay {
namespace {

std::string Filters(const v1::ListSubmissionsRequest& request) {
  return absl::StrCat(request.problem().empty() ? "" : "problem = $1 AND ",
                      request.contestant().empty() ? "" : "contestant = $2 AND ",
                      request.caller().empty() ? "" : "caller = $3 AND caller <> '' AND ",
                      "create_time_us >= $4");
}

// Every index has the verdict before the time. Without a filter on it, the query names all
// verdicts, and SQLite reads at most a page from each. So four indexes serve every filter.
std::string SqliteListQuery(const v1::ListSubmissionsRequest& request) {
  std::string verdicts = absl::StrCat(static_cast<int>(request.verdict()));
  if (request.verdict() == v1::VERDICT_UNSPECIFIED) {
    for (int verdict = 1; verdict <= v1::Verdict_MAX; ++verdict) {
      absl::StrAppend(&verdicts, ",", verdict);
    }
  }
  std::string_view index = request.problem().empty() ? "by_verdict" : "by_problem";
  if (!request.caller().empty()) index = "by_caller";
  if (!request.contestant().empty()) index = "by_contestant";
  // Records of one commit share their time, so the token's own moment is a separate range.
  const auto range = [&](std::string_view condition) {
    return absl::StrCat(
        "SELECT * FROM (SELECT id AS key, create_time_us AS time FROM submissions INDEXED BY ",
        index, " WHERE verdict IN (", verdicts, ") AND ", Filters(request), " AND ", condition,
        " ORDER BY create_time_us DESC, id DESC LIMIT $7)");
  };
  return absl::StrCat("SELECT id, record, time FROM (", range("create_time_us = $5 AND id < $6"),
                      " UNION ALL ", range("create_time_us < $5"),
                      ") CROSS JOIN submissions ON id = key ORDER BY time DESC, key DESC LIMIT $7");
}

std::string PostgresListQuery(const v1::ListSubmissionsRequest& request) {
  const int verdict = request.verdict();
  return absl::StrCat("SELECT id, record, create_time_us FROM submissions WHERE ", Filters(request),
                      verdict == 0 ? "" : absl::StrCat(" AND verdict = ", verdict),
                      " AND (create_time_us, id) < ($5, $6) ",
                      "ORDER BY create_time_us DESC, id DESC LIMIT $7");
}

}  // namespace

std::string ListQuery(const Database& database, const v1::ListSubmissionsRequest& request) {
  const bool is_sqlite = database.engine() == Database::Engine::kSqlite;
  return is_sqlite ? SqliteListQuery(request) : PostgresListQuery(request);
}

}  // namespace assay
