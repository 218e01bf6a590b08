#include "server/metrics/metrics.h"

#include <array>
#include <string>

#include "absl/strings/str_replace.h"
#include "prometheus/counter.h"
#include "prometheus/histogram.h"
#include "prometheus/registry.h"
#include "server/wire/enum_words.h"

namespace assay {
namespace {

using Counters = prometheus::Family<prometheus::Counter>;
using Histograms = prometheus::Family<prometheus::Histogram>;

constexpr std::array kWorks = {"output", "program", "stress"};

size_t WorkOf(const v1::Submission& record) {
  if (record.has_stress()) return 2;
  return record.has_program() ? 1 : 0;
}

void Observe(Histograms& family, const char* label, std::string_view value, absl::Duration time) {
  static constexpr std::array kSeconds = {.001, .003, .01, .03, .1,   .3,
                                          1.,   3.,   10., 30., 100., 300.};
  family
      .Add({{label, std::string(value)}},
           prometheus::Histogram::BucketBoundaries(kSeconds.begin(), kSeconds.end()))
      .Observe(absl::ToDoubleSeconds(time));
}

}  // namespace

struct Metrics::Families {
  Counters& AddCounters(const char* name, const char* help) const {
    return prometheus::BuildCounter().Name(name).Help(help).Register(registry);
  }
  Histograms& AddHistograms(const char* name, const char* help) const {
    return prometheus::BuildHistogram().Name(name).Help(help).Register(registry);
  }

  prometheus::Registry& registry;
  Counters& calls = AddCounters("assay_calls_total", "Calls that have ended.");
  Histograms& call_times = AddHistograms("assay_call_seconds", "How long calls took.");
  Counters& verdicts = AddCounters("assay_verdicts_total", "Verdicts recorded.");
  Counters& failures = AddCounters("assay_judge_failures_total", "The judge's own failures.");
  Histograms& waits = AddHistograms("assay_queue_wait_seconds", "From arrival to the first claim.");
  Histograms& job_times = AddHistograms("assay_job_seconds", "From a claim to its end.");
  // A batch counts thousands, so these are looked up once.
  std::array<std::array<prometheus::Counter*, v1::Verdict_ARRAYSIZE>, kWorks.size()> by_verdict{};
};

Metrics::Metrics()
    : registry_(std::make_shared<prometheus::Registry>()),
      families_(std::make_unique<Families>(*registry_)) {
  for (size_t work = 0; work < kWorks.size(); ++work) {
    for (int verdict = 1; verdict < v1::Verdict_ARRAYSIZE; ++verdict) {
      const std::string words = EnumWords(v1::Verdict_Name(verdict));
      families_->by_verdict[work][verdict] = &families_->verdicts.Add(
          {{"work", kWorks[work]}, {"verdict", absl::StrReplaceAll(words, {{" ", "_"}})}});
    }
  }
  // An alert sees a counter rise only if it was there before.
  for (const char* where : {"output", "job", "lost_job"}) CountFailure(where, 0);
}

Metrics::~Metrics() = default;

void Metrics::CountCall(std::string_view method, absl::StatusCode code, absl::Duration time) {
  families_->calls.Add({{"method", std::string(method)}, {"code", absl::StatusCodeToString(code)}})
      .Increment();
  Observe(families_->call_times, "method", method, time);
}

void Metrics::CountVerdict(const v1::Submission& record) {
  if (record.verdict() == v1::VERDICT_UNSPECIFIED || !v1::Verdict_IsValid(record.verdict())) return;
  families_->by_verdict[WorkOf(record)][record.verdict()]->Increment();
}

void Metrics::CountWait(std::string_view priority, absl::Duration time) {
  Observe(families_->waits, "priority", priority, time);
}

void Metrics::CountJob(std::string_view priority, absl::Duration time) {
  Observe(families_->job_times, "priority", priority, time);
}

void Metrics::CountFailure(std::string_view where, int64_t count) {
  families_->failures.Add({{"where", std::string(where)}}).Increment(static_cast<double>(count));
}

}  // namespace assay
