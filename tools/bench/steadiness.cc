// How often noise flips a verdict, with time scaling on and off, and what scaling costs.
// Usage: steadiness ASSAY PROGRAMS [flips|languages|cost [ROUNDS]]

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <csignal>
#include <cstdint>
#include <map>
#include <optional>
#include <random>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/clock.h"
#include "assay/v1/judge_service.pb.h"
#include "server/os/cores.h"
#include "server/os/process_tree.h"
#include "server/wire/time.h"
#include "tools/bench/measure.h"
#include "tools/bench/running_server.h"

namespace assay::bench {
namespace {

int Slots() { return Cores::OfThisProcess().DefaultSlots(); }

// For each slot, a process that writes all over 64 MiB, on whichever core the kernel gives it.
class Neighbour {
 public:
  Neighbour() : processes_(Slots()) {
    for (pid_t& process : processes_) {
      process = fork();
      PCHECK(process >= 0);
      if (process == 0) MakeNoise();
    }
  }
  ~Neighbour() {
    for (const pid_t process : processes_) {
      kill(process, SIGKILL);
      waitpid(process, nullptr, 0);
    }
  }

 private:
  [[noreturn]] static void MakeNoise() {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setsid();  // So that the kernel gives it as much of a core as a program.
    static std::array<volatile uint32_t, 1 << 24> cells;
    for (uint64_t value = 1;;) {
      value = (value * 6364136223846793005) + 1;
      cells[value >> 40] = cells[value >> 40] + 1;
    }
  }

  std::vector<pid_t> processes_;
};

// Of a server, with all the programs that it has run.
double CpuSeconds(const RunningServer& server) {
  double ticks = 0;
  for (const pid_t process : ProcessTree(server.pid())) {
    const std::string stat = ReadFile(absl::StrCat("/proc/", process, "/stat"), kMiB).value_or("");
    const std::vector<std::string> fields = absl::StrSplit(stat.substr(stat.rfind(')') + 1), ' ');
    for (size_t i = 12; i < 16 && i < fields.size(); ++i) ticks += std::stod(fields[i]);
  }
  return ticks / static_cast<double>(sysconf(_SC_CLK_TCK));
}

struct Trial {
  std::string program;
  double limit_seconds = 0;
  bool should_pass = true;
};

struct Tally {
  // By program and by whether it should pass.
  std::map<std::pair<std::string, bool>, int> flips;
  int judged = 0;
  int uncertain = 0;
  int reruns = 0;
  double cpu_seconds = 0;
};

class Experiment {
 public:
  Experiment(const std::string& assay, Path programs)
      : programs_(std::move(programs)), on_(assay), off_(assay, {"--no-time-scaling"}) {
    CHECK_EQ(Spawn({assay, "calibrate", "--data", on_.data()}, "/dev/null", on_.data() / "said"),
             0);
    absl::PrintF("%s", Must(ReadFile(on_.data() / "said", kMiB)));
  }

  // Each at 80% and at 125% of a limit, by the median of its measured times when it runs alone.
  std::vector<Trial> NearLimit(const std::vector<std::string>& programs) const {
    std::map<std::string, std::vector<double>> times;
    for (int round = 0; round < 15; ++round) {
      for (const std::string& program : programs) {
        const v1::Submission record =
            Judge(round % 2 == 0 ? on_ : off_, {.program = program, .limit_seconds = 10});
        times[program].push_back(absl::ToDoubleSeconds(FromProto(record.program().cpu_time())));
      }
    }
    std::vector<Trial> trials;
    for (const std::string& program : programs) {
      const double alone = Median(times[program]);
      absl::PrintF("%s takes %.0f ms alone\n", program, 1000 * alone);
      trials.push_back({.program = program, .limit_seconds = alone / 0.8});
      trials.push_back({.program = program, .limit_seconds = alone / 1.25, .should_pass = false});
    }
    return trials;
  }

  // In each round, both servers in turn judge `repeats` of each trial, without and with a
  // neighbour.
  void Compare(const std::vector<Trial>& kinds, int repeats, int rounds) const {
    std::vector<Trial> trials;
    for (int i = 0; i < repeats; ++i) trials.insert(trials.end(), kinds.begin(), kinds.end());
    Tally compiling;
    for (const RunningServer* server : {&on_, &off_}) JudgeAll(*server, kinds, compiling);
    std::map<std::pair<bool, const RunningServer*>, Tally> tallies;
    std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): seeded on purpose.
    for (int round = 0; round < rounds; ++round) {
      std::ranges::shuffle(trials, random);
      for (const bool noisy : {false, true}) {
        std::optional<Neighbour> neighbour;
        if (noisy) neighbour.emplace();
        for (const RunningServer* server : {&on_, &off_})
          JudgeAll(*server, trials, tallies[{noisy, server}]);
      }
    }
    for (const bool noisy : {false, true}) {
      const Tally& on = tallies[{noisy, &on_}];
      const Tally& off = tallies[{noisy, &off_}];
      absl::PrintF("%s a neighbour: scaling takes %+.1f%% CPU\n  on:  %s\n  off: %s\n",
                   noisy ? "with" : "without", 100 * ((on.cpu_seconds / off.cpu_seconds) - 1),
                   Describe(on), Describe(off));
    }
  }

