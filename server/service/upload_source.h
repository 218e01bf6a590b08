#ifndef SERVER_SERVICE_UPLOAD_SOURCE_H_
#define SERVER_SERVICE_UPLOAD_SOURCE_H_

#include <string_view>
#include <utility>

#include "server/service/call.h"
#include "server/text/source.h"

namespace assay {

// The `chunk` fields of a caller's stream of requests.
template <typename Request>
class UploadSource final : public Source {
 public:
  explicit UploadSource(Call& call) : call_(call) {}

  // Waits for the first message, which is valid until Next is called. Call it at most once.
  absl::StatusOr<const Request*> First() {
    ASSIGN_OR_RETURN(is_unread_, call_.Receive(request_));
    has_ended_ = !is_unread_;
    return &request_;
  }

  absl::StatusOr<std::string_view> Next() override {
    while (!has_ended_) {
      if (!std::exchange(is_unread_, false)) {
        ASSIGN_OR_RETURN(const bool has_more, call_.Receive(request_));
        has_ended_ = !has_more;
      }
      if (!has_ended_ && !request_.chunk().empty()) return request_.chunk();
    }
    return "";
  }

 private:
  Call& call_;
  Request request_;
  bool is_unread_ = false;
  bool has_ended_ = false;
};

}  // namespace assay

#endif  // SERVER_SERVICE_UPLOAD_SOURCE_H_
