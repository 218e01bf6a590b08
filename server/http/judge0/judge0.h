#ifndef SERVER_HTTP_JUDGE0_JUDGE0_H_
#define SERVER_HTTP_JUDGE0_JUDGE0_H_

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "server/http/judge0/callback_sender.h"
#include "server/http/judge0/info_routes.h"
#include "server/http/judge0/submission_routes.h"

namespace assay {

// Judge0's REST API: which route needs which role, and who serves it. Thread-safe.
class Judge0 {
 public:
  struct Options {
    Judge0Config config;
    CallbackHosts callback_hosts;
    Path callback_authorities;
    std::string assay_version;
    int64_t max_queue_size = 0;
  };

  Judge0(Api& api, Options options);

  // Returns false, and does nothing, if the request is for none of its routes.
  bool Serve(const ExchangePtr& exchange) const;

 private:
  // It runs on a thread for its kind of call, which it must finish.
  using Handler = std::function<void(Judge0Call&, const CallPtr&)>;

  struct Route {
    // Such as "GET /languages/*", where the star is one part of the path.
    std::string_view pattern;
    // For the log and the metrics.
    std::string_view name;
    Role least_role;
    CallKind kind;
    Handler handle;
  };

  std::vector<Route> MakeRoutes() const;

  Api& api_;
  const Options options_;
  const SubmissionRoutes submissions_;
  const InfoRoutes info_;
  const std::vector<Route> routes_ = MakeRoutes();
  std::optional<CallbackSender> callback_sender_;
};

}  // namespace assay

#endif  // SERVER_HTTP_JUDGE0_JUDGE0_H_