 private:
  v1::Submission Judge(const RunningServer& server, const Trial& trial) const {
    v1::CreateSubmissionRequest request;
    request.mutable_program()->set_file_name(trial.program);
    request.mutable_program()->set_source(Must(ReadFile(programs_ / trial.program, kMiB)));
    v1::ProblemDefinition& problem = *request.mutable_definition();
    *problem.mutable_limits()->mutable_cpu_time() =
        ToProto(absl::Milliseconds(std::round(1000 * trial.limit_seconds)));
    problem.mutable_limits()->set_memory_bytes(256 * kMiB);
    problem.add_tests()->set_input("");
    problem.mutable_tests(0)->set_answer("done\n");
    v1::WaitSubmissionRequest wait;
    wait.set_name(Must(server.client().Call<v1::Submission>(request)).name());
    v1::Submission record = Must(server.client().Call<v1::Submission>(wait));
    CHECK(record.verdict() == v1::VERDICT_ACCEPTED ||
          record.verdict() == v1::VERDICT_TIME_LIMIT_EXCEEDED)
        << record.reason();
    return record;
  }

  void JudgeAll(const RunningServer& server, const std::vector<Trial>& trials, Tally& tally) const {
    absl::Mutex mutex;
    tally.cpu_seconds -= CpuSeconds(server);
    Rate(Slots() + 1, static_cast<int>(trials.size()), [&](int, int number) {
      const Trial& trial = trials[number];
      const v1::Submission record = Judge(server, trial);
      const absl::MutexLock lock(mutex);
      ++tally.judged;
      tally.uncertain += record.program().time_uncertain() ? 1 : 0;
      tally.reruns += record.program().tests(0).execution().reruns();
      if ((record.verdict() == v1::VERDICT_ACCEPTED) != trial.should_pass)
        ++tally.flips[{trial.program, trial.should_pass}];
    });
    absl::SleepFor(
        absl::Milliseconds(20));  // Until the last program's time has reached its parents.
    tally.cpu_seconds += CpuSeconds(server);
  }

  static std::string Describe(const Tally& tally) {
    int flips = 0;
    std::string kinds;
    for (const auto& [kind, count] : tally.flips) {
      flips += count;
      absl::StrAppend(&kinds, "; ", kind.first, kind.second ? " failed " : " passed ", count);
    }
    return absl::StrFormat("%d of %d flipped, %d uncertain, %d reruns%s", flips, tally.judged,
                           tally.uncertain, tally.reruns, kinds);
  }

  const Path programs_;
  const RunningServer on_;
  const RunningServer off_;
};

}  // namespace
}  // namespace assay::bench

int main(int argc, char** argv) {
  using assay::bench::Trial;
  CHECK_GE(argc, 3);
  const int rounds = argc > 4 ? std::stoi(argv[4]) : 10;
  const auto wanted = [&](std::string_view part) {
    if (argc > 3 && argv[3] != part) return false;
    absl::PrintF("\n%s\n", part);
    return true;
  };
  const assay::bench::Experiment experiment(argv[1], std::filesystem::absolute(argv[2]));
  if (wanted("flips"))
    experiment.Compare(experiment.NearLimit({"arithmetic.c", "cache.c", "memory.c"}), 5, rounds);
  if (wanted("languages"))
    experiment.Compare(experiment.NearLimit({"paths.py", "Counts.java"}), 2, rounds);
  if (!wanted("cost")) return 0;
  std::vector<Trial> quick;
  for (const char* program : {"arithmetic.c", "cache.c", "memory.c", "paths.py", "Counts.java"}) {
    quick.push_back({.program = program, .limit_seconds = 1});
  }
  absl::PrintF("programs far below a limit of 1 s\n");
  experiment.Compare(quick, 1, rounds);
  absl::PrintF("a program that never ends\n");
  experiment.Compare({{.program = "endless.c", .limit_seconds = 1, .should_pass = false}}, 2,
                     (rounds + 1) / 2);
}
