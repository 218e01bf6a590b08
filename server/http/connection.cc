#include "server/http/connection.h"

#include <poll.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/synchronization/mutex.h"
#include "boost/asio/as_tuple.hpp"
#include "boost/asio/post.hpp"
#include "boost/asio/ssl/stream.hpp"
#include "boost/asio/steady_timer.hpp"
#include "boost/asio/write.hpp"
#include "boost/beast/core/flat_buffer.hpp"
#include "boost/beast/http/parser.hpp"
#include "boost/beast/http/read.hpp"
#include "boost/beast/http/string_body.hpp"
#include "boost/beast/http/write.hpp"
#include "server/http/socket_deadline.h"
#include "server/http/target.h"
#include "server/status/status.h"
#include "server/text/escape.h"

namespace assay {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using Clock = std::chrono::steady_clock;
using Socket = asio::ip::tcp::socket;
using RequestParser = http::request_parser<http::string_body>;
using std::chrono_literals::operator""s;
using std::chrono_literals::operator""ms;

constexpr size_t kMaxHeadBytes = 16 << 10;
constexpr size_t kReadBytes = 64 << 10;
constexpr auto kHeadTime = 10s;
constexpr auto kIdleTime = 75s;
constexpr auto kLingerTime = 2s;
constexpr auto kHangUpCheckInterval = 500ms;

// A body in either direction has 10 s, and a second more for each 64 KiB. No pause may last 30 s.
Clock::time_point BodyDeadline(Clock::time_point start, size_t bytes_so_far) {
  return std::min(start + 10s + std::chrono::seconds(bytes_so_far / kReadBytes),
                  Clock::now() + 30s);
}

// Why a request could not be read.
struct ReadFailure {
  int code = 0;
  absl::Status status;
};

ReadFailure BodyTooLarge(int64_t limit) {
  return {413, LimitError(absl::StrCat("the body is over the limit of ", limit / kMiB, " MiB"))};
}

ReadFailure FailureOf(const boost::system::error_code& error, const SocketDeadline& deadline) {
  if (deadline.has_passed())
    return {408, absl::DeadlineExceededError("the request came too slowly")};
  if (error == http::error::header_limit) {
    return {431, LimitError("the URL and the headers are over the limit of 16 KiB")};
  }
  return {400, absl::InvalidArgumentError("the request is not valid HTTP/1.1: " + error.message())};
}

// As gRPC names a caller: by the common name, or else by the first other name.
std::string CertifiedName(const SSL* tls) {
  const X509* const certificate = SSL_get0_peer_certificate(tls);
  if (certificate == nullptr) return "";
  const auto text_of = [](const ASN1_STRING* name) {
    unsigned char* utf8 = nullptr;
    const int size = std::max(0, ASN1_STRING_to_UTF8(&utf8, name));
    std::string text = Printable({reinterpret_cast<char*>(utf8), static_cast<size_t>(size)}, 256);
    OPENSSL_free(utf8);
    return text;
  };
  const X509_NAME* const subject = X509_get_subject_name(certificate);
  if (const int index = X509_NAME_get_index_by_NID(subject, NID_commonName, -1); index >= 0) {
    return text_of(X509_NAME_ENTRY_get_data(X509_NAME_get_entry(subject, index)));
  }
  const std::unique_ptr<GENERAL_NAMES, void (*)(GENERAL_NAMES*)> others(
      static_cast<GENERAL_NAMES*>(
          X509_get_ext_d2i(certificate, NID_subject_alt_name, nullptr, nullptr)),
      GENERAL_NAMES_free);
  const GENERAL_NAME* const first = sk_GENERAL_NAME_value(others.get(), 0);
  const bool is_text = first != nullptr && (first->type == GEN_DNS || first->type == GEN_URI ||
                                            first->type == GEN_EMAIL);
  return is_text ? text_of(first->d.ia5) : "";
}

// Where a handler on any thread leaves its response for the connection.
class PendingExchange final : public Exchange,
                              public std::enable_shared_from_this<PendingExchange> {
 public:
  // `wake` is cancelled when the response comes, and must live until that has been taken.
  PendingExchange(HttpRequest request, asio::steady_timer& wake)
      : request_(std::move(request)), wake_(&wake) {}

  const HttpRequest& request() const override { return request_; }
  void AddResponseHeaders(HttpHeaders headers) override { headers_ = std::move(headers); }
  void ReadBody(BodyReader reader) override { reader_ = std::move(reader); }
  bool IsCancelled() const override { return is_cancelled_; }

  void RespondAndHold(HttpResponse response, std::shared_ptr<void> held) override {
    const absl::MutexLock lock(mutex_);
    response_ = std::move(response);
    held_ = std::move(held);
    // Under the lock, so that the listener cannot end meanwhile.
    asio::post(wake_->get_executor(), [self = shared_from_this()] {
      const absl::MutexLock again(self->mutex_);
      if (self->wake_ != nullptr) self->wake_->cancel();
    });
  }

  std::optional<BodyReader> TakeReader() { return std::exchange(reader_, std::nullopt); }
  void Cancel() { is_cancelled_ = true; }

  std::optional<HttpResponse> TakeResponse(std::shared_ptr<void>& held) {
    const absl::MutexLock lock(mutex_);
    if (!response_) return std::nullopt;
    wake_ = nullptr;
    held = std::move(held_);
    response_->headers.insert(response_->headers.end(), headers_.begin(), headers_.end());
    return std::move(response_);
  }

 private:
  const HttpRequest request_;
  HttpHeaders headers_;
  std::optional<BodyReader> reader_;
  std::atomic<bool> is_cancelled_ = false;
  absl::Mutex mutex_;
  asio::steady_timer* wake_ ABSL_GUARDED_BY(mutex_);
  std::optional<HttpResponse> response_ ABSL_GUARDED_BY(mutex_);
  std::shared_ptr<void> held_ ABSL_GUARDED_BY(mutex_);
};

absl::StatusOr<HttpRequest> RequestOf(const RequestParser& parser) {
  const auto& head = parser.get();
  // Where its body ends would be a guess.
  if (head.count(http::field::transfer_encoding) > 0 && !parser.chunked()) {
    return absl::InvalidArgumentError("the only Transfer-Encoding is chunked");
  }
  HttpRequest request = {.verb = head.method() == http::verb::head ? "GET" : head.method_string()};
  RETURN_IF_ERROR(InContext("the URL", ReadTarget(head.target(), request)));
  for (const auto& field : head) {
    std::string& value = request.headers[absl::AsciiStrToLower(field.name_string())];
    absl::StrAppend(&value, value.empty() ? "" : ",", std::string_view(field.value()));
  }
  return request;
}

template <typename Stream>
class Connection {
 public:
  Connection(Stream& stream, Socket& socket, const ConnectionContext& context,
             std::string certified_name)
      : stream_(stream),
        socket_(socket),
        context_(context),
        certified_name_(std::move(certified_name)) {}

