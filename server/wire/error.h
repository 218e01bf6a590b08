#ifndef SERVER_WIRE_ERROR_H_
#define SERVER_WIRE_ERROR_H_

#include "assay/v1/error.pb.h"
#include "server/status/status.h"
#include "server/text/escape.h"

namespace assay {

// The message becomes one line of valid UTF-8 that fits gRPC's 8 KiB of metadata. A fault of the
// host never gets a code that blames the request, as a missing file's NOT_FOUND would.
inline v1::Error ToProto(const absl::Status& status) {
  const bool misleads = IsTransient(status) && !absl::IsFailedPrecondition(status) &&
                        FaultOf(absl::Status(status.code(), "")) == Fault::kCaller;
  v1::Error error;
  error.set_code(misleads ? static_cast<int>(absl::StatusCode::kInternal) : status.raw_code());
  error.set_message(Printable(status.message(), 1200));
  return error;
}

inline absl::Status FromProto(const v1::Error& error) {
  return {static_cast<absl::StatusCode>(error.code()), error.message()};
}

}  // namespace assay

#endif  // SERVER_WIRE_ERROR_H_
