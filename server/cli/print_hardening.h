#ifndef SERVER_CLI_PRINT_HARDENING_H_
#define SERVER_CLI_PRINT_HARDENING_H_

#include <string>
#include <string_view>

#include "assay/v1/problem_service.pb.h"

namespace assay {

// One line.
std::string FormatProgress(const v1::Hardening& progress);

// `argument` is what the user has called the problem.
void PrintHardening(const v1::Hardening& report, std::string_view argument);

}  // namespace assay

#endif  // SERVER_CLI_PRINT_HARDENING_H_
