// Records as CSV, by RFC 4180.

#ifndef SERVER_CLI_CSV_H_
#define SERVER_CLI_CSV_H_

#include <string>

#include "assay/v1/submission.pb.h"

namespace assay {

std::string CsvHeading();
std::string CsvRow(const v1::Submission& record);

}  // namespace assay

#endif  // SERVER_CLI_CSV_H_
