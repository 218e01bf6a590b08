#ifndef SERVER_CLI_RECORD_FILTER_H_
#define SERVER_CLI_RECORD_FILTER_H_

#include <string>
#include <vector>

#include "CLI/CLI.hpp"
#include "absl/status/statusor.h"
#include "assay/v1/grader_service.pb.h"
#include "server/cli/session.h"

namespace assay {

// The options that choose among the records.
class RecordFilter {
 public:
  // Returns the options that it adds.
  std::vector<CLI::Option*> Declare(CLI::App& command);

  absl::StatusOr<v1::ListSubmissionsRequest> Request(Session& session) const;
  absl::StatusOr<v1::SubmissionFilter> Filter(Session& session) const;

 private:
  v1::ListSubmissionsRequest request_;
  std::string verdict_;
  std::string state_;
  std::string since_;
  std::string until_;
};

}  // namespace assay

#endif  // SERVER_CLI_RECORD_FILTER_H_
