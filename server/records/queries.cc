#include "server/records/queries.h"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "server/db/list_query.h"
#include "server/records/filter.h"
#include "server/records/histogram.h"
#include "server/records/rows.h"
#include "server/status/status.h"
#include "server/task/id.h"
#include "server/text/escape.h"
#include "server/wire/time.h"

namespace assay {
namespace {

int64_t CeilingMicros(const google::protobuf::Timestamp& time) {
  return absl::ToUnixMicros(FromProto(time) + absl::Nanoseconds(999));
}

// The page holds records before this key.
absl::StatusOr<RecordKey> PageEnd(const v1::SubmissionFilter& filter, std::string_view token) {
  RecordKey end = {std::numeric_limits<int64_t>::max(), 0};
  if (filter.has_end_time()) end.first = CeilingMicros(filter.end_time());
  if (token.empty()) return end;
  const std::pair<std::string_view, std::string_view> parts =
      absl::StrSplit(token, absl::MaxSplits('.', 1));
  RecordKey key;
  if (!absl::SimpleAtoi(parts.first, &key.first) || !absl::SimpleAtoi(parts.second, &key.second)) {
    return absl::InvalidArgumentError(
        absl::StrCat("the page token ", Quote(token), " is not from this list"));
  }
  return std::min(end, key);
}

absl::Status AddGroups(Database& database, v1::Submission& listed) {
  if (!listed.has_program() || !listed.has_score()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const int64_t id, ParseSubmissionName(listed.name()));
  const absl::StatusOr<v1::Submission> whole = SelectSubmission(database, id);
  if (absl::IsNotFound(whole.status())) return absl::OkStatus();
  RETURN_IF_ERROR(whole.status());
  // It may have been rejudged since it was listed, and its groups must add up to its score.
  listed = SummaryWithGroups(*whole);
  return absl::OkStatus();
}

// The first problem after `after` that has records, or "".
absl::StatusOr<std::string> NextProblem(Database& database, std::string_view after,
                                        std::string_view only) {
  std::string problem;
  RETURN_IF_ERROR(database.Query(
      "SELECT problem FROM submissions WHERE problem > $1 AND problem >= $2 ORDER BY 1 LIMIT 1",
      {after, only}, [&](const Database::Row& row) {
        if (only.empty() || row.Bytes(0) == only) problem = row.Bytes(0);
        return absl::OkStatus();
      }));
  return problem;
}

absl::StatusOr<v1::ProblemTimings> TimingsOf(Database& database, std::string_view problem,
                                             const StopToken& stop) {
  Histogram reference;
  Histogram check;
  struct Accepted {
    Histogram times;
    int64_t newest_id = 0;
  };
  std::map<std::string, Accepted> languages;
  int64_t rows = 0;
  RETURN_IF_ERROR(
      database.Query("SELECT reference_ns, check_ns, contestant_ns, language, id FROM submissions "
                     "WHERE problem = $1",
                     {problem}, [&](const Database::Row& row) {
                       if (!row.IsNull(0)) reference.Add(row.Int(0));
                       if (!row.IsNull(1)) check.Add(row.Int(1));
                       if (!row.IsNull(2)) {
                         Accepted& accepted = languages[std::string(row.Bytes(3))];
                         accepted.times.Add(row.Int(2));
                         accepted.newest_id = std::max(accepted.newest_id, row.Int(4));
                       }
                       return ++rows % 10'000 == 0 ? stop.Check() : absl::OkStatus();
                     }));
  v1::ProblemTimings timings;
  timings.set_problem(problem);
  *timings.mutable_reference_time() = reference.Summary();
  *timings.mutable_check_time() = check.Summary();
  for (const auto& [language, accepted] : languages) {
    v1::LanguageTimings& entry = *timings.add_languages();
    entry.set_language(language);
    *entry.mutable_contestant_time() = accepted.times.Summary();
    const absl::StatusOr<v1::Submission> newest = SelectSubmission(database, accepted.newest_id);
    if (absl::IsNotFound(newest.status())) continue;  // It has just been deleted.
    RETURN_IF_ERROR(newest.status());
    *entry.mutable_time_limit() = newest->program().limits().cpu_time();
  }
  return timings;
}

}  // namespace

absl::StatusOr<v1::ListSubmissionsResponse> SelectSubmissions(Database& database,
                                                              const v1::SubmissionFilter& filter,
                                                              const PageRequest& request,
                                                              const StopToken& stop) {
  RETURN_IF_ERROR(CheckFilter(filter));
  ASSIGN_OR_RETURN(RecordKey end, PageEnd(filter, request.token));
  const int64_t start = filter.has_start_time() ? CeilingMicros(filter.start_time())
                                                : std::numeric_limits<int64_t>::min();
  v1::ListSubmissionsResponse page;
  RecordKey last_listed;
  // The query may give records that do not match, so a page can take several.
  for (int64_t wanted = request.size + 1; page.next_page_token().empty(); wanted = 1001) {
    RETURN_IF_ERROR(stop.Check());
    int64_t rows = 0;
    RETURN_IF_ERROR(
        QueryRecords(database, filter, start, end, wanted, [&](const Database::Row& row) {
          ++rows;
          end = {row.Int(2), row.Int(0)};
          absl::StatusOr<v1::Submission> record = ReadSubmission(row);
          if (record.ok() && !Matches(filter, *record)) return absl::OkStatus();
          if (page.submissions_size() == request.size) {
            page.set_next_page_token(absl::StrCat(last_listed.first, ".", last_listed.second));
            return absl::OkStatus();
          }
          last_listed = end;
          ASSIGN_OR_RETURN(*page.add_submissions(), std::move(record));
          return absl::OkStatus();
        }));
    if (rows < wanted) break;
  }
  if (!request.includes_groups) return page;
  for (v1::Submission& listed : *page.mutable_submissions())
    RETURN_IF_ERROR(AddGroups(database, listed));
  return page;
}

absl::StatusOr<NumberedPage> SelectLabelled(Database& database, std::string_view name,
                                            std::string_view value, int64_t offset, int64_t size) {
  NumberedPage page;
  ASSIGN_OR_RETURN(page.total,
                   database.SelectInt("SELECT count(*) FROM labels WHERE name = $1 AND value = $2",
                                      {name, value}));
  ASSIGN_OR_RETURN(
      page.names,
      database.SelectAll("SELECT submission_id FROM labels WHERE name = $1 AND value = $2 "
                         "ORDER BY time_us DESC, submission_id DESC LIMIT $3 OFFSET $4",
                         {name, value, size, offset},
                         [](const Database::Row& row) { return SubmissionName(row.Int(0)); }));
  return page;
}

absl::StatusOr<std::vector<std::string>> SelectQueuedProblems(Database& database) {
  return database.SelectAll(
      "SELECT DISTINCT problem FROM jobs JOIN submissions s ON s.id = submission_id", {},
      [](const Database::Row& row) { return std::string(row.Bytes(0)); });
}

absl::StatusOr<v1::ListTimingsResponse> SelectTimings(Database& database,
                                                      const v1::ListTimingsRequest& request,
                                                      const StopToken& stop) {
  v1::ListTimingsResponse page;
  for (std::string last = request.page_token();;) {
    ASSIGN_OR_RETURN(const std::string problem, NextProblem(database, last, request.problem()));
    if (problem.empty()) return page;
    if (problem == kRunId) {  // Runs have nothing in common to compare.
      last = problem;
      continue;
    }
    if (page.timings_size() == request.page_size()) {
      page.set_next_page_token(last);
      return page;
    }
    ASSIGN_OR_RETURN(*page.add_timings(), TimingsOf(database, problem, stop));
    last = problem;
  }
}

}  // namespace assay
