#ifndef SERVER_CLI_SOLUTIONS_OPTION_H_
#define SERVER_CLI_SOLUTIONS_OPTION_H_

#include "CLI/CLI.hpp"
#include "absl/status/statusor.h"
#include "assay/v1/problem_service.pb.h"
#include "server/os/file.h"

namespace assay {

// The option --solutions: a folder with LABEL/SOURCE, where a label is a verdict or the name of a
// folder of Kattis's. Without the option, there are no solutions.
class SolutionsOption {
 public:
  using Solutions = google::protobuf::RepeatedPtrField<v1::VerifyProblemRequest::Solution>;

  void Declare(CLI::App& command);

  absl::StatusOr<Solutions> ReadLabelled() const { return Read(/*needs_labels=*/true); }
  // Takes sources that lie in the folder itself too, and in folders of other names. Each is named
  // by its path in the folder.
  absl::StatusOr<Solutions> ReadAll() const { return Read(/*needs_labels=*/false); }

 private:
  absl::StatusOr<Solutions> Read(bool needs_labels) const;

  Path folder_;
};

}  // namespace assay

#endif  // SERVER_CLI_SOLUTIONS_OPTION_H_
