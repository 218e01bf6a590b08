#include "server/metrics/endpoint.h"

#include <algorithm>
#include <exception>
#include <utility>

#include "absl/memory/memory.h"
#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "prometheus/exposer.h"
#include "prometheus/gauge.h"
#include "prometheus/registry.h"

namespace assay {
namespace {

class Gauges final : public prometheus::Collectable {
 public:
  explicit Gauges(std::function<Load()> measure) : measure_(std::move(measure)) {}

  std::vector<prometheus::MetricFamily> Collect() const override {
    const Load load = measure_();
    prometheus::Registry registry;
    const auto family = [&](const char* name, const char* help) -> auto& {
      return prometheus::BuildGauge().Name(name).Help(help).Register(registry);
    };
    family("assay_slots", "Programs that may run at once.").Add({}).Set(load.slots);
    family("assay_slots_busy", "Programs that are running.").Add({}).Set(load.busy_slots);
    family("assay_grading_calls_waiting", "Grading calls that wait.")
        .Add({})
        .Set(load.waiting_calls);
    auto& calls = family("assay_calls_in_progress", "Calls that have begun and not ended.");
    for (const auto& [kind, count] : load.calls_in_progress)
      calls.Add({{"kind", std::string(kind)}}).Set(count);
    family("assay_database_up", "Whether it answers.").Add({}).Set(load.database_answers ? 1 : 0);
    if (!load.database_answers) return registry.Collect();

    auto& depth = family("assay_queue_depth", "Jobs that wait, in the whole queue.").Add({});
    auto& oldest = family("assay_queue_oldest_seconds", "The longest that one has waited.").Add({});
    auto& kinds = family("assay_queue_jobs", "Jobs in the whole queue, by kind.");
    for (const Load::Jobs& jobs : load.queue) {
      const auto count = static_cast<double>(jobs.count);
      kinds
          .Add({{"priority", std::string(jobs.priority)},
                {"language", jobs.language},
                {"state", jobs.running ? "running" : "waiting"}})
          .Set(count);
      if (jobs.running) continue;
      depth.Increment(count);
      oldest.Set(std::max(oldest.Value(), absl::ToDoubleSeconds(jobs.oldest)));
    }
    return registry.Collect();
  }

 private:
  const std::function<Load()> measure_;
};

}  // namespace

MetricsEndpoint::MetricsEndpoint() = default;
MetricsEndpoint::~MetricsEndpoint() = default;

absl::StatusOr<std::unique_ptr<MetricsEndpoint>> MetricsEndpoint::Start(
    const std::string& address, const Metrics& metrics, std::function<Load()> measure) {
  auto endpoint = absl::WrapUnique(new MetricsEndpoint());
  endpoint->gauges_ = std::make_shared<Gauges>(std::move(measure));
  try {
    endpoint->exposer_ = std::make_unique<prometheus::Exposer>(address);
  } catch (const std::exception&) {
    return absl::UnavailableError(
        absl::StrCat("cannot serve metrics on ", address,
                     ": the port is in use, or the host is not this machine"));
  }
  endpoint->exposer_->RegisterCollectable(metrics.registry());
  endpoint->exposer_->RegisterCollectable(endpoint->gauges_);
  return endpoint;
}

int MetricsEndpoint::port() const { return exposer_->GetListeningPorts().front(); }

}  // namespace assay
