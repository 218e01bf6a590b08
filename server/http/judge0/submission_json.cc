#include "server/http/judge0/submission_json.h"

#include <algorithm>
#include <array>
#include <csignal>
#include <optional>

#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "server/http/judge0/languages.h"
#include "server/http/judge0/submission_request.h"
#include "server/text/escape.h"
#include "server/wire/time.h"
#include "simdutf.h"

namespace assay {
namespace {

enum Judge0Status {
  kInQueue = 1,
  kProcessing,
  kAccepted,
  kWrongAnswer,
  kTimeLimitExceeded,
  kCompilationError,
  kSigsegv,
  kSigxfsz,
  kSigfpe,
  kSigabrt,
  kNonZeroExitCode,
  kOtherRuntimeError,
  kInternalError,
};

constexpr std::array<std::string_view, kJudge0StatusCount> kStatusDescriptions = {
    "In Queue",
    "Processing",
    "Accepted",
    "Wrong Answer",
    "Time Limit Exceeded",
    "Compilation Error",
    "Runtime Error (SIGSEGV)",
    "Runtime Error (SIGXFSZ)",
    "Runtime Error (SIGFPE)",
    "Runtime Error (SIGABRT)",
    "Runtime Error (NZEC)",
    "Runtime Error (Other)",
    "Internal Error",
    "Exec Format Error"};

struct Judge0Field {
  enum Source { kDefault, kRecord, kPayload };

