#include "server/rpc/client.h"

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "google/protobuf/descriptor.h"
#include "grpcpp/create_channel.h"
#include "grpcpp/impl/client_unary_call.h"
#include "grpcpp/impl/proto_utils.h"
#include "grpcpp/support/sync_stream.h"
#include "server/text/escape.h"
#include "simdutf.h"

namespace assay {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
// The calls below are the ones that generated stubs make.
using grpc::internal::RpcMethod;

// A command line may hold any bytes, which the server could only reject as a corrupt message.
absl::Status CheckText(const Message& request) {
  for (int i = 0; i < request.GetDescriptor()->field_count(); ++i) {
    const FieldDescriptor* field = request.GetDescriptor()->field(i);
    if (field->is_repeated() || !request.GetReflection()->HasField(request, field)) continue;
    if (field->type() == FieldDescriptor::TYPE_MESSAGE) {
      RETURN_IF_ERROR(CheckText(request.GetReflection()->GetMessage(request, field)));
    }
    if (field->type() != FieldDescriptor::TYPE_STRING) continue;
    const std::string text = request.GetReflection()->GetString(request, field);
    if (!simdutf::validate_utf8(text.data(), text.size())) {
      return absl::InvalidArgumentError(
          absl::StrCat(field->name(), " ", Quote(text), " is not valid UTF-8"));
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> MethodPath(const Message& request, const Message& response) {
  RETURN_IF_ERROR(CheckText(request));
  const google::protobuf::ServiceDescriptor* service = request.GetDescriptor()->file()->service(0);
  for (int i = 0; i < service->method_count(); ++i) {
    const google::protobuf::MethodDescriptor* method = service->method(i);
    if (method->input_type() == request.GetDescriptor() &&
        method->output_type() == response.GetDescriptor()) {
      return absl::StrCat("/", service->full_name(), "/", method->name());
    }
  }
  return absl::InternalError(absl::StrCat("no method takes a ", request.GetTypeName(),
                                          " and returns a ", response.GetTypeName()));
}

absl::Status FromGrpc(const grpc::Status& status, const std::string& address) {
  absl::Status result(static_cast<absl::StatusCode>(status.error_code()), status.error_message());
  return absl::IsUnavailable(result) ? InContext("no answer from " + address, result) : result;
}

}  // namespace

Client::Client(const std::string& address, const Tls& tls, std::string token)
    : address_(address), token_(std::move(token)) {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(-1);
  // A call may wait for hours, and only pings tell a quiet server from a dead one.
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 10'000);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 15'000);
  arguments.SetInt("grpc.http2.ping_timeout_ms", 15'000);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  channel_ = grpc::CreateCustomChannel(
      address,
      !tls.is_on() ? grpc::InsecureChannelCredentials()
                   : grpc::SslCredentials({.pem_root_certs = tls.authorities,
                                           .pem_private_key = tls.key,
                                           .pem_cert_chain = tls.certificate}),
      arguments);
}

void Client::Authorise(grpc::ClientContext& context) const {
  if (!token_.empty()) context.AddMetadata("authorization", "Bearer " + token_);
}

absl::Status Client::Unary(const Message& request, Message& response) const {
  ASSIGN_OR_RETURN(const std::string path, MethodPath(request, response));
  return CallPath(path, request, response);
}

absl::Status Client::CallPath(const std::string& path, const Message& request,
                              Message& response) const {
  grpc::ClientContext context;
  Authorise(context);
  return FromGrpc(grpc::internal::BlockingUnaryCall(channel_.get(),
                                                    RpcMethod(path.c_str(), RpcMethod::NORMAL_RPC),
                                                    &context, request, &response),
                  address_);
}

absl::Status Client::StreamReplies(const Message& request, Message& response,
                                   absl::FunctionRef<void()> received) const {
  ASSIGN_OR_RETURN(const std::string path, MethodPath(request, response));
  grpc::ClientContext context;
  Authorise(context);
  const std::unique_ptr<grpc::ClientReader<Message>> reader(
      grpc::internal::ClientReaderFactory<Message>::Create(
          channel_.get(), RpcMethod(path.c_str(), RpcMethod::SERVER_STREAMING), &context, request));
  while (reader->Read(&response)) received();
  return FromGrpc(reader->Finish(), address_);
}

absl::Status Client::StreamRequests(const Message& request,
                                    absl::FunctionRef<absl::StatusOr<bool>()> fill,
                                    Message& response) const {
  ASSIGN_OR_RETURN(const std::string path, MethodPath(request, response));
  grpc::ClientContext context;
  Authorise(context);
  const std::unique_ptr<grpc::ClientWriter<Message>> writer(
      grpc::internal::ClientWriterFactory<Message>::Create(
          channel_.get(), RpcMethod(path.c_str(), RpcMethod::CLIENT_STREAMING), &context,
          &response));
  absl::StatusOr<bool> more = fill();
  while (more.value_or(false) && writer->Write(request)) more = fill();
  if (more.ok()) {
    writer->WritesDone();
  } else {
    context.TryCancel();
  }
  const grpc::Status status = writer->Finish();
  return more.ok() ? FromGrpc(status, address_) : more.status();
}

}  // namespace assay
