#ifndef SERVER_WIRE_ERROR_H_
#define SERVER_WIRE_ERROR_H_

#include "assay/v1/error.pb.h"
#include "server/status/status.h"
#include "server/text/escape.h"

namespace assay {

// The message becomes one line of valid UTF-8 that fits gRPC's 8 KiB of metadata.
inline v1::Error ToProto(const absl::Status& status) {
  v1::Error error;
  error.set_code(status.raw_code());
  error.set_message(Printable(status.message(), 1200));
  return error;
}

}  // namespace assay

#endif  // SERVER_WIRE_ERROR_H_
