#include "server/cli/timings_tables.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "server/cli/print.h"
#include "server/wire/time.h"

namespace assay {

Rows HostRows(const v1::ListTimingsResponse& timings) {
  Rows rows = {
      {"HOST", ">FACTOR", ">SPEED", ">IDLE NOISE", ">BUSY NOISE", "FITNESS", "CALIBRATED"}};
  const auto percent = [](double share) { return absl::StrFormat("%.0f%%", 100 * share); };
  for (const v1::Calibration& host : timings.hosts()) {
    const std::string factor = absl::StrFormat("%.2f", host.time_factor());
    if (!host.has_create_time()) {
      rows.push_back({host.host(), factor, "", "", "", "", "never"});
      continue;
    }
    rows.push_back(
        {host.host(), factor, absl::StrCat(host.speed()), percent(host.idle_noise()),
         percent(host.busy_noise()), EnumWords(v1::Calibration::Fitness_Name(host.fitness())),
         absl::FormatTime("%Y-%m-%d", FromProto(host.create_time()), absl::UTCTimeZone())});
  }
  return rows;
}

Rows NearLimitRows(const v1::ListTimingsResponse& timings) {
  Rows rows = {{"NEAR A LIMIT", "PROBLEM", "LANGUAGE", "VERDICT", ">SCALED", ">LIMIT", "HOST"}};
  for (const v1::ProblemTimings& problem : timings.timings()) {
    for (const v1::NearLimitSubmission& listed : problem.near_limit()) {
      rows.push_back({listed.name(), problem.problem(), listed.language(),
                      FormatVerdict(listed.verdict(), listed.time_uncertain() ? "uncertain" : ""),
                      FormatDuration(listed.scaled_cpu_time()), FormatDuration(listed.time_limit()),
                      listed.host()});
    }
    if (const int64_t more = problem.near_limit_count() - problem.near_limit_size(); more > 0) {
      rows.push_back({absl::StrCat(more, " older"), problem.problem()});
    }
  }
  return rows;
}

}  // namespace assay
