#ifndef SERVER_CLI_PRINT_VERIFICATION_H_
#define SERVER_CLI_PRINT_VERIFICATION_H_

#include "assay/v1/problem_service.pb.h"

namespace assay {

// The checks, the matrix of solutions against tests, and the outcome.
void PrintVerification(const v1::Verification& report);

}  // namespace assay

#endif  // SERVER_CLI_PRINT_VERIFICATION_H_
