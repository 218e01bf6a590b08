#include "server/rpc/services.h"

#include <deque>
#include <list>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "absl/synchronization/mutex.h"
#include "grpc/grpc_security_constants.h"
#include "grpcpp/impl/proto_utils.h"
#include "grpcpp/impl/server_callback_handlers.h"
#include "grpcpp/server_context.h"
#include "grpcpp/support/server_callback.h"
#include "server/text/escape.h"
#include "server/wire/parse_request.h"

namespace assay {
namespace {

using grpc::ByteBuffer;
using grpc::CallbackServerContext;

// Replies beyond this many bytes make a stream backlogged.
constexpr size_t kBacklogBytes = kMiB;

Credentials CredentialsOf(const CallbackServerContext& context) {
  Credentials credentials;
  const auto header = context.client_metadata().find("authorization");
  if (header != context.client_metadata().end()) {
    credentials.authorization.emplace(header->second.data(), header->second.size());
  }
  if (const std::shared_ptr<const grpc::AuthContext> proof = context.auth_context()) {
    std::vector<grpc::string_ref> names = proof->FindPropertyValues(GRPC_X509_CN_PROPERTY_NAME);
    if (names.empty()) names = proof->GetPeerIdentity();
    if (!names.empty())
      credentials.certified_name = Printable({names[0].data(), names[0].size()}, 256);
  }
  return credentials;
}

grpc::Status ToGrpc(const absl::Status& status) {
  return {static_cast<grpc::StatusCode>(status.raw_code()), std::string(status.message())};
}

ByteBuffer Serialise(const CallTransport::Message& reply) {
  grpc::Slice slice(reply.ByteSizeLong());
  reply.SerializeWithCachedSizesToArray(const_cast<uint8_t*>(slice.begin()));
  return {&slice, 1};
}

// What the three kinds of call have in common.
class GrpcCall : public CallTransport {
 public:
  explicit GrpcCall(CallbackServerContext& context) : context_(context) {}

  int64_t request_bytes() const override { return request_bytes_; }
  bool IsCancelled() const override { return context_.IsCancelled(); }

 protected:
  ~GrpcCall() = default;

  // Frees the bytes, which a call that waits would otherwise hold beside the message.
  absl::StatusOr<bool> Parse(ByteBuffer& bytes, Message& request) {
    grpc::Slice whole;
    if (!bytes.TrySingleSlice(&whole).ok() && !bytes.DumpToSingleSlice(&whole).ok()) {
      return absl::InvalidArgumentError("the call has no request");
    }
    bytes.Clear();
    request_bytes_ = static_cast<int64_t>(whole.size());
    RETURN_IF_ERROR(
        ParseRequest({reinterpret_cast<const char*>(whole.begin()), whole.size()}, request));
    return true;
  }

 private:
  CallbackServerContext& context_;
  int64_t request_bytes_ = 0;
};

using Admission = std::unique_ptr<Gate::Admission>;

// One request and one reply. gRPC's default reactor spares it a change of threads.
class UnaryCall final : public GrpcCall {
 public:
  UnaryCall(CallbackServerContext& context, ByteBuffer& request, ByteBuffer& reply)
      : GrpcCall(context), reactor_(*context.DefaultReactor()), request_(request), reply_(reply) {}

  grpc::ServerUnaryReactor* reactor() { return &reactor_; }

  absl::StatusOr<bool> Receive(Message& request) override { return Parse(request_, request); }
  void Send(const Message& reply) override { reply_ = Serialise(reply); }

  void Finish(const absl::Status& status, Admission admission) override {
    admission.reset();
    reactor_.Finish(ToGrpc(status));
    delete this;
  }

 private:
  grpc::ServerUnaryReactor& reactor_;
  ByteBuffer& request_;
  ByteBuffer& reply_;
};

// One request and a stream of replies, of which gRPC takes one at a time.
class ReplyStream final : public GrpcCall, public grpc::ServerWriteReactor<ByteBuffer> {
 public:
  ReplyStream(CallbackServerContext& context, ByteBuffer& request)
      : GrpcCall(context), request_(request) {}

  absl::StatusOr<bool> Receive(Message& request) override { return Parse(request_, request); }

  bool IsBacklogged() const override {
    const absl::MutexLock lock(mutex_);
    return unsent_bytes_ > kBacklogBytes;
  }

  void Send(const Message& reply) override {
    ByteBuffer bytes = Serialise(reply);
    const ByteBuffer* first = nullptr;
    {
      const absl::MutexLock lock(mutex_);
      if (is_broken_) return;
      unsent_bytes_ += bytes.Length();
      unsent_.emplace_back().Swap(&bytes);
      if (unsent_.size() == 1) first = &unsent_.front();
    }
    if (first != nullptr) StartWrite(first);
  }

  void Finish(const absl::Status& status, Admission admission) override {
    {
      const absl::MutexLock lock(mutex_);
      ending_ = ToGrpc(status);
      if (!unsent_.empty()) {
        admission_ = std::move(admission);
        return;
      }
    }
    admission.reset();
    ServerWriteReactor::Finish(ToGrpc(status));
  }

