#ifndef SERVER_METRICS_ENDPOINT_H_
#define SERVER_METRICS_ENDPOINT_H_

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "server/metrics/metrics.h"

namespace prometheus {
class Collectable;
class Exposer;
}  // namespace prometheus

namespace assay {

// How things stand at the moment of a scrape.
struct Load {
  struct Jobs {
    std::string_view priority;
    std::string language;
    bool running = false;
    int64_t count = 0;
    absl::Duration oldest;
  };

  int slots = 0;
  int busy_slots = 0;
  int waiting_calls = 0;
  // By kind.
  std::map<std::string_view, int> calls_in_progress;
  bool database_answers = false;
  std::vector<Jobs> queue;
};

// Serves /metrics over HTTP until it is destroyed.
class MetricsEndpoint {
 public:
  static absl::StatusOr<std::unique_ptr<MetricsEndpoint>> Start(const std::string& address,
                                                                const Metrics& metrics,
                                                                std::function<Load()> measure);
  ~MetricsEndpoint();

  int port() const;

 private:
  MetricsEndpoint();

  std::shared_ptr<prometheus::Collectable> gauges_;
  std::unique_ptr<prometheus::Exposer> exposer_;
};

}  // namespace assay

#endif  // SERVER_METRICS_ENDPOINT_H_