  asio::awaitable<void> Serve() {
    for (Clock::duration patience = kHeadTime; !context_.is_stopping; patience = kIdleTime) {
      context_.set_idle(true);
      if (buffer_.size() == 0) {
        buffer_.shrink_to_fit();
        deadline_.SetForAll(Clock::now() + patience);
        const auto [error, bytes] =
            co_await stream_.async_read_some(buffer_.prepare(2048), asio::as_tuple);
        if (error) co_return;
        buffer_.commit(bytes);
      }
      const bool goes_on = co_await ServeOne();
      if (!goes_on) break;
    }
    co_await Linger();
  }

 private:
  // Returns whether the connection can take another request.
  asio::awaitable<bool> ServeOne() {
    RequestParser parser;
    parser.header_limit(kMaxHeadBytes);
    parser.body_limit(boost::none);  // The caller is checked first.
    deadline_.SetForReading(Clock::now() + kHeadTime);
    const auto [error, bytes] =
        co_await http::async_read_header(stream_, buffer_, parser, asio::as_tuple);
    if (!socket_.is_open()) co_return false;
    context_.set_idle(false);
    ReadFailure failure = error ? FailureOf(error, deadline_) : ReadFailure();
    absl::StatusOr<HttpRequest> request = error ? failure.status : RequestOf(parser);
    if (!request.ok()) {
      const int code = error ? failure.code : 400;
      HttpResponse refusal = context_.options.refuse(code, request.status().message());
      co_return co_await Write(std::move(refusal), parser, /*keeps_alive=*/false);
    }
    request->certified_name = certified_name_;
    const auto exchange = std::make_shared<PendingExchange>(*std::move(request), wake_);
    context_.options.handle(exchange);

    if (const std::optional<Exchange::BodyReader> reader = exchange->TakeReader()) {
      failure = co_await ReadBody(parser, *reader);
      reader->done(failure.status.ok() ? absl::StatusOr<std::string>(std::move(parser.get().body()))
                                       : failure.status);
    }
    deadline_.Clear();
    std::shared_ptr<void> held;
    HttpResponse response = co_await AwaitResponse(*exchange, held);
    if (failure.code != 0) response.code = failure.code;
    co_return co_await Write(std::move(response), parser,
                             parser.is_done() && parser.keep_alive() && !context_.is_stopping);
  }