 private:
  void OnWriteDone(bool ok) override {
    const ByteBuffer* next = nullptr;
    std::optional<grpc::Status> ending;
    {
      const absl::MutexLock lock(mutex_);
      unsent_bytes_ -= unsent_.front().Length();
      unsent_.pop_front();
      is_broken_ = !ok;
      if (is_broken_) unsent_.clear();
      if (!unsent_.empty()) next = &unsent_.front();
      if (unsent_.empty()) admission_.reset();
      ending = ending_;
    }
    if (next != nullptr) {
      StartWrite(next);
    } else if (ending) {
      ServerWriteReactor::Finish(*ending);
    }
  }

  void OnDone() override { delete this; }

  ByteBuffer& request_;
  mutable absl::Mutex mutex_;
  // The first is being written.
  std::list<ByteBuffer> unsent_ ABSL_GUARDED_BY(mutex_);
  size_t unsent_bytes_ ABSL_GUARDED_BY(mutex_) = 0;
  bool is_broken_ ABSL_GUARDED_BY(mutex_) = false;
  Admission admission_ ABSL_GUARDED_BY(mutex_);
  std::optional<grpc::Status> ending_ ABSL_GUARDED_BY(mutex_);
};

// A stream of requests and one reply.
class RequestStream final : public GrpcCall, public grpc::ServerReadReactor<ByteBuffer> {
 public:
  RequestStream(CallbackServerContext& context, ByteBuffer& reply)
      : GrpcCall(context), reply_(reply) {}

  absl::StatusOr<bool> Receive(Message& request) override {
    StartRead(&received_);
    {
      const absl::MutexLock lock(mutex_);
      const auto has_read = [this]() ABSL_SHARED_LOCKS_REQUIRED(mutex_) {
        return was_read_.has_value();
      };
      mutex_.Await(absl::Condition(&has_read));
      if (*std::exchange(was_read_, std::nullopt)) return Parse(received_, request);
    }
    // A broken stream also ends the reads. Were that missed, a part would pass for the whole.
    if (IsCancelled()) return absl::CancelledError("cancelled, or past the deadline");
    return false;
  }

  void Send(const Message& reply) override { reply_ = Serialise(reply); }
  void Finish(const absl::Status& status, Admission admission) override {
    admission.reset();
    ServerReadReactor::Finish(ToGrpc(status));
  }

 private:
  void OnReadDone(bool ok) override {
    const absl::MutexLock lock(mutex_);
    was_read_ = ok;
  }

  void OnDone() override { delete this; }

  ByteBuffer& reply_;
  ByteBuffer received_;
  absl::Mutex mutex_;
  std::optional<bool> was_read_ ABSL_GUARDED_BY(mutex_);
};

// It registers its methods as gRPC's generated code does for raw callback methods. gRPC hands over
// a request as const, but makes no further use of it.
class ApiService final : public grpc::Service {
 public:
  void Add(Api& api, const Api::Method& method) {
    namespace internal = grpc::internal;
    const auto start = [&api, &method](CallbackServerContext* context, CallTransport& transport) {
      api.Start(method, CredentialsOf(*context), transport);
    };
    if (method.descriptor->client_streaming()) {
      Register(method, internal::RpcMethod::CLIENT_STREAMING,
               new internal::CallbackClientStreamingHandler<ByteBuffer, ByteBuffer>(
                   [start](CallbackServerContext* context, ByteBuffer* reply) {
                     auto* const stream = new RequestStream(*context, *reply);
                     start(context, *stream);
                     return stream;
                   }));
    } else if (method.descriptor->server_streaming()) {
      Register(method, internal::RpcMethod::SERVER_STREAMING,
               new internal::CallbackServerStreamingHandler<ByteBuffer, ByteBuffer>(
                   [start](CallbackServerContext* context, const ByteBuffer* request) {
                     auto* const stream =
                         new ReplyStream(*context, *const_cast<ByteBuffer*>(request));
                     start(context, *stream);
                     return stream;
                   }));
    } else {
      Register(method, internal::RpcMethod::NORMAL_RPC,
               new internal::CallbackUnaryHandler<ByteBuffer, ByteBuffer>(
                   [start](CallbackServerContext* context, const ByteBuffer* request,
                           ByteBuffer* reply) {
                     auto* const call =
                         new UnaryCall(*context, *const_cast<ByteBuffer*>(request), *reply);
                     grpc::ServerUnaryReactor* const reactor = call->reactor();
                     start(context, *call);
                     return reactor;
                   }));
    }
  }

 private:
  void Register(const Api::Method& method, grpc::internal::RpcMethod::RpcType type,
                grpc::internal::MethodHandler* handler) {
    const std::string& path = paths_.emplace_back(absl::StrCat(
        "/", method.descriptor->service()->full_name(), "/", method.descriptor->name()));
    AddMethod(new grpc::internal::RpcServiceMethod(path.c_str(), type, nullptr));
    MarkMethodRawCallback(static_cast<int>(paths_.size()) - 1, handler);
  }

  std::deque<std::string> paths_;
};

}  // namespace

std::vector<std::unique_ptr<grpc::Service>> MakeServices(Api& api) {
  std::vector<std::unique_ptr<grpc::Service>> services;
  std::map<std::string_view, ApiService*> by_name;
  for (const Api::Method& method : api.methods()) {
    ApiService*& service = by_name[method.descriptor->service()->full_name()];
    if (service == nullptr) services.emplace_back(service = new ApiService());
    service->Add(api, method);
  }
  return services;
}

}  // namespace assay
