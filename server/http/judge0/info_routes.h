#ifndef SERVER_HTTP_JUDGE0_INFO_ROUTES_H_
#define SERVER_HTTP_JUDGE0_INFO_ROUTES_H_

#include <string>
#include <utility>

#include "server/http/judge0/config.h"
#include "server/http/judge0/judge0_call.h"
#include "server/http/judge0/statistics.h"

namespace assay {

// Judge0's routes that describe the server. Thread-safe.
class InfoRoutes {
 public:
  // What /config_info and /about say besides the Judge0Config.
  struct Facts {
    std::string assay_version;
    int64_t max_queue_size = 0;
    bool has_callbacks = false;
  };

  // The references must outlive it.
  InfoRoutes(Api& api, const Judge0Config& config, Facts facts)
      : api_(api), config_(config), facts_(std::move(facts)), statistics_(api.parts().records) {}

  absl::StatusOr<HttpResponse> Languages(const Judge0Call& http, const Call& call) const;
  absl::StatusOr<HttpResponse> OneLanguage(const Judge0Call& http, const Call& call) const;
  absl::StatusOr<HttpResponse> Statistics(const Judge0Call& http, const Call& call) const;
  absl::StatusOr<HttpResponse> Workers() const;
  HttpResponse About() const;
  HttpResponse ConfigInfo() const;
  HttpResponse Isolate() const;

  static HttpResponse Statuses();
  static absl::StatusOr<HttpResponse> SystemInfo();
  static absl::StatusOr<HttpResponse> License();

 private:
  // Those that this host or a worker has, in order of name, each with its id and name.
  absl::StatusOr<json::array> OfferedLanguages(const StopToken& stop) const;

  Api& api_;
  const Judge0Config& config_;
  const Facts facts_;
  mutable Judge0Statistics statistics_;
};

}  // namespace assay

#endif  // SERVER_HTTP_JUDGE0_INFO_ROUTES_H_
