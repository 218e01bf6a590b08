#include "server/records/timings.h"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "server/records/histogram.h"
#include "server/records/rows.h"
#include "server/status/status.h"
#include "server/task/id.h"

namespace assay {

namespace {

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

absl::Status AddNearLimit(Database& database, std::vector<int64_t> ids,
                          v1::ProblemTimings& timings) {
  constexpr size_t kListed = 20;
  timings.set_near_limit_count(std::ssize(ids));
  std::ranges::sort(ids, std::greater());
  ids.resize(std::min(ids.size(), kListed));
  for (const int64_t id : ids) {
    const absl::StatusOr<v1::Submission> record = SelectSubmission(database, id);
    if (absl::IsNotFound(record.status())) continue;  // It has just been deleted.
    RETURN_IF_ERROR(record.status());
    const v1::ProgramResult& program = record->program();
    v1::NearLimitSubmission& listed = *timings.add_near_limit();
    listed.set_name(record->name());
    listed.set_language(program.language());
    listed.set_verdict(record->verdict());
    listed.set_host(program.host());
    *listed.mutable_scaled_cpu_time() = program.scaled_cpu_time();
    *listed.mutable_time_limit() = program.limits().cpu_time();
    listed.set_time_uncertain(program.time_uncertain());
  }
  return absl::OkStatus();
}

absl::StatusOr<v1::ProblemTimings> TimingsOf(Database& database, std::string_view problem,
                                             const StopToken& stop) {
  Histogram reference;
  Histogram check;
  struct Accepted {
    Histogram times;
    Histogram scaled_times;
    int64_t newest_id = 0;
  };
  std::map<std::string, Accepted> languages;
  int64_t rows = 0;
  std::vector<int64_t> near_limit;
  RETURN_IF_ERROR(
      database.Query("SELECT reference_ns, check_ns, contestant_ns, language, id, near_limit, "
                     "coalesce(scaled_ns, contestant_ns) FROM submissions "
                     "WHERE problem = $1",
                     {problem}, [&](const Database::Row& row) {
                       if (!row.IsNull(0)) reference.Add(row.Int(0));
                       if (!row.IsNull(1)) check.Add(row.Int(1));
                       if (!row.IsNull(2)) {
                         Accepted& accepted = languages[std::string(row.Bytes(3))];
                         accepted.times.Add(row.Int(2));
                         accepted.scaled_times.Add(row.Int(6));
                         accepted.newest_id = std::max(accepted.newest_id, row.Int(4));
                       }
                       if (!row.IsNull(5)) near_limit.push_back(row.Int(4));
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
    *entry.mutable_scaled_time() = accepted.scaled_times.Summary();
    const absl::StatusOr<v1::Submission> newest = SelectSubmission(database, accepted.newest_id);
    if (absl::IsNotFound(newest.status())) continue;  // It has just been deleted.
    RETURN_IF_ERROR(newest.status());
    *entry.mutable_time_limit() = newest->program().limits().cpu_time();
  }
  RETURN_IF_ERROR(AddNearLimit(database, std::move(near_limit), timings));
  return timings;
}

}  // namespace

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
