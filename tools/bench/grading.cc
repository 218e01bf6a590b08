// Grading outputs through a real server. Usage: grading ASSAY REFERENCE_PROGRAM
// [unary|batch|export|growth]

#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/str_format.h"
#include "assay/v1/grader_service.pb.h"
#include "google/protobuf/empty.pb.h"
#include "server/os/host.h"
#include "server/os/process_tree.h"
#include "solvers/sdk/solver.h"
#include "tools/bench/measure.h"
#include "tools/bench/running_server.h"

namespace assay::bench {
namespace {

constexpr int kBatchSize = 1000;

// Distinct boj-2484 inputs of three rows. Every fourth output is wrong.
class Workload {
 public:
  std::vector<v1::GradeOutputRequest> Take(int count) {
    std::vector<v1::GradeOutputRequest> requests(count);
    for (v1::GradeOutputRequest& request : requests) {
      // The factor shares no divisor with 6^12, so no input comes twice.
      uint64_t faces = ++made_ * 1'000'000'007;
      std::string input = "3\n";
      for (int die = 1; die <= 12; ++die, faces /= 6) {
        absl::StrAppend(&input, 1 + (faces % 6), die % 4 == 0 ? "\n" : " ");
      }
      request.set_problem("boj-2484");
      request.set_output(made_ % 4 == 0 ? "0\n" : solver_.Solve(input).answer);
      request.set_input(input);
    }
    return requests;
  }

