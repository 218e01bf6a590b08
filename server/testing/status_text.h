#ifndef SERVER_TESTING_STATUS_TEXT_H_
#define SERVER_TESTING_STATUS_TEXT_H_

#include <string>

#include "server/status/status.h"

namespace assay {

// "ok", or whose fault the error is and its message, such as "problem: it wrote no score.txt".
inline std::string StatusText(const absl::Status& status) {
  if (status.ok()) return "ok";
  switch (FaultOf(status)) {
    case Fault::kCaller:
      return absl::StrCat("caller: ", status.message());
    case Fault::kProblem:
      return absl::StrCat("problem: ", status.message());
    case Fault::kHost:
      return absl::StrCat("host: ", status.message());
    case Fault::kHostSetup:
      break;
  }
  return absl::StrCat("setup: ", status.message());
}

template <typename T>
std::string StatusText(const absl::StatusOr<T>& result) {
  return StatusText(result.status());
}

}  // namespace assay

#endif  // SERVER_TESTING_STATUS_TEXT_H_
