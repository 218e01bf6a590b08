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
#include "server/records/histogram.h"
#include "server/records/rows.h"
#include "server/status/status.h"
#include "server/text/escape.h"
#include "server/wire/time.h"

namespace assay {
namespace {

// A place in the order of records: create_time_us, then id.
using Key = std::pair<int64_t, int64_t>;

int64_t CeilingMicros(const google::protobuf::Timestamp& time) {
  return absl::ToUnixMicros(FromProto(time) + absl::Nanoseconds(999));
}

// The page holds records before this key.
absl::StatusOr<Key> PageEnd(const v1::ListSubmissionsRequest& request) {
  Key end = {std::numeric_limits<int64_t>::max(), 0};
  if (request.has_end_time()) end.first = CeilingMicros(request.end_time());
  if (request.page_token().empty()) return end;

  const std::pair<std::string_view, std::string_view> parts =
      absl::StrSplit(request.page_token(), absl::MaxSplits('.', 1));
  Key token;
  if (!absl::SimpleAtoi(parts.first, &token.first) ||
      !absl::SimpleAtoi(parts.second, &token.second)) {
    return absl::InvalidArgumentError(
        absl::StrCat("the page token ", Quote(request.page_token()), " is not from this list"));
  }
  return std::min(end, token);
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
    ASSIGN_OR_RETURN(const v1::Submission newest, SelectSubmission(database, accepted.newest_id));
    *entry.mutable_time_limit() = newest.program().limits().cpu_time();
  }
  return timings;
}

}  // namespace

absl::StatusOr<v1::ListSubmissionsResponse> SelectSubmissions(
    Database& database, const v1::ListSubmissionsRequest& request) {
  if (!v1::Verdict_IsValid(request.verdict())) return absl::InvalidArgumentError("unknown verdict");
  ASSIGN_OR_RETURN(const Key end, PageEnd(request));
  const int64_t start = request.has_start_time() ? CeilingMicros(request.start_time())
                                                 : std::numeric_limits<int64_t>::min();
  v1::ListSubmissionsResponse page;
  Key last;
  RETURN_IF_ERROR(database.Query(ListQuery(database, request),
                                 {request.problem(), request.contestant(), request.caller(), start,
                                  end.first, end.second, int64_t{request.page_size()} + 1},
                                 [&](const Database::Row& row) {
                                   if (page.submissions_size() == request.page_size()) {
                                     page.set_next_page_token(
                                         absl::StrCat(last.first, ".", last.second));
                                     return absl::OkStatus();
                                   }
                                   last = {row.Int(2), row.Int(0)};
                                   ASSIGN_OR_RETURN(*page.add_submissions(), ReadSubmission(row));
                                   return absl::OkStatus();
                                 }));
  return page;
}

absl::StatusOr<v1::ListTimingsResponse> SelectTimings(Database& database,
                                                      const v1::ListTimingsRequest& request,
                                                      const StopToken& stop) {
  v1::ListTimingsResponse page;
  for (std::string last = request.page_token();;) {
    ASSIGN_OR_RETURN(const std::string problem, NextProblem(database, last, request.problem()));
    if (problem.empty()) return page;
    if (page.timings_size() == request.page_size()) {
      page.set_next_page_token(last);
      return page;
    }
    ASSIGN_OR_RETURN(*page.add_timings(), TimingsOf(database, problem, stop));
    last = problem;
  }
}

}  // namespace assay
