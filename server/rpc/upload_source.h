#ifndef SERVER_RPC_UPLOAD_SOURCE_H_
#define SERVER_RPC_UPLOAD_SOURCE_H_

#include <grpcpp/support/sync_stream.h>

#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "server/os/stop_token.h"
#include "server/status/status.h"
#include "server/text/source.h"

namespace assay {

// The `chunk` fields of a client's stream.
template <typename Request>
class UploadSource final : public Source {
 public:
  // Waits for the first message.
  UploadSource(grpc::ServerReader<Request>& reader, const StopToken& stop)
      : reader_(reader), stop_(stop), unread_(reader.Read(&request_)) {}

  // The first, until Next is called.
  const Request& message() const { return request_; }

  absl::StatusOr<std::string_view> Next() override {
    while (std::exchange(unread_, false) || reader_.Read(&request_)) {
      if (!request_.chunk().empty()) return request_.chunk();
    }
    // A broken stream also ends the reads. Were it missed, a part would pass for the whole.
    RETURN_IF_ERROR(stop_.Check());
    return "";
  }

 private:
  grpc::ServerReader<Request>& reader_;
  const StopToken stop_;
  Request request_;
  bool unread_;
};

}  // namespace assay

#endif  // SERVER_RPC_UPLOAD_SOURCE_H_
