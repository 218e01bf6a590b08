#ifndef SERVER_HTTP_SOCKET_DEADLINE_H_
#define SERVER_HTTP_SOCKET_DEADLINE_H_

#include <sys/socket.h>

#include <chrono>
#include <memory>

#include "boost/asio/ip/tcp.hpp"
#include "boost/asio/steady_timer.hpp"

namespace assay {

// Shuts a socket down at a deadline. Cancelling an operation would not do: one that is between two
// of its reads misses that, and then waits for ever. Only for the socket's thread.
class SocketDeadline {
 public:
  using Clock = std::chrono::steady_clock;

  explicit SocketDeadline(boost::asio::ip::tcp::socket& socket)
      : socket_(socket),
        timer_(std::make_shared<boost::asio::steady_timer>(socket.get_executor())) {}

  // After this one, a response can still be written.
  void SetForReading(Clock::time_point deadline) { Set(deadline, SHUT_RD); }
  void SetForAll(Clock::time_point deadline) { Set(deadline, SHUT_RDWR); }
  void Clear() { timer_->expires_at(Clock::time_point::max()); }

  bool has_passed() const { return timer_->expiry() <= Clock::now(); }

 private:
  void Set(Clock::time_point deadline, int directions) {
    timer_->expires_at(deadline);
    // The timer may have fired just before it was set anew or destroyed.
    timer_->async_wait([this, directions, deadline, alive = std::weak_ptr(timer_)](auto error) {
      if (error || alive.expired() || timer_->expiry() != deadline) return;
      shutdown(socket_.native_handle(), directions);
    });
  }

  boost::asio::ip::tcp::socket& socket_;
  const std::shared_ptr<boost::asio::steady_timer> timer_;
};

}  // namespace assay

#endif  // SERVER_HTTP_SOCKET_DEADLINE_H_
