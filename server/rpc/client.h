#ifndef SERVER_RPC_CLIENT_H_
#define SERVER_RPC_CLIENT_H_

#include <memory>
#include <string>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "google/protobuf/message.h"
#include "server/rpc/tls.h"
#include "server/status/status.h"

namespace grpc {
class Channel;
class ClientContext;
}  // namespace grpc

namespace assay {

// Calls Assay's services without exposing gRPC's headers, which are slow to compile. Each method
// has a request type of its own, so the request says which to call. Thread-safe.
class Client {
 public:
  using Message = google::protobuf::Message;

  // `address` is HOST:PORT. Nothing is sent until the first call.
  explicit Client(const std::string& address, const Tls& tls = {}, std::string token = "");
  explicit Client(std::shared_ptr<grpc::Channel> channel) : channel_(std::move(channel)) {}

  template <typename Response>
  absl::StatusOr<Response> Call(const Message& request) const {
    Response response;
    RETURN_IF_ERROR(Unary(request, response));
    return response;
  }

  // For a method that streams its replies: shows each to `see`, and returns the last.
  template <typename Response>
  absl::StatusOr<Response> Watch(const Message& request,
                                 absl::FunctionRef<void(const Response&)> see) const {
    Response response;
    Response last;
    RETURN_IF_ERROR(StreamReplies(request, response, [&] { see(last = response); }));
    return last;
  }

  // For a method that takes a stream: sends `request` each time that `fill` returns true.
  template <typename Response>
  absl::StatusOr<Response> Send(const Message& request,
                                absl::FunctionRef<absl::StatusOr<bool>()> fill) const {
    Response response;
    RETURN_IF_ERROR(StreamRequests(request, fill, response));
    return response;
  }

  // For another service, such as "/grpc.health.v1.Health/Check".
  absl::Status CallPath(const std::string& path, const Message& request, Message& response) const;

 private:
  void Authorise(grpc::ClientContext& context) const;
  absl::Status Unary(const Message& request, Message& response) const;
  absl::Status StreamReplies(const Message& request, Message& response,
                             absl::FunctionRef<void()> received) const;
  absl::Status StreamRequests(const Message& request,
                              absl::FunctionRef<absl::StatusOr<bool>()> fill,
                              Message& response) const;

  std::shared_ptr<grpc::Channel> channel_;
  std::string address_ = "this process";
  std::string token_;
};

}  // namespace assay

#endif  // SERVER_RPC_CLIENT_H_
