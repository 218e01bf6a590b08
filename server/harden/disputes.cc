#include "server/harden/disputes.h"

#include <algorithm>
#include <set>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "server/judging/check.h"
#include "server/text/counted.h"
#include "server/text/escape.h"

namespace assay {

namespace {

constexpr int kMostDisputes = 3;
// So many must agree against the reference, and twice as many as agree with it.
constexpr size_t kLeastDissenters = 3;

using Bloc = std::vector<const Subject*>;

bool HasVote(const Subject* subject) {
  using enum Subject::Role;
  return subject->role == kRight || subject->role == kCalledRight || subject->role == kUnlabelled;
}

template <typename Subjects>
size_t CountVotes(const Subjects& subjects) {
  std::set<std::string> voters;
  for (const Subject* const subject : subjects) {
    if (HasVote(subject))
      voters.insert(subject->author.empty() ? "file " + subject->names.front()
                                            : "author " + subject->author);
  }
  return voters.size();
}

// Wrong programs may give one answer by chance, as they do where it is yes or no. Right ones agree
// on every input.
bool FailOnSameTests(const Subject* a, const Subject* b, const std::vector<NewTest>& tests) {
  const auto is_wrong = [](const NewTest& test, const Subject* subject) {
    const auto found = test.failed.find(subject);
    return found != test.failed.end() &&
           found->second.run.result.verdict() == v1::VERDICT_WRONG_ANSWER;
  };
  return std::ranges::none_of(tests, [&](const NewTest& test) {
    return (is_wrong(test, a) && test.passed.contains(b)) ||
           (is_wrong(test, b) && test.passed.contains(a));
  });
}

// Those of the dissenters that would pass if the first one's output were the answer.
absl::StatusOr<Bloc> FindBloc(const HardenJob& job, const NewTest& test,
                              const std::vector<NewTest>& tests, const Bloc& dissenters) {
  Case other = test.test;
  other.answer = Content::Borrow(test.failed.at(dissenters.front()).run.output);
  other.answer_for_checkers.reset();
  Bloc bloc;
  // It is no answer, or was too large to keep.
  if (other.answer.Size() == 0) return bloc;
  for (const Subject* const subject : dissenters) {
    if (!FailOnSameTests(dissenters.front(), subject, tests)) continue;
    const absl::StatusOr<CheckResult> check = CheckOutput(
        job.task(), {.test = other, .output = Content::Borrow(test.failed.at(subject).run.output)},
        job.stop());
    if (IsTransient(check.status())) return check.status();
    if (check.ok() && Passes(check->verdict)) bloc.push_back(subject);
  }
  return bloc;
}

absl::StatusOr<Bloc> FindLargestBloc(const HardenJob& job, const NewTest& test,
                                     const std::vector<NewTest>& tests, Bloc dissenters) {
  Bloc largest;
  while (!job.task().description.interactive() &&
         dissenters.size() > std::max<size_t>(1, largest.size())) {
    ASSIGN_OR_RETURN(Bloc bloc, FindBloc(job, test, tests, dissenters));
    dissenters.erase(dissenters.begin());
    std::erase_if(dissenters,
                  [&](const Subject* subject) { return std::ranges::count(bloc, subject) > 0; });
    if (CountVotes(bloc) > CountVotes(largest)) largest = std::move(bloc);
  }
  return largest;
}

// Those with a vote that fail with one of these verdicts.
Bloc VotersFailing(const NewTest& test, const std::set<v1::Verdict>& verdicts) {
  Bloc bloc;
  for (const auto& [subject, result] : test.failed) {
    if (HasVote(subject) && verdicts.contains(result.run.result.verdict())) bloc.push_back(subject);
  }
  return bloc;
}

Bloc WithRole(Subject::Role role, Bloc bloc) {
  std::erase_if(bloc, [&](const Subject* subject) { return subject->role != role; });
  return bloc;
}

// Returns whether the test is in doubt.
absl::StatusOr<bool> Settle(const HardenJob& job, const NewTest& test,
                            const std::vector<NewTest>& tests, v1::Hardening& report) {
  const auto dispute = [&](const Bloc& bloc, std::string_view reason) -> absl::StatusOr<bool> {
    RETURN_IF_ERROR(
        AddDispute(test.test, test.failed.at(bloc.front()).run.output, bloc, reason, report));
    return true;
  };
  for (const auto& [subject, result] : test.failed) {
    if (subject->role == Subject::Role::kReference)
      return dispute({subject}, "the reference fails as a contestant's program: " +
                                    result.run.result.reason());
  }
  const size_t supporters = CountVotes(test.passed);
  const size_t many = std::max(kLeastDissenters, 2 * supporters);
  ASSIGN_OR_RETURN(
      const Bloc bloc,
      FindLargestBloc(job, test, tests, VotersFailing(test, {v1::VERDICT_WRONG_ANSWER})));
  if (const size_t votes = CountVotes(bloc); votes >= many) {
    // Its evidence must find room in the report.
    if (!report.suspects_reference()) report.clear_disputes();
    report.set_suspects_reference(true);
    return dispute(bloc,
                   absl::StrCat(votes, " independent programs agree against the reference, and ",
                                supporters, " with it"));
  }
  if (const Bloc called_right = WithRole(Subject::Role::kCalledRight, bloc);
      called_right.size() > std::max<size_t>(1, supporters))
    return dispute(called_right,
                   "solutions that are labelled accepted agree against the reference");
  if (const Bloc crashing = VotersFailing(test, {v1::VERDICT_RUNTIME_ERROR});
      CountVotes(crashing) >= many)
    return dispute(crashing, "most programs crash, so the validator may have missed a rule");
  // The limits are meant to let these pass, whatever other programs manage.
  const Bloc limited = WithRole(
      Subject::Role::kRight,
      VotersFailing(test, {v1::VERDICT_TIME_LIMIT_EXCEEDED, v1::VERDICT_MEMORY_LIMIT_EXCEEDED,
                           v1::VERDICT_OUTPUT_LIMIT_EXCEEDED}));
  if (!limited.empty())
    return dispute(limited, "one of the jury's right solutions exceeds a limit");
  // The reference is only one of the jury's right solutions.
  const Bloc dissenters =
      WithRole(Subject::Role::kRight,
               VotersFailing(test, {v1::VERDICT_WRONG_ANSWER, v1::VERDICT_RUNTIME_ERROR}));
  if (dissenters.size() <= supporters) return false;
  const auto reference = std::ranges::find(test.passed, Subject::Role::kReference, &Subject::role);
  return dispute(
      dissenters,
      absl::StrCat("the jury's right solutions disagree; too few side with the reference",
                   reference == test.passed.end() ? "" : " " + (*reference)->names.front(),
                   " against the others"));
}

}  // namespace

absl::Status AddDispute(const Case& test, std::string_view output,
                        const std::vector<const Subject*>& programs, std::string_view reason,
                        v1::Hardening& report) {
  if (report.disputes_size() == kMostDisputes) return absl::OkStatus();
  ASSIGN_OR_RETURN(const std::string input, test.input.Read(test.input.Size()));
  ASSIGN_OR_RETURN(const std::string answer, test.answer.Read(test.answer.Size()));
  v1::Hardening::Dispute& dispute = *report.add_disputes();
  dispute.set_input(input.substr(0, kMiB));
  dispute.set_answer(answer.substr(0, kMiB));
  dispute.set_output(output.substr(0, kMiB));
  for (const Subject* const program : programs)
    dispute.add_programs(Printable(program->names.front()));
  dispute.set_reason(Printable(reason) +
                     (input.size() > kMiB ? "; only the first MiB of the input is given" : ""));
  return absl::OkStatus();
}

absl::Status SettleDisputes(const HardenJob& job, std::vector<NewTest>& tests,
                            v1::Hardening& report) {
  // The smallest are the ones to show.
  std::ranges::stable_sort(tests, {}, [](const NewTest& test) { return test.test.input.Size(); });
  std::vector<bool> in_doubt;
  for (const NewTest& test : tests) {
    ASSIGN_OR_RETURN(const bool is_in_doubt, Settle(job, test, tests, report));
    in_doubt.push_back(is_in_doubt);
  }
  std::vector<NewTest> sound;
  for (size_t i = 0; i < tests.size(); ++i) {
    if (!in_doubt[i]) sound.push_back(std::move(tests[i]));
  }
  tests = std::move(sound);
  if (report.suspects_reference()) tests.clear();
  return absl::OkStatus();
}

}  // namespace assay
