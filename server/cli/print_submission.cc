#include "server/cli/print_submission.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "server/cli/print.h"
#include "server/text/escape.h"

namespace assay {

void PrintSubmission(const v1::Submission& submission) {
  std::string record = absl::StrCat(submission.name(), ", ", submission.problem());
  if (submission.has_reference_time()) {
    absl::StrAppend(&record, ", reference ", FormatDuration(submission.reference_time()));
  }
  if (submission.has_check_time()) {
    absl::StrAppend(&record, ", check ", FormatDuration(submission.check_time()));
  }
  Print(FormatVerdict(submission.verdict(), submission.reason()) + "\n" + Printable(record) + "\n");
}

}  // namespace assay