  std::string_view name;
  // The default fields are in the record too.
  Source source = kPayload;
};

constexpr auto kJudge0Fields = std::to_array<Judge0Field>({
    {"source_code"},
    {"language_id", Judge0Field::kRecord},
    {"stdin"},
    {"expected_output"},
    {"stdout", Judge0Field::kDefault},
    {"status_id", Judge0Field::kRecord},
    {"created_at", Judge0Field::kRecord},
    {"finished_at", Judge0Field::kRecord},
    {"time", Judge0Field::kDefault},
    {"memory", Judge0Field::kDefault},
    {"stderr", Judge0Field::kDefault},
    {"token", Judge0Field::kDefault},
    {"number_of_runs"},
    {"cpu_time_limit"},
    {"cpu_extra_time"},
    {"wall_time_limit"},
    {"memory_limit"},
    {"stack_limit"},
    {"max_processes_and_or_threads"},
    {"enable_per_process_and_thread_time_limit"},
    {"enable_per_process_and_thread_memory_limit"},
    {"max_file_size"},
    {"compile_output", Judge0Field::kDefault},
    {"exit_code", Judge0Field::kRecord},
    {"exit_signal", Judge0Field::kRecord},
    {"message", Judge0Field::kDefault},
    {"wall_time", Judge0Field::kRecord},
    {"compiler_options"},
    {"command_line_arguments"},
    {"redirect_stderr_to_stdout"},
    {"callback_url"},
    {"additional_files"},
    {"enable_network"},
    {"status", Judge0Field::kDefault},
    {"language", Judge0Field::kRecord},
});

Judge0Status StatusOfEnding(const v1::Execution& execution) {
  if (!execution.has_signal())
    return execution.exit_code() == 0 ? kOtherRuntimeError : kNonZeroExitCode;
  switch (execution.signal()) {
    case SIGSEGV:
      return kSigsegv;
    case SIGXFSZ:
      return kSigxfsz;
    case SIGFPE:
      return kSigfpe;
    case SIGABRT:
      return kSigabrt;
    default:
      return kOtherRuntimeError;
  }
}

// In Judge0's words where it has any.
std::string MessageOf(const v1::Submission& record) {
  const v1::Execution& execution = record.program().run().execution();
  const int status = Judge0StatusOf(record);
  if (record.state() == v1::Submission::STATE_CANCELLED) return "It was cancelled";
  if (status == kInternalError) return record.reason();
  if (status == kTimeLimitExceeded) {
    return execution.wall_clock_exceeded() ? "Time limit exceeded (wall clock)"
                                           : "Time limit exceeded";
  }
  if (status < kSigsegv) return "";
  if (record.verdict() == v1::VERDICT_MEMORY_LIMIT_EXCEEDED) {
    return "Memory limit exceeded: it " + record.reason();
  }
  if (record.verdict() == v1::VERDICT_OUTPUT_LIMIT_EXCEEDED) {
    return "File size limit exceeded: it " + record.reason();
  }
  return execution.has_signal() ? absl::StrCat("Caught fatal signal ", execution.signal())
                                : absl::StrCat("Exited with error status ", execution.exit_code());
}

std::string CompileOutputOf(const v1::Submission& record) {
  const v1::Compilation& compilation = record.program().compilation();
  return compilation.timed_out() ? "Compilation time limit exceeded." : compilation.output();
}

// Empty unless the field is one of the texts that may be in Base64, and has a value.
std::optional<std::string> TextOf(std::string_view field, const v1::Submission& record) {
  const auto unless_empty = [](const std::string& text) {
    return text.empty() ? std::nullopt : std::optional(text);
  };
  if (field == "stdout") return unless_empty(record.program().run().output());
  if (field == "stderr") return unless_empty(record.program().run().errors());
  if (field == "compile_output") return unless_empty(CompileOutputOf(record));
  if (field == "message") return unless_empty(MessageOf(record));
  const v1::Payload::Source& work = record.payload().source();
  const v1::Run& run = work.run();
  if (field == "stdin" && work.has_run()) return run.input();
  if (field == "expected_output" && run.has_expected_output()) return run.expected_output();
  if (field != "source_code" || Judge0LanguageOf(record) == Judge0Language::kMultiFile)
    return std::nullopt;
  const bool is_file = Judge0LanguageOf(record) == Judge0Language::kExecutable &&
                       run.files().contains(kExecutableFile);
  return unless_empty(is_file ? run.files().at(kExecutableFile) : work.program().source());
}

std::string SecondsText(const google::protobuf::Duration& time) {
  return ToDecimalText(static_cast<double>(absl::ToInt64Milliseconds(FromProto(time))) / 1000);
}

// The fields that are neither texts nor echoed. Those that are null are left out.
json::object FactsOf(const v1::Submission& record) {
  const int language = Judge0LanguageOf(record);
  const int status = Judge0StatusOf(record);
  json::object facts = {
      {"token", record.request_id()},
      {"language_id", language},
      {"language", Judge0LanguageJson(language, record.program().compilation().compiler())},
      {"status_id", status},
      {"status", Judge0StatusJson(status)},
      {"created_at", Judge0Time(FromProto(record.create_time()))}};
  if (record.has_finish_time()) facts["finished_at"] = Judge0Time(FromProto(record.finish_time()));
  if (!record.program().has_run()) return facts;
  const v1::Execution& execution = record.program().run().execution();
  facts["time"] = SecondsText(execution.cpu_time());
  facts["wall_time"] = SecondsText(execution.wall_time());
  facts["memory"] = execution.peak_memory_bytes() >> 10;
  facts["exit_code"] = execution.exit_code();
  // Judge0 does not show the signal with which it stops a program that is out of time.
  if (status == kSigxfsz) {
    facts["exit_signal"] = SIGXFSZ;
  } else if (execution.has_signal() && status != kTimeLimitExceeded) {
    facts["exit_signal"] = execution.signal();
  }
  return facts;
}

}  // namespace

int Judge0StatusOf(const v1::Submission& record) {
  if (record.state() == v1::Submission::STATE_QUEUED) return kInQueue;
  if (record.state() == v1::Submission::STATE_RUNNING) return kProcessing;
  const v1::Execution& execution = record.program().run().execution();
  switch (record.verdict()) {
    case v1::VERDICT_ACCEPTED:
      return kAccepted;
    case v1::VERDICT_WRONG_ANSWER:
      return kWrongAnswer;
    case v1::VERDICT_TIME_LIMIT_EXCEEDED:
      return kTimeLimitExceeded;
    case v1::VERDICT_COMPILE_ERROR:
      return kCompilationError;
    case v1::VERDICT_OUTPUT_LIMIT_EXCEEDED:
      return kSigxfsz;
    case v1::VERDICT_MEMORY_LIMIT_EXCEEDED:
      return StatusOfEnding(execution);
    case v1::VERDICT_RUNTIME_ERROR:
      // With code 0, a thread has died and the output is wrong.
      return execution.has_exit_code() && execution.exit_code() == 0 ? kWrongAnswer
                                                                     : StatusOfEnding(execution);
    default:
      return kInternalError;
  }
}

int Judge0LanguageOf(const v1::Submission& record) {
  const auto label = record.labels().find(kLanguageIdLabel);
  int number = 0;
  return label != record.labels().end() && absl::SimpleAtoi(label->second, &number) ? number : 0;
}

std::string_view Judge0StatusName(int status) { return kStatusDescriptions.at(status - 1); }

json::object Judge0StatusJson(int status) {
  return {{"id", status}, {"description", Judge0StatusName(status)}};
}

json::object Judge0LanguageJson(int number, std::string_view toolchain) {
  const Judge0Language* const language = Judge0Language::Find(number);
  return {{"id", number}, {"name", language == nullptr ? "" : language->Name(toolchain)}};
}

std::string Judge0Time(absl::Time time) {
  return absl::FormatTime("%Y-%m-%dT%H:%M:%E3SZ", time, absl::UTCTimeZone());
}

absl::StatusOr<Judge0View> Judge0View::Of(std::string_view fields, bool is_base64) {
  constexpr size_t kMaxFieldsBytes = 4096;
  if (fields.size() > kMaxFieldsBytes)
    return absl::InvalidArgumentError("fields is over 4096 bytes");
  std::vector<std::string_view> wanted = absl::StrSplit(fields, ',', absl::SkipEmpty());
  const bool wants_default = wanted.empty();
  const bool wants_all = std::erase(wanted, "*") > 0;
  Judge0View view;
  view.is_base64_ = is_base64;
  for (const auto& [name, source] : kJudge0Fields) {
    if (std::erase(wanted, name) > 0 || wants_all ||
        (wants_default && source == Judge0Field::kDefault)) {
      view.fields_.push_back(name);
    }
  }
  if (wanted.empty()) return view;
  return absl::InvalidArgumentError(
      absl::StrCat("invalid fields: [", Printable(absl::StrJoin(wanted, ", ")), "]"));
}

v1::SubmissionView Judge0View::record_view() const {
  const bool needs_payload = std::ranges::any_of(kJudge0Fields, [&](const Judge0Field& field) {
    return field.source == Judge0Field::kPayload && std::ranges::count(fields_, field.name) > 0;
  });
  return needs_payload ? v1::SUBMISSION_VIEW_FULL : v1::SUBMISSION_VIEW_BASIC;
}

absl::StatusOr<json::object> Judge0View::Show(const v1::Submission& record) const {
  const json::object facts = FactsOf(record);
  const json::object echoed =
      ParseJsonObject(record.payload().source().run().note()).value_or(json::object());
  json::object shown;
  for (const std::string_view field : fields_) {
    json::value& value = shown[field];
    if (facts.contains(field) || echoed.contains(field)) {
      value = FieldOf(facts.contains(field) ? facts : echoed, field);
    } else if (const std::optional<std::string> text = TextOf(field, record)) {
      if (!is_base64_ && !simdutf::validate_utf8(text->data(), text->size())) {
        return absl::InvalidArgumentError(absl::StrCat(field, " is not UTF-8"));
      }
      value = is_base64_ ? ToBase64Lines(*text) : *text;
    }
  }
  return shown;
}

}  // namespace assay
