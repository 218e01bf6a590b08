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
  return subject->role == Subject::Role::kRight || subject->role == Subject::Role::kUnlabelled;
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
         dissenters.size() >= std::max(kLeastDissenters, largest.size() + 1)) {
    ASSIGN_OR_RETURN(Bloc bloc, FindBloc(job, test, tests, dissenters));
    dissenters.erase(dissenters.begin());
    std::erase_if(dissenters,
                  [&](const Subject* subject) { return std::ranges::count(bloc, subject) > 0; });
    if (CountVotes(bloc) > CountVotes(largest)) largest = std::move(bloc);
  }
  return largest;
}

// Returns whether the test is in doubt.
absl::StatusOr<bool> Settle(const HardenJob& job, const NewTest& test,
                            const std::vector<NewTest>& tests, v1::Hardening& report) {
  const auto dispute = [&](const Bloc& bloc, std::string_view reason) -> absl::StatusOr<bool> {
    RETURN_IF_ERROR(
        AddDispute(test.test, test.failed.at(bloc.front()).run.output, bloc, reason, report));
    return true;
  };
  Bloc dissenters;
  for (const auto& [subject, result] : test.failed) {
    if (subject->role == Subject::Role::kReference)
      return dispute({subject}, "the reference fails as a contestant's program: " +
                                    result.run.result.reason());
    if (HasVote(subject) && result.run.result.verdict() == v1::VERDICT_WRONG_ANSWER)
      dissenters.push_back(subject);
  }
  const size_t supporters = CountVotes(test.passed);
  ASSIGN_OR_RETURN(const Bloc bloc, FindLargestBloc(job, test, tests, dissenters));
  if (const size_t votes = CountVotes(bloc); votes >= std::max(kLeastDissenters, 2 * supporters)) {
    report.set_suspects_reference(true);
    return dispute(bloc,
                   absl::StrCat(votes, " independent programs agree against the reference, and ",
                                supporters, " with it"));
  }
  // The reference is only one of the jury's right solutions.
  std::erase_if(dissenters,
                [](const Subject* subject) { return subject->role != Subject::Role::kRight; });
  if (dissenters.size() <= supporters) return false;
  return dispute(
      dissenters,
      "the jury's right solutions disagree, and too few other programs side with the reference");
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
  dispute.set_reason(Printable(reason));
  return absl::OkStatus();
}

absl::Status SettleDisputes(const HardenJob& job, std::vector<NewTest>& tests,
                            v1::Hardening& report) {
  // The smallest are the ones to show.
  std::ranges::stable_sort(tests, {}, [](const NewTest& test) { return test.test.input.Size(); });
  std::vector<NewTest> sound;
  for (const NewTest& test : tests) {
    ASSIGN_OR_RETURN(const bool is_in_doubt, Settle(job, test, tests, report));
    if (!is_in_doubt) sound.push_back(test);
  }
  tests = std::move(sound);
  if (report.suspects_reference()) tests.clear();
  return absl::OkStatus();
}

}  // namespace assay
