#include "server/cli/csv.h"

#include <ranges>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "server/cli/print_submission.h"
#include "server/text/escape.h"
#include "server/wire/enum_words.h"
#include "server/wire/time.h"

namespace assay {
namespace {

// A spreadsheet would run a cell that starts like a formula, quoted or not.
std::string Text(std::string_view text) {
  std::string cell = Printable(text, std::string::npos);
  const std::string_view start = absl::StripLeadingAsciiWhitespace(cell).substr(0, 1);
  if (!start.empty() && absl::StrContains("=+-@", start)) cell.insert(0, "'");
  if (cell.find_first_of("\",;") == std::string::npos) return cell;
  return absl::StrCat("\"", absl::StrReplaceAll(cell, {{"\"", "\"\""}}), "\"");
}

std::string Seconds(bool is_known, const google::protobuf::Duration& time) {
  return is_known ? absl::StrFormat("%.9f", absl::ToDoubleSeconds(FromProto(time))) : "";
}

std::string Moment(const google::protobuf::Timestamp& time) {
  return absl::FormatTime("%Y-%m-%dT%H:%M:%E6SZ", FromProto(time), absl::UTCTimeZone());
}

std::vector<std::pair<std::string_view, std::string>> Cells(const v1::Submission& record) {
  const v1::ProgramResult& program = record.program();
  const bool has_verdict = record.verdict() != v1::VERDICT_UNSPECIFIED;
  return {
      {"name", record.name()},
      {"create_time", Moment(record.create_time())},
      {"problem", Text(record.problem())},
      {"problem_revision", Text(record.problem_revision())},
      {"caller", Text(record.caller())},
      {"contestant", Text(record.contestant())},
      {"request_id", Text(record.request_id())},
      {"language", Text(program.language())},
      {"state", EnumWords(v1::Submission::State_Name(record.state()))},
      {"verdict", has_verdict ? EnumWords(v1::Verdict_Name(record.verdict())) : ""},
      {"score", record.has_score() ? absl::StrFormat("%.15g", record.score()) : ""},
      {"cpu_seconds", Seconds(program.has_cpu_time(), program.cpu_time())},
      {"peak_memory_bytes",
       program.has_cpu_time() ? absl::StrCat(program.peak_memory_bytes()) : ""},
      {"reference_seconds", Seconds(record.has_reference_time(), record.reference_time())},
      {"check_seconds", Seconds(record.has_check_time(), record.check_time())},
      {"host", Text(program.host())},
      {"reason", Text(record.reason())},
      {"finish_time", record.has_finish_time() ? Moment(record.finish_time()) : ""},
      {"labels", Text(FormatLabels(record))},
      {"samples_only", record.samples_only() ? "true" : ""},
      {"scaled_cpu_seconds", Seconds(program.has_scaled_cpu_time(), program.scaled_cpu_time())},
      {"time_uncertain", program.time_uncertain() ? "true" : ""},
  };
}

}  // namespace

std::string CsvHeading() { return absl::StrJoin(std::views::keys(Cells({})), ",") + "\r\n"; }

std::string CsvRow(const v1::Submission& record) {
  return absl::StrJoin(std::views::values(Cells(record)), ",") + "\r\n";
}

}  // namespace assay
