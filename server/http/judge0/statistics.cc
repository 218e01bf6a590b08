#include "server/http/judge0/statistics.h"

#include <algorithm>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/time/civil_time.h"
#include "absl/time/clock.h"
#include "server/http/judge0/submission_json.h"
#include "server/http/judge0/submission_request.h"
#include "server/wire/time.h"

namespace assay {
namespace {

constexpr absl::Duration kStatisticsLifetime = absl::Minutes(10);

// The most frequent first.
json::array CountsJson(const std::map<int, int64_t>& counts, std::string_view kind,
                       absl::FunctionRef<json::object(int)> describe) {
  std::vector<std::pair<int, int64_t>> ranked(counts.begin(), counts.end());
  std::ranges::stable_sort(ranked, std::greater(), &std::pair<int, int64_t>::second);
  json::array list;
  for (const auto& [id, count] : ranked) list.push_back({{kind, describe(id)}, {"count", count}});
  return list;
}

}  // namespace

absl::StatusOr<json::object> Judge0Statistics::Get(bool must_be_fresh, const StopToken& stop) {
  const absl::Time asked = absl::Now();
  const absl::MutexLock lock(mutex_);
  if (counted_ < (must_be_fresh ? asked : asked - kStatisticsLifetime)) {
    const absl::Time now = absl::Now();
    ASSIGN_OR_RETURN(kept_, Count(now, stop));
    counted_ = now;
  }
  return kept_;
}

absl::StatusOr<json::object> Judge0Statistics::Count(absl::Time now, const StopToken& stop) const {
  std::map<int, int64_t> languages;
  std::map<int, std::string> newest_toolchains;
  std::map<int, int64_t> statuses;
  std::map<absl::CivilDay, int64_t> days;
  int64_t total = 0;
  v1::SubmissionFilter filter;
  (*filter.mutable_labels())[kApiLabel] = kJudge0Api;
  PageRequest wanted = {.size = 1000};
  do {
    ASSIGN_OR_RETURN(const v1::ListSubmissionsResponse page, records_.List(filter, wanted, stop));
    for (const v1::Submission& record : page.submissions()) {
      const int language = Judge0LanguageOf(record);
      ++total;
      ++languages[language];
      ++statuses[Judge0StatusOf(record)];
      ++days[absl::ToCivilDay(FromProto(record.create_time()), absl::UTCTimeZone())];
      std::string& toolchain = newest_toolchains[language];
      if (toolchain.empty()) toolchain = record.program().compilation().compiler();
    }
    wanted.token = page.next_page_token();
  } while (!wanted.token.empty());

  const absl::CivilDay today = absl::ToCivilDay(now, absl::UTCTimeZone());
  json::object earlier_days;
  for (absl::CivilDay day = today - 1; day >= today - 30; --day) {
    earlier_days[absl::FormatCivilTime(day)] = days[day];
  }
  ASSIGN_OR_RETURN(const int64_t bytes, records_.SizeInBytes());
  const auto describe_language = [&](int id) {
    return Judge0LanguageJson(id, newest_toolchains[id]);
  };
  const auto describe_status = [](int id) {
    return json::object{{"id", id}, {"name", Judge0StatusName(id)}};
  };
  return json::object{
      {"created_at", Judge0Time(now)},
      {"cached_until", Judge0Time(now + kStatisticsLifetime)},
      {"submissions", {{"total", total}, {"today", days[today]}, {"last_30_days", earlier_days}}},
      {"languages", CountsJson(languages, "language", describe_language)},
      {"statuses", CountsJson(statuses, "status", describe_status)},
      {"database",
       {{"size_pretty",
         bytes < 10 * kMiB ? absl::StrCat(bytes >> 10, " kB") : absl::StrCat(bytes / kMiB, " MB")},
        {"size_in_bytes", bytes}}}};
}

}  // namespace assay