 private:
  sdk::Solver solver_ = sdk::DefineSolver();
  uint64_t made_ = 0;
};

bool IsRight(const v1::GradeOutputRequest& request) { return request.output() != "0\n"; }

void CheckVerdict(const v1::GradeOutputRequest& request, const v1::Submission& submission) {
  CHECK_EQ(submission.verdict(),
           IsRight(request) ? v1::VERDICT_ACCEPTED : v1::VERDICT_WRONG_ANSWER);
}

double BatchRate(const Client& client, Workload& workload, int batch_count, bool labelled = false) {
  std::vector<v1::BatchGradeOutputsRequest> batches(batch_count);
  for (auto& batch : batches) {
    for (v1::GradeOutputRequest& request : workload.Take(kBatchSize)) {
      if (labelled) request.set_contestant(absl::StrCat("team-", batch.requests_size() % 100));
      *batch.add_requests() = std::move(request);
    }
  }
  return kBatchSize * Rate(CoreCount(), batch_count, [&](int, int number) {
           const auto response = Must(client.Call<v1::BatchGradeOutputsResponse>(batches[number]));
           for (int i = 0; i < kBatchSize; ++i) {
             CheckVerdict(batches[number].requests(i), response.results(i).submission());
           }
         });
}

void Unary(const Client& client, Workload& workload) {
  constexpr int kCallers = 32;
  constexpr int kCalls = 20'000;
  const auto [grade, health] = Alternate(
      [&] {
        const auto requests = workload.Take(kCalls);
        return Rate(kCallers, kCalls, [&](int, int i) {
          CheckVerdict(requests[i], Must(client.Call<v1::Submission>(requests[i])));
        });
      },
      [&] {
        return Rate(kCallers, kCalls, [&](int, int) {
          google::protobuf::Empty request;
          google::protobuf::Empty response;
          CHECK_OK(client.CallPath("/grpc.health.v1.Health/Check", request, response));
        });
      });
  absl::PrintF("32 callers: GradeOutput %.0f/s, health check %.0f/s: %.2fx\n", grade, health,
               grade / health);
}

void Batch(const Client& client, Workload& workload, const std::string& reference) {
  const TempFolder files = Must(TempFolder::Create("/dev/shm"));
  const auto with_processes = [&] {
    const auto requests = workload.Take(kBatchSize);
    return Rate(CoreCount(), kBatchSize, [&](int caller, int i) {
      const std::string stem = files.path() / std::to_string(caller);
      CHECK_OK(WriteFile(stem + ".in", requests[i].input()));
      CHECK_OK(WriteFile(stem + ".out", requests[i].output()));
      CHECK_EQ(Spawn({reference}, stem + ".in", stem + ".ans"), 0);
      CHECK_EQ(Spawn({"/usr/bin/cmp", "-s", stem + ".ans", stem + ".out"}) == 0,
               IsRight(requests[i]));
    });
  };
  const auto [batch, processes] =
      Alternate([&] { return BatchRate(client, workload, 100); }, with_processes);
  absl::PrintF(
      "a caller a core: batches %.0f outputs/s, reference and cmp processes %.0f/s: %.0fx\n", batch,
      processes, batch / processes);
}

void Export(const std::string& program, Workload& workload) {
  constexpr int kBatches = 100;
  const RunningServer server(program);
  BatchRate(server.client(), workload, kBatches);
  const TempFolder folder = Must(TempFolder::Create("/dev/shm"));
  const Path file = folder.path() / "export";
  const auto time = [&](const char* flag, int headings) {
    const double seconds = Seconds([&] {
      CHECK_EQ(Spawn({program, "export", flag, "--data", server.data()}, "/dev/null", file), 0);
    });
    CHECK_EQ(std::ranges::count(Must(ReadFile(file, 256 * kMiB)), '\n'),
             (kBatches * kBatchSize) + headings);
    return seconds;
  };
  const auto [full, csv] =
      Alternate([&] { return time("--full", 0); }, [&] { return time("--format=csv", 1); });
  absl::PrintF("exporting %d records: in full %.2f s, as CSV %.2f s: %.1fx\n",
               kBatches * kBatchSize, full, csv, full / csv);
}

template <typename Response>
double Microseconds(const Client& client,
                    const std::function<const Client::Message&(int)>& request) {
  std::vector<double> times(1000);
  for (int i = 0; i < std::ssize(times); ++i) {
    times[i] = Seconds([&] { Must(client.Call<Response>(request(i))); });
  }
  return Median(times) * 1e6;
}

double Megabytes(const RunningServer& server) {
  return static_cast<double>(ResidentBytesOfTree(server.pid())) / 1e6;
}

void Growth(const std::string& program, Workload& workload) {
  const RunningServer server(program);
  const Client& client = server.client();
  absl::PrintF("memory when idle: %.0f MB\n", Megabytes(server));
  int records = 0;
  for (const int goal : {100'000, 1'000'000}) {
    for (; records < goal; records += 100 * kBatchSize) BatchRate(client, workload, 100, true);

    v1::GetSubmissionRequest get;
    const double get_time = Microseconds<v1::Submission>(client, [&](int i) -> auto& {
      get.set_name(absl::StrCat("submissions/", 1 + (int64_t{i} * 7919 * 13 % records)));
      return get;
    });
    const auto list_time = [&](const char* problem, const char* contestant, v1::Verdict verdict) {
      v1::ListSubmissionsRequest list;
      list.set_problem(problem);
      list.set_contestant(contestant);
      list.set_verdict(verdict);
      return Microseconds<v1::ListSubmissionsResponse>(client, [&](int) -> auto& { return list; });
    };
    const double newest = list_time("", "", v1::VERDICT_UNSPECIFIED);
    const double contestant = list_time("boj-2484", "team-7", v1::VERDICT_UNSPECIFIED);
    const double nothing = list_time("boj-2484", "", v1::VERDICT_COMPILE_ERROR);
    absl::PrintF(
        "%7d records: %.0f MB with plugins; get %.0f us; list newest %.0f us, one contestant %.0f "
        "us, no match %.0f us\n",
        records, Megabytes(server), get_time, newest, contestant, nothing);
  }
}

}  // namespace
}  // namespace assay::bench

int main(int argc, char** argv) {
  using assay::bench::RunningServer;
  CHECK_GE(argc, 3);
  const auto wanted = [&](std::string_view part) { return argc == 3 || argv[3] == part; };
  assay::bench::Workload workload;
  if (wanted("unary")) assay::bench::Unary(RunningServer(argv[1]).client(), workload);
  if (wanted("batch")) assay::bench::Batch(RunningServer(argv[1]).client(), workload, argv[2]);
  if (wanted("export")) assay::bench::Export(argv[1], workload);
  if (wanted("growth")) assay::bench::Growth(argv[1], workload);
}
