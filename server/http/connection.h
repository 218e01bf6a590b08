// The requests of one connection, from its first byte to its last.

#ifndef SERVER_HTTP_CONNECTION_H_
#define SERVER_HTTP_CONNECTION_H_

#include <functional>

#include "boost/asio/awaitable.hpp"
#include "boost/asio/ip/tcp.hpp"
#include "boost/asio/ssl/context.hpp"
#include "server/http/listener.h"

namespace assay {

// What a connection has of its listener. All of it belongs to the listener's thread.
struct ConnectionContext {
  const HttpListener::Options& options;
  // Null without TLS.
  boost::asio::ssl::context* tls;
  const bool& is_stopping;
  // Says whether closing the socket would lose no request that has been taken.
  std::function<void(bool)> set_idle;
};

// Returns once the socket is of no more use, and no exchange waits for a response.
boost::asio::awaitable<void> ServeConnection(boost::asio::ip::tcp::socket& socket,
                                             ConnectionContext context);

}  // namespace assay

#endif  // SERVER_HTTP_CONNECTION_H_