  asio::awaitable<ReadFailure> ReadBody(RequestParser& parser, const Exchange::BodyReader& reader) {
    const int64_t limit = context_.options.max_body_bytes;
    size_t held = parser.content_length().value_or(0);
    if (std::cmp_greater(held, limit)) co_return BodyTooLarge(limit);
    ReadFailure refusal = {.status = reader.hold(static_cast<int64_t>(held))};
    parser.body_limit(limit);
    const Clock::time_point start = Clock::now();
    if (refusal.status.ok() &&
        boost::beast::iequals(parser.get()[http::field::expect], "100-continue")) {
      constexpr std::string_view kContinue = "HTTP/1.1 100 Continue\r\n\r\n";
      deadline_.SetForAll(start + kHeadTime);
      co_await asio::async_write(stream_, asio::buffer(kContinue), asio::as_tuple);
    }
    const std::string& body = parser.get().body();
    while (refusal.status.ok() && !parser.is_done()) {
      if (held >= kReadBytes) buffer_.reserve(kReadBytes);
      deadline_.SetForReading(BodyDeadline(start, body.size()));
      const auto [error, bytes] =
          co_await http::async_read_some(stream_, buffer_, parser, asio::as_tuple);
      if (error == http::error::body_limit) co_return BodyTooLarge(limit);
      if (error || deadline_.has_passed()) co_return FailureOf(error, deadline_);
      // A body in chunks does not say how large it is.
      if (body.size() < held + kMaxHeadBytes) continue;
      refusal.status = reader.hold(static_cast<int64_t>(body.size() - held));
      held = body.size();
    }
    co_return refusal;
  }

  asio::awaitable<HttpResponse> AwaitResponse(PendingExchange& exchange,
                                              std::shared_ptr<void>& held) {
    while (true) {
      if (std::optional<HttpResponse> response = exchange.TakeResponse(held)) {
        co_return *std::move(response);
      }
      wake_.expires_after(kHangUpCheckInterval);
      const auto [was_woken] = co_await wake_.async_wait(asio::as_tuple);
      pollfd hang_up = {.fd = socket_.native_handle(), .events = POLLRDHUP};
      if (!was_woken && (context_.is_stopping || poll(&hang_up, 1, 0) > 0)) exchange.Cancel();
    }
  }

  // Returns whether it was sent and `keeps_alive`.
  asio::awaitable<bool> Write(HttpResponse response, const RequestParser& parser,
                              bool keeps_alive) {
    const bool is_old = parser.is_header_done() && parser.get().version() == 10;
    http::response<http::string_body> message;
    message.version(is_old ? 10 : 11);
    message.result(response.code);
    if (!response.content_type.empty())
      message.set(http::field::content_type, response.content_type);
    message.set("X-Content-Type-Options", "nosniff");
    for (const auto& [name, value] : response.headers) message.insert(name, value);
    message.keep_alive(keeps_alive);
    message.body() = std::move(response.body);
    message.prepare_payload();
    if (parser.is_header_done() && parser.get().method() == http::verb::head)
      message.body().clear();

    http::response_serializer<http::string_body> serializer(message);
    const Clock::time_point start = Clock::now();
    for (size_t sent = 0; !serializer.is_done();) {
      deadline_.SetForAll(BodyDeadline(start, sent));
      const auto [error, bytes] =
          co_await http::async_write_some(stream_, serializer, asio::as_tuple);
      if (error) co_return false;
      sent += bytes;
    }
    co_return keeps_alive;
  }

  // Closing with unread bytes resets the connection, and the client may then lose the response.
  asio::awaitable<void> Linger() {
    context_.set_idle(true);
    deadline_.SetForAll(Clock::now() + kLingerTime);
    if constexpr (!std::is_same_v<Stream, Socket>) co_await stream_.async_shutdown(asio::as_tuple);
    boost::system::error_code error;
    error = socket_.shutdown(Socket::shutdown_send, error);
    while (!error && !deadline_.has_passed()) {
      buffer_.clear();
      std::tie(error, std::ignore) =
          co_await socket_.async_read_some(buffer_.prepare(kMaxHeadBytes), asio::as_tuple);
    }
  }

  Stream& stream_;
  Socket& socket_;
  const ConnectionContext& context_;
  const std::string certified_name_;
  boost::beast::flat_buffer buffer_{kReadBytes};
  SocketDeadline deadline_{socket_};
  asio::steady_timer wake_{socket_.get_executor()};
};

}  // namespace

asio::awaitable<void> ServeConnection(Socket& socket, ConnectionContext context) {
  if (context.tls == nullptr) {
    Connection connection(socket, socket, context, "");
    co_await connection.Serve();
    co_return;
  }
  context.set_idle(true);
  asio::ssl::stream<Socket&> stream(socket, *context.tls);
  SocketDeadline deadline(socket);
  deadline.SetForAll(Clock::now() + kHeadTime);
  const auto [error] =
      co_await stream.async_handshake(asio::ssl::stream_base::server, asio::as_tuple);
  if (error) co_return;
  deadline.Clear();
  Connection connection(stream, socket, context, CertifiedName(stream.native_handle()));
  co_await connection.Serve();
}

}  // namespace assay
