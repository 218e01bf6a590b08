#ifndef SERVER_CLI_PRINT_PROBLEM_H_
#define SERVER_CLI_PRINT_PROBLEM_H_

#include "assay/v1/problem.pb.h"

namespace assay {

// One line for a problem that has just been changed.
void PrintRevision(const v1::Problem& problem);

// Its allowances, macros, languages and visibility, a line for each that it has.
void PrintSettings(const v1::Problem& problem);

}  // namespace assay

#endif  // SERVER_CLI_PRINT_PROBLEM_H_
