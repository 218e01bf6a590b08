#include "server/cli/print_submission.h"

#include <algorithm>
#include <cstddef>
#include <map>
#include <span>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "server/cli/print.h"
#include "server/cli/print_scaling.h"
#include "server/os/file.h"
#include "server/text/counted.h"
#include "server/text/escape.h"

namespace assay {
namespace {

constexpr size_t kShownLines = 20;

std::string TestTable(std::span<const v1::TestResult> tests) {
  Table table({"TEST", "VERDICT", ">CPU", ">WALL", ">MEMORY", "NOTE"});
  for (const v1::TestResult& test : tests) {
    const v1::Execution& run = test.execution();
    std::vector<std::string> notes;
    if (test.has_score()) notes.push_back(absl::StrCat("score ", test.score()));
    if (std::string scaling = FormatScaling(run, run.time_uncertain()); !scaling.empty())
      notes.push_back(std::move(scaling));
    if (run.reruns() > 0) notes.push_back(absl::StrCat(run.reruns() + 1, " runs"));
    if (!test.reason().empty()) notes.push_back(Printable(test.reason(), 70));
    const auto known = [&](const std::string& cell) { return test.has_execution() ? cell : ""; };
    table.Add({test.name(), FormatVerdict(test.verdict(), ""),
               known(FormatDuration(run.cpu_time())), known(FormatDuration(run.wall_time())),
               known(FormatBytes(run.peak_memory_bytes())), absl::StrJoin(notes, "; ")});
  }
  return table.ToString();
}

// An interaction goes wrong at its end.
void PrintTranscript(const std::string& heading, std::string_view transcript) {
  const std::vector<std::string_view> lines =
      absl::StrSplit(absl::StripSuffix(transcript, "\n"), '\n');
  if (lines.size() <= kShownLines) return PrintBlock(heading, transcript);
  PrintBlock("end of the " + heading, absl::StrJoin(std::span(lines).last(kShownLines), "\n"));
}

void PrintGroups(const v1::ProgramResult& program) {
  if (program.groups().empty()) return;
  Table table({"GROUP", "VERDICT", ">SCORE"});
  for (const v1::GroupResult& group : program.groups()) {
    const bool ran = group.verdict() != v1::VERDICT_UNSPECIFIED;
    table.Add({group.name(), ran ? FormatVerdict(group.verdict(), "") : "skipped",
               absl::StrCat(group.score())});
  }
  Print(table.ToString() + "\n");
}

void PrintCounterexample(const v1::StressResult& stress, const v1::ProgramResult& program) {
  const v1::Counterexample& example = stress.counterexample();
  PrintBlock("input", example.input());
  PrintOutputs(example.answer(), example.output(),
               program.tests().empty() ? "" : program.tests(0).transcript());
  const std::string origin =
      example.test().empty() ? absl::StrCat("seed ", example.seed(), " at size ", example.size())
                             : "test " + example.test();
  Print(Printable(absl::StrCat("found after ", Counted(stress.input_count(), "input"), ": ", origin,
                               ", ", Counted(example.original_lines(), "line"), ", ",
                               Counted(example.original_bytes(), "byte"))) +
        "\n");
  Print(Printable(absl::StrCat(
            std::ssize(example.input()) < example.original_bytes() ? "shrunk to " : "still ",
            Counted(std::ssize(example.input()), "byte"), ": ", example.shrinking())) +
        "\n");
  Print(absl::StrCat("failed again in ", example.confirmed_runs(), " of ",
                     example.confirming_runs(), " fresh runs\n"));
}

void PrintFirstFailure(const v1::Submission& submission) {
  for (const v1::TestResult& test : submission.program().tests()) {
    if (test.verdict() == v1::VERDICT_ACCEPTED) continue;
    if (test.sample().ByteSizeLong() > 0) {
      PrintBlock("input of " + test.name(), test.sample().input());
      PrintBlock("expected", test.sample().answer());
      PrintBlock("got", test.sample().output());
    } else if (!test.transcript().empty() && !submission.has_stress()) {
      PrintTranscript("transcript of " + test.name(), test.transcript());
    } else if (test.execution().stderr().empty()) {
      continue;
    }
    if (!test.execution().stderr().empty())
      PrintBlock("stderr of " + test.name(), test.execution().stderr());
    return;
  }
}

std::string FormatPosition(const v1::Submission& submission) {
  if (!submission.has_queue()) return "";
  return absl::StrCat(", ", submission.queue().ahead(), " ahead",
                      submission.queue().no_worker()
                          ? ", and no worker has " + Printable(submission.program().language())
                          : "");
}

void PrintProgram(const v1::Submission& submission) {
  const v1::ProgramResult& program = submission.program();
  const std::string& said = CompilerOutput(program.compilation());
  if (submission.verdict() == v1::VERDICT_COMPILE_ERROR) {
    Print(PrintableLines(said, kMiB));
  } else if (said.starts_with("note: the source ")) {
    // How the source was read can explain a wrong answer too.
    Print(Printable(said.substr(0, said.find('\n'))) + "\n");
  }
  if (submission.stress().has_counterexample()) {
    PrintCounterexample(submission.stress(), program);
  } else if (!program.tests().empty()) {
    Print(TestTable(std::vector(program.tests().begin(), program.tests().end())) + "\n");
  }
  if (program.has_run()) {
    PrintBlock("output", program.run().output());
    if (!program.run().errors().empty()) PrintBlock("stderr", program.run().errors());
  }
  PrintGroups(program);
  PrintFirstFailure(submission);
  for (const std::string& invalid : program.invalid_tests())
    Print(Printable("not run: " + invalid) + "\n");
}

std::string Footer(const v1::Submission& submission) {
  std::string footer = absl::StrCat(submission.name(), ", ", submission.problem());
  const v1::ProgramResult& program = submission.program();
  if (!program.language().empty()) absl::StrAppend(&footer, ", ", program.language());
  if (submission.has_stress()) return absl::StrCat(footer, ", --seed ", submission.stress().seed());
  if (program.has_cpu_time()) {
    absl::StrAppend(&footer, ", ", FormatCpuTime(program, program.time_uncertain()), " of ",
                    FormatDuration(program.limits().cpu_time()), ", ",
                    FormatBytes(program.peak_memory_bytes()), " of ",
                    FormatBytes(program.limits().memory_bytes()));
  }
  if (submission.has_reference_time()) {
    absl::StrAppend(&footer, ", reference ", FormatDuration(submission.reference_time()));
  }
  if (submission.has_check_time() && !submission.has_program()) {
    absl::StrAppend(&footer, ", check ", FormatDuration(submission.check_time()));
  }
  return footer;
}

}  // namespace

std::string FormatOutcome(const v1::Submission& submission) {
  if (submission.state() != v1::Submission::STATE_DONE) {
    return EnumWords(v1::Submission::State_Name(submission.state())) + FormatPosition(submission);
  }
  return absl::StrCat(FormatVerdict(submission.verdict(), ""),
                      submission.has_score() ? absl::StrCat(", score ", submission.score()) : "",
                      submission.samples_only() ? " on the samples" : "");
}

const std::string& CompilerOutput(const v1::Compilation& compilation) {
  return compilation.full_output().empty() ? compilation.output() : compilation.full_output();
}

std::string FormatLabels(const v1::Submission& submission) {
  const std::map<std::string, std::string> labels(submission.labels().begin(),
                                                  submission.labels().end());
  return absl::StrJoin(labels, " ", absl::PairFormatter("="));
}

void PrintSubmission(const v1::Submission& submission) {
  PrintProgram(submission);
  std::string line = FormatOutcome(submission);
  if (submission.verdict() == v1::VERDICT_NO_FAILURE_FOUND) line.clear();  // The reason says it.
  if (!line.empty() && !submission.reason().empty()) line += ": ";
  Print(Printable(line + submission.reason(), 4000) + "\n" + Printable(Footer(submission)) + "\n");
  if (!submission.labels().empty()) Print(Printable(FormatLabels(submission), 8000) + "\n");
  if (submission.payload_pruned()) Print("its payload was deleted for its age\n");
  for (const v1::Submission& earlier : submission.earlier_results()) {
    Print(Printable(absl::StrCat("was ", FormatOutcome(earlier), " in revision ",
                                 earlier.problem_revision())) +
          "\n");
  }
}

void PrintBlock(std::string_view heading, std::string_view text) {
  std::vector<std::string_view> lines;
  if (!text.empty()) lines = absl::StrSplit(absl::StripSuffix(text, "\n"), '\n');
  Print(Printable(heading) + (lines.empty() ? ": nothing\n" : ":\n"));
  for (const std::string_view line : std::span(lines).first(std::min(kShownLines, lines.size()))) {
    Print("  " + PrintableLines(line, 200) + "\n");
  }
  if (lines.size() > kShownLines) {
    Print(absl::StrCat("  ", kEllipsis, " ", lines.size() - kShownLines, " more lines\n"));
  }
}

void PrintOutputs(std::string_view answer, std::string_view output, std::string_view transcript) {
  if (!transcript.empty()) return PrintTranscript("transcript", transcript);
  PrintBlock("expected", answer);
  PrintBlock("got", output);
}

std::string FormatUsage(const v1::Execution& execution) {
  return absl::StrCat(FormatCpuTime(execution, execution.time_uncertain()), " CPU, ",
                      FormatDuration(execution.wall_time()), " wall, ",
                      FormatBytes(execution.peak_memory_bytes()));
}

void LiveTests::Show(const v1::SubmissionEvent& event) {
  constexpr size_t kShownTests = 15;
  if (event.has_test()) {
    tests_.push_back(event.test());
  } else {
    tests_.clear();
    test_count_ = event.submission().program().test_count();
  }
  if (tests_.empty()) {
    const bool is_queued = event.submission().state() == v1::Submission::STATE_QUEUED;
    const std::string_view step = test_count_ == 0 ? "compiling\n" : "running\n";
    area_.Show(is_queued ? FormatOutcome(event.submission()) + "\n" : std::string(step));
    return;
  }
  area_.Show(absl::StrCat(TestTable(std::span(tests_).last(std::min(kShownTests, tests_.size()))),
                          tests_.size(), " of ", test_count_, " tests\n"));
}

}  // namespace assay
