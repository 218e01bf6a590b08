#include "server/timing/calibration.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <thread>
#include <vector>

#include "absl/time/clock.h"
#include "server/os/host.h"
#include "server/text/escape.h"
#include "server/wire/time.h"

namespace assay {

namespace {

constexpr std::array kProbeKinds = {&ProbeTimes::serial_arithmetic,
                                    &ProbeTimes::parallel_arithmetic, &ProbeTimes::cache};

// What a host of speed 1 takes: a core of AMD's Zen 3.
constexpr ProbeTimes kUnitSpeed = {
    .serial_arithmetic = 1.87, .parallel_arithmetic = 1.8, .cache = 1.9};
// Most programs compute more than they wait for memory.
constexpr ProbeTimes kWeights = {
    .serial_arithmetic = 0.4, .parallel_arithmetic = 0.4, .cache = 0.2};

constexpr double kMaxHostFactor = 4;
// A program at 80% of its limit passes at the first try.
constexpr double kSteadyNoise = 0.25;
// Up to this, an estimate is right at 80% and at 125% whatever the program's kind of work.
constexpr double kScalableNoise = 0.5;

ProbeTimes Quantile(std::span<const ProbeTimes> probes, double share) {
  std::vector<ProbeTimes> sorted(probes.begin(), probes.end());
  const auto position = static_cast<size_t>(share * static_cast<double>(probes.size()));
  ProbeTimes quantile;
  for (const auto kind : kProbeKinds) {
    std::ranges::sort(sorted, {}, kind);
    quantile.*kind = sorted[position].*kind;
  }
  return quantile;
}

// The fastest probe of all would be a fluke that no program can count on.
ProbeTimes QuietTimes(std::span<const ProbeTimes> probes) { return Quantile(probes, 0.25); }

double NoiseOf(std::span<const ProbeTimes> probes, const ProbeTimes& quiet) {
  const ProbeTimes slow = Quantile(probes, 0.9);
  double noise = 0;
  for (const auto kind : kProbeKinds) noise = std::max(noise, (slow.*kind / quiet.*kind) - 1);
  return noise;
}

// Each of `threads` goes round those of `cpus` that are its own.
std::vector<ProbeTimes> ProbeFor(absl::Duration length, std::span<const int> cpus, int threads) {
  const absl::Time end = absl::Now() + length;
  std::vector<std::vector<ProbeTimes>> by_thread(threads);
  const auto probe = [&](int thread) {
    std::vector<ProbeTimes>& own = by_thread[thread];
    do {
      PinThread(cpus[(thread + (own.size() * threads)) % cpus.size()]);
      own.push_back(Probe());
    } while (absl::Now() < end);
  };
  std::vector<std::jthread> running(threads);
  for (int thread = 0; thread < threads; ++thread) running[thread] = std::jthread(probe, thread);
  running.clear();
  std::vector<ProbeTimes> all;
  for (const std::vector<ProbeTimes>& own : by_thread)
    all.insert(all.end(), own.begin(), own.end());
  return all;
}

}  // namespace

v1::Calibration Calibrate(const Cores& cores, int slots, absl::Duration length) {
  std::vector<int> cpus = cores.InOrderOfUse(0);
  cpus.resize(slots);
  const std::vector<ProbeTimes> idle = ProbeFor(length / 2, cpus, 1);
  v1::Calibration host = Summarise(idle, ProbeFor(length / 2, cpus, slots));
  host.set_host(Printable(HostName()));
  *host.mutable_create_time() = ToProto(absl::Now());
  host.set_slots(slots);
  return host;
}

v1::Calibration Summarise(std::span<const ProbeTimes> idle, std::span<const ProbeTimes> busy) {
  const ProbeTimes quiet = QuietTimes(idle);
  v1::Calibration host;
  host.mutable_quiet()->set_serial_arithmetic(quiet.serial_arithmetic);
  host.mutable_quiet()->set_parallel_arithmetic(quiet.parallel_arithmetic);
  host.mutable_quiet()->set_cache(quiet.cache);
  double speed = 1;
  for (const auto kind : kProbeKinds)
    speed *= std::pow(kUnitSpeed.*kind / quiet.*kind, kWeights.*kind);
  host.set_speed(std::max(0.001, std::round(speed * 1000) / 1000));
  host.set_idle_noise(NoiseOf(idle, quiet));
  host.set_busy_noise(NoiseOf(busy, quiet));
  const double noise = std::max(host.idle_noise(), host.busy_noise());
  host.set_fitness(v1::Calibration::FITNESS_UNFIT);
  if (noise <= kScalableNoise) host.set_fitness(v1::Calibration::FITNESS_NOISY);
  if (noise <= kSteadyNoise) host.set_fitness(v1::Calibration::FITNESS_STEADY);
  return host;
}

ProbeTimes GuessQuietTimes() {
  std::array<ProbeTimes, 4> probes;
  for (ProbeTimes& probe : probes) probe = Probe();
  return QuietTimes(probes);
}

void SetLimitsSpeed(double limits_speed, v1::Calibration& host) {
  host.set_limits_speed(limits_speed);
  host.set_time_factor(host.speed() == 0 ? 1
                                         : std::clamp(limits_speed / host.speed(),
                                                      1 / kMaxHostFactor, kMaxHostFactor));
}

TimeScale ScaleOf(const v1::Calibration& host) {
  TimeScale scale = {.factor = host.time_factor()};
  if (host.limits_speed_stated()) scale.stated_speed = host.limits_speed();
  if (!host.has_quiet()) return scale;
  scale.source = TimeScale::Source::kCalibration;
  scale.quiet = {.serial_arithmetic = host.quiet().serial_arithmetic(),
                 .parallel_arithmetic = host.quiet().parallel_arithmetic(),
                 .cache = host.quiet().cache()};
  return scale;
}

}  // namespace assay
