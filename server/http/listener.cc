#include "server/http/listener.h"

#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <list>
#include <optional>
#include <thread>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/strip.h"
#include "boost/asio/as_tuple.hpp"
#include "boost/asio/co_spawn.hpp"
#include "boost/asio/detached.hpp"
#include "boost/asio/io_context.hpp"
#include "boost/asio/post.hpp"
#include "boost/asio/steady_timer.hpp"
#include "server/http/connection.h"
#include "server/status/status.h"

namespace assay {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;

// Raises the limit on open files as far as it goes, and leaves half of them for other uses.
size_t MakeRoomForConnections() {
  constexpr rlim_t kMaxConnections = 16'384;
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = std::max(files.rlim_cur, std::min(files.rlim_max, 2 * kMaxConnections));
  setrlimit(RLIMIT_NOFILE, &files);
  return std::min(kMaxConnections, files.rlim_cur / 2);
}

asio::ssl::context TlsContextOf(const Tls& tls) {
  asio::ssl::context context(asio::ssl::context::tls_server);
  SSL_CTX_set_min_proto_version(context.native_handle(), TLS1_2_VERSION);
  context.use_certificate_chain(asio::buffer(tls.certificate));
  context.use_private_key(asio::buffer(tls.key), asio::ssl::context::pem);
  if (tls.authorities.empty()) return context;
  context.add_certificate_authority(asio::buffer(tls.authorities));
  context.set_verify_mode(asio::ssl::verify_peer | asio::ssl::verify_fail_if_no_peer_cert);
  // Without one, OpenSSL fails a handshake that tries to resume a session.
  constexpr std::array<unsigned char, 1> kSessionContext = {1};
  SSL_CTX_set_session_id_context(context.native_handle(), kSessionContext.data(),
                                 kSessionContext.size());
  return context;
}

void CloseSocket(tcp::socket& socket) {
  boost::system::error_code ignored;
  ignored = socket.close(ignored);
}

class AsioListener final : public HttpListener {
 public:
  // Throws, as the library does.
  explicit AsioListener(Options options) : options_(std::move(options)) {
    if (!options_.tls.certificate.empty()) tls_ = TlsContextOf(options_.tls);
    const Address& address = options_.address;
    acceptor_ = {
        io_, *tcp::resolver(io_).resolve(address.BareHost(), absl::StrCat(address.port)).begin()};
    port_ = acceptor_.local_endpoint().port();
    asio::co_spawn(io_, Accept(), asio::detached);
    thread_ = std::jthread([this] { io_.run(); });
  }

  ~AsioListener() override {
    asio::co_spawn(io_, Stop(), asio::detached);
    thread_.join();
  }

  int port() const override { return port_; }

 private:
  using Sockets = std::list<tcp::socket>;

  asio::awaitable<void> Accept() {
    while (!is_stopping_) {
      auto [error, socket] = co_await acceptor_.async_accept(asio::as_tuple);
      if (error) {  // Such as a lack of descriptors, which trying again at once would not cure.
        if (!is_stopping_) co_await Pause(std::chrono::milliseconds(50));
        continue;
      }
      if (idle_.size() + busy_.size() >= max_connections_) {
        // Those who say nothing must not keep the others out.
        if (idle_.empty()) continue;
        CloseSocket(idle_.front());
        closed_.splice(closed_.end(), idle_, idle_.begin());
      }
      error = socket.set_option(tcp::no_delay(true), error);
      asio::co_spawn(io_, Serve(idle_.insert(idle_.end(), std::move(socket))), asio::detached);
    }
  }

  asio::awaitable<void> Serve(Sockets::iterator socket) {
    bool is_idle = true;
    const auto list = [&]() -> Sockets& {
      if (!is_idle) return busy_;
      return socket->is_open() ? idle_ : closed_;
    };
    const auto set_idle = [&](bool becomes_idle) {
      Sockets& before = list();
      is_idle = becomes_idle;
      list().splice(list().end(), before, socket);
    };
    const absl::Cleanup forget = [&] { list().erase(socket); };
    const ConnectionContext context = {.options = options_,
                                       .tls = tls_ ? &*tls_ : nullptr,
                                       .is_stopping = is_stopping_,
                                       .set_idle = set_idle};
    co_await ServeConnection(*socket, context);
  }

  // The last responses get a moment to leave.
  asio::awaitable<void> Stop() {
    is_stopping_ = true;
    acceptor_.close();
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(3);
    while (!idle_.empty() || !busy_.empty()) {
      std::ranges::for_each(idle_, CloseSocket);
      closed_.splice(closed_.end(), idle_);
      if (std::chrono::steady_clock::now() > deadline) std::ranges::for_each(busy_, CloseSocket);
      co_await Pause(std::chrono::milliseconds(10));
    }
  }

  asio::awaitable<void> Pause(std::chrono::milliseconds time) {
    asio::steady_timer timer(io_, time);
    co_await timer.async_wait();
  }

  const Options options_;
  const size_t max_connections_ = MakeRoomForConnections();
  std::optional<asio::ssl::context> tls_;
  asio::io_context io_{1};
  tcp::acceptor acceptor_{io_};
  int port_ = 0;
  bool is_stopping_ = false;
  // Each connection's socket is in one of these. The idle ones are in the order in which they
  // became so, and the closed ones are about to be forgotten.
  Sockets idle_;
  Sockets busy_;
  Sockets closed_;
  std::jthread thread_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<HttpListener>> HttpListener::Start(Options options) {
  const std::string address = absl::StrCat(options.address.host, ":", options.address.port);
  try {
    return std::make_unique<AsioListener>(std::move(options));
  } catch (const boost::system::system_error& failure) {
    return absl::UnavailableError(
        absl::StrCat("cannot listen on ", address, ": ", failure.code().message()));
  }
}

}  // namespace assay
