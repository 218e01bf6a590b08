#include "server/service/caller.h"

#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "server/os/file.h"
#include "server/wire/time.h"

namespace assay {
namespace {

constexpr std::string_view kAskTheOperator = "the judge cannot do that; its operator can see why";

// A program can copy a secret input into its output, its stderr or its exit code, which a reason
// quotes; and into its time and its memory, some bytes for each test.
v1::TestResult WithoutSecrets(const v1::TestResult& test, int number) {
  v1::TestResult shown;
  shown.set_name(absl::StrCat(number));
  shown.set_verdict(test.verdict());
  if (test.has_score()) shown.set_score(test.score());
  if (!test.has_sample()) return shown;
  *shown.mutable_sample() = test.sample();
  *shown.mutable_execution() = test.execution();
  shown.set_transcript(test.transcript());
  // A checker's message is for the jury.
  if (test.has_difference() || !test.has_check_time()) shown.set_reason(test.reason());
  if (test.has_difference()) *shown.mutable_difference() = test.difference();
  return shown;
}

v1::ProgramResult WithoutSecrets(const v1::ProgramResult& program) {
  v1::ProgramResult shown;
  shown.set_language(program.language());
  shown.set_test_count(program.test_count());
  shown.set_peak_memory_bytes((program.peak_memory_bytes() + kMiB - 1) / kMiB * kMiB);
  shown.set_attempt(program.attempt());
  *shown.mutable_groups() = program.groups();
  if (program.has_limits()) *shown.mutable_limits() = program.limits();
  const auto rounded = [](const google::protobuf::Duration& time) {
    return ToProto(absl::Ceil(FromProto(time), absl::Milliseconds(10)));
  };
  if (program.has_cpu_time()) *shown.mutable_cpu_time() = rounded(program.cpu_time());
  if (program.has_scaled_cpu_time())
    *shown.mutable_scaled_cpu_time() = rounded(program.scaled_cpu_time());
  shown.set_time_uncertain(program.time_uncertain());
  if (program.has_compilation()) {
    // Whether it was cached would tell what others have sent.
    shown.mutable_compilation()->set_compiler(program.compilation().compiler());
    shown.mutable_compilation()->set_output(program.compilation().output());
    shown.mutable_compilation()->set_timed_out(program.compilation().timed_out());
  }
  if (program.has_run()) *shown.mutable_run() = program.run();
  for (const v1::TestResult& test : program.tests()) {
    const int number = shown.tests_size() + 1;
    *shown.add_tests() = WithoutSecrets(test, number);
  }
  return shown;
}

v1::Submission WithoutSecrets(const v1::Submission& record) {
  v1::Submission shown;
  shown.set_name(record.name());
  shown.set_problem(record.problem());
  shown.set_problem_revision(record.problem_revision());
  shown.set_caller(record.caller());
  shown.set_contestant(record.contestant());
  shown.set_request_id(record.request_id());
  *shown.mutable_create_time() = record.create_time();
  if (record.has_finish_time()) *shown.mutable_finish_time() = record.finish_time();
  if (record.has_queue()) *shown.mutable_queue() = record.queue();
  *shown.mutable_labels() = record.labels();
  shown.set_samples_only(record.samples_only());
  shown.set_state(record.state());
  shown.set_verdict(record.verdict());
  shown.set_payload_pruned(record.payload_pruned());
  if (record.has_score()) shown.set_score(record.score());
  // A run has only what its caller has sent.
  if (record.verdict() == v1::VERDICT_COMPILE_ERROR || record.program().has_run()) {
    shown.set_reason(record.reason());
  }
  if (record.program().has_run() && record.has_difference()) {
    *shown.mutable_difference() = record.difference();
  }
  if (record.state() == v1::Submission::STATE_FAILED) shown.set_reason(kAskTheOperator);
  if (record.has_program()) *shown.mutable_program() = WithoutSecrets(record.program());
  if (record.has_payload()) *shown.mutable_payload() = record.payload();
  for (const v1::Submission& earlier : record.earlier_results()) {
    *shown.add_earlier_results() = WithoutSecrets(earlier);
  }
  return shown;
}

}  // namespace

absl::Status RequireTrusted(const Caller& caller, std::string_view what) {
  if (caller.is_trusted()) return absl::OkStatus();
  return absl::PermissionDeniedError(absl::StrCat(what, " needs the role judge"));
}

absl::Status RestrictToOwn(const Caller& caller, v1::SubmissionFilter& filter) {
  if (caller.is_trusted()) return absl::OkStatus();
  if (!filter.caller().empty() && filter.caller() != caller.name) {
    return absl::PermissionDeniedError("this token may list only its own submissions");
  }
  filter.set_caller(caller.name);
  return absl::OkStatus();
}

absl::StatusOr<v1::Submission> ShownTo(const Caller& caller, v1::Submission record,
                                       v1::SubmissionView view) {
  // A view from a later release might be meant to hide something.
  if (!v1::SubmissionView_IsValid(view)) return absl::InvalidArgumentError("unknown view");
  const bool is_for_contestant = view == v1::SUBMISSION_VIEW_CONTESTANT;
  if (caller.is_trusted() && !is_for_contestant) return record;
  if (!MaySee(caller, record)) return absl::NotFoundError("there is no " + record.name());
  v1::Submission shown = WithoutSecrets(record);
  if (is_for_contestant) {  // These are the judge system's own.
    shown.clear_caller();
    shown.clear_request_id();
    shown.clear_labels();
  }
  return shown;
}

absl::StatusOr<v1::Change> ShownTo(const Caller& caller, v1::Change change) {
  if (caller.is_trusted()) return change;
  ASSIGN_OR_RETURN(*change.mutable_submission(), ShownTo(caller, change.submission()));
  if (change.has_previous()) *change.mutable_previous() = WithoutSecrets(change.previous());
  if (change.has_error()) change.mutable_error()->set_message(kAskTheOperator);
  return change;
}

v1::Problem ShownTo(const Caller& caller, v1::Problem problem) {
  // Names such as "all-equal" give tests away. The rest of a problem is its public statement.
  // Answers are named after their tests.
  if (!caller.is_trusted() && !problem.output_only()) problem.clear_tests();
  return problem;
}

v1::RunProgramResponse ShownTo(const Caller& caller, v1::RunProgramResponse run) {
  if (!caller.is_trusted()) {  // These would tell what others have sent.
    run.mutable_compilation()->clear_cached();
    run.mutable_compilation()->clear_wall_time();
    run.mutable_compilation()->clear_full_output();
  }
  return run;
}

absl::Status ShownTo(const Caller& caller, const absl::Status& error) {
  // The others may quote a package, its programs, its files' names or the database.
  const bool is_about_the_call = absl::IsCancelled(error) || (IsFault(Fault::kCaller, error) &&
                                                              !absl::IsFailedPrecondition(error));
  if (error.ok() || caller.is_trusted() || is_about_the_call) return error;
  const std::string_view message =
      AsksForRetry(error) ? "the judge is not available; try again" : kAskTheOperator;
  return WithFault(FaultOf(error), {error.code(), message});
}

}  // namespace assay
