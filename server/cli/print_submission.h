#ifndef SERVER_CLI_PRINT_SUBMISSION_H_
#define SERVER_CLI_PRINT_SUBMISSION_H_

#include <string>
#include <string_view>
#include <vector>

#include "assay/v1/judge_service.pb.h"
#include "assay/v1/submission.pb.h"
#include "server/cli/status_area.h"

namespace assay {

// The verdict, or the state if there is none.
std::string FormatOutcome(const v1::Submission& submission);

// As much of it as the caller was given.
const std::string& CompilerOutput(const v1::Compilation& compilation);

// Such as "contest=7 round=final".
std::string FormatLabels(const v1::Submission& submission);

// A record with all that it holds.
void PrintSubmission(const v1::Submission& submission);

// A heading, then the start of the text, indented.
void PrintBlock(std::string_view heading, std::string_view text);

// What a program should have written and what it wrote, or its transcript if it has one.
void PrintOutputs(std::string_view answer, std::string_view output, std::string_view transcript);

// Such as "12 ms CPU, 13 ms wall, 1.5 MiB".
std::string FormatUsage(const v1::Execution& execution);

// Shows tests on the terminal as they end, with a count below them, and wipes that out at the end.
class LiveTests {
 public:
  void Show(const v1::SubmissionEvent& event);

 private:
  std::vector<v1::TestResult> tests_;
  int test_count_ = 0;
  StatusArea area_;
};

}  // namespace assay

#endif  // SERVER_CLI_PRINT_SUBMISSION_H_
