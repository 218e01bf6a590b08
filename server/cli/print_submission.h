#ifndef SERVER_CLI_PRINT_SUBMISSION_H_
#define SERVER_CLI_PRINT_SUBMISSION_H_

#include "assay/v1/submission.pb.h"

namespace assay {

void PrintSubmission(const v1::Submission& submission);

}  // namespace assay

#endif  // SERVER_CLI_PRINT_SUBMISSION_H_
