// Judging programs through a real server. Usage: judging ASSAY SOLUTIONS
// [compile|slots|tests|stress|seeds|definition]

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/time/time.h"
#include "assay/v1/judge_service.pb.h"
#include "assay/v1/problem_service.pb.h"
#include "assay/v1/submission.pb.h"
#include "server/os/file.h"
#include "server/os/temp_folder.h"
#include "server/wire/time.h"
#include "tools/bench/measure.h"
#include "tools/bench/running_server.h"
namespace assay::bench {
namespace {

// boj-2484, as contestants write it.
constexpr std::string_view kTypical = R"cc(
#include <bits/stdc++.h>
  using namespace std;
  int main() {
    int n, best = 0;
    cin >> n;
    while (n--) {
      map<int, int> counts;
      for (int i = 0, x; i < 4 && cin >> x; ++i) ++counts[x];
      vector<pair<int, int>> v;
      for (auto [face, count] : counts) v.push_back({count, face});
      sort(v.rbegin(), v.rend());
      auto [k, x] = v[0];
      int prizes[] = {0, 100 * x, 1000 + 100 * x, 10000 + 1000 * x, 50000 + 5000 * x};
      best = max(best, k == 2 && v[1].first == 2 ? 2000 + 500 * (x + v[1].second) : prizes[k]);
    }
    cout << best << endl;
  }
)cc";

// What a contestant would loop over in a shell.
constexpr std::string_view kGenerator = R"c(
#include <stdio.h>
#include <stdlib.h>
int main(int count, char** arguments) {
  srand(atoi(arguments[1]));
  int n = 1 + rand() % 250;
  printf("%d\n", n);
  for (int i = 0; i < 4 * n; ++i) printf("%d%c", 1 + rand() % 6, i % 4 == 3 ? '\n' : ' ');
}
)c";

// No two are the same, so none comes from the cache.
std::string FreshSource() {
  static std::atomic<int> made = 0;
  return absl::StrCat(kTypical, "// ", ++made, "\n");
}

v1::Submission JudgeAccepted(const Client& client, const std::string& source) {
  v1::CreateSubmissionRequest request;
  request.set_problem("boj-2484");
  request.mutable_program()->set_source(source);
  request.mutable_program()->set_language("cpp");
  v1::WaitSubmissionRequest wait;
  wait.set_name(Must(client.Call<v1::Submission>(request)).name());
  v1::Submission judged = Must(client.Call<v1::Submission>(wait));
  CHECK_EQ(judged.verdict(), v1::VERDICT_ACCEPTED) << judged.reason();
  return judged;
}

v1::Submission StressFile(const Client& client, const Path& file, absl::Duration budget,
                          uint64_t seed) {
  v1::StressRequest request;
  request.set_problem(file.parent_path().parent_path().filename());
  request.mutable_program()->set_source(Must(ReadFile(file, kMiB)));
  request.mutable_program()->set_file_name(file.filename());
  *request.mutable_budget() = ToProto(budget);
  request.set_seed(seed);
  return Must(client.Watch<v1::StressEvent>(request, [](const auto&) {})).submission();
}

void Compiling(const Client& client) {
  const TempFolder folder = Must(TempFolder::Create("/dev/shm"));
  const Path source = folder.path() / "main.cc";
  CHECK_OK(WriteFile(source, kTypical));
  JudgeAccepted(client, FreshSource());
  const auto [ours, plain] = Alternate(
      [&] {
        const v1::Compilation compilation =
            JudgeAccepted(client, FreshSource()).program().compilation();
        return absl::ToDoubleSeconds(FromProto(compilation.wall_time()));
      },
      [&] {
        return Seconds([&] {
          CHECK_EQ(
              Spawn({"/usr/bin/g++", "-std=gnu++20", "-O2", source, "-o", folder.path() / "main"}),
              0);
        });
      });
  absl::PrintF("compiling: %.2f s, plain g++ %.2f s: %.2fx as fast\n", ours, plain, plain / ours);
}

void Slots(const std::string& assay) {
  const RunningServer one(assay, {"--slots", "1"});
  const RunningServer two(assay, {"--slots", "2"});
  for (const bool fresh : {true, false}) {
    const auto rate = [&](const RunningServer& server) {
      JudgeAccepted(server.client(), std::string(kTypical));
      return Rate(8, fresh ? 12 : 120, [&](int, int) {
        JudgeAccepted(server.client(), fresh ? FreshSource() : std::string(kTypical));
      });
    };
    const auto [with_two, with_one] =
        Alternate([&] { return rate(two); }, [&] { return rate(one); });
    absl::PrintF("%s sources: two slots %.2f/s, one %.2f/s: %.2fx\n", fresh ? "new" : "cached",
                 with_two, with_one, with_two / with_one);
  }
}

// Thirty tests of `numbers` numbers each, to be summed.
v1::ProblemDefinition SumDefinition(int numbers) {
  v1::ProblemDefinition definition;
  definition.mutable_limits()->mutable_cpu_time()->set_seconds(2);
  definition.mutable_limits()->set_memory_bytes(256 * kMiB);
  for (int64_t first = 100'000; first < 100'030; ++first) {
    v1::TestDefinition& test = *definition.add_tests();
    int64_t sum = 0;
    for (int64_t number = first; number < first + numbers; sum += number++)
      absl::StrAppend(test.mutable_input(), number, "\n");
    test.set_answer(absl::StrCat(sum, "\n"));
  }
  return definition;
}

void JudgeOnThirtyTests(const Client& client, const v1::CreateSubmissionRequest& request) {
  v1::WaitSubmissionRequest wait;
  wait.set_name(Must(client.Call<v1::Submission>(request)).name());
  const v1::Submission judged = Must(client.Call<v1::Submission>(wait));
  CHECK(judged.verdict() == v1::VERDICT_ACCEPTED && judged.program().tests_size() == 30)
      << judged.reason();
}

// Each test takes `steps` steps of arithmetic. The program is compiled already.
void TestsSideBySide(const RunningServer& one, const RunningServer& two, int steps) {
  v1::CreateSubmissionRequest request;
  *request.mutable_definition() = SumDefinition(2);
  request.mutable_program()->set_language("c");
  request.mutable_program()->set_source(
      absl::StrCat("#include <stdio.h>\nvolatile long x; int main() { for (long i = 0; i < ", steps,
                   "; ++i) x = (x * i + 7) % 1000000007; long a, b; scanf(\"%ld %ld\", &a, &b); "
                   "printf(\"%ld\\n\", a + b); }"));
  const auto time = [&](const RunningServer& server) {
    return Seconds([&] { JudgeOnThirtyTests(server.client(), request); });
  };
  time(one);
  time(two);
  const auto [with_two, with_one] = Alternate([&] { return time(two); }, [&] { return time(one); });
  absl::PrintF("30 tests of %d steps: two slots %.0f ms, one %.0f ms: %.2fx\n", steps,
               1000 * with_two, 1000 * with_one, with_one / with_two);
}

void Tests(const std::string& assay) {
  const RunningServer one(assay, {"--slots", "1"});
  const RunningServer two(assay, {"--slots", "2"});
  for (const int steps : {0, 2'000'000, 20'000'000}) TestsSideBySide(one, two, steps);
}

void UploadInputs(const Client& client, v1::ProblemDefinition& definition) {
  for (v1::TestDefinition& test : *definition.mutable_tests()) {
    v1::CreateUploadRequest request;
    request.set_chunk(test.input());
    bool is_first = true;
    test.set_input_upload(Must(client.Send<v1::Upload>(request, [&] {
                            return std::exchange(is_first, false);
                          })).name());
  }
}

// The program is compiled already, so that nothing hides what a definition costs.
void Definition(const Client& client, int numbers, bool uploads) {
  v1::CreateSubmissionRequest sent;
  sent.mutable_program()->set_language("c");
  sent.mutable_program()->set_source(
      "#include <stdio.h>\nint main() { long sum = 0, x; while (scanf(\"%ld\", &x) == 1) sum += x; "
      "printf(\"%ld\\n\", sum); }");
  v1::CreateSubmissionRequest stored = sent;
  *sent.mutable_definition() = SumDefinition(numbers);
  const size_t test_bytes = sent.definition().tests(0).input().size();
  if (uploads) UploadInputs(client, *sent.mutable_definition());
  v1::PutProblemRequest put;
  put.set_problem("sum");
  put.set_problem_revision("*");
  *put.mutable_definition() = sent.definition();
  stored.set_problem(Must(client.Call<v1::Problem>(put)).id());

  const auto judge = [&](const v1::CreateSubmissionRequest& request) {
    JudgeOnThirtyTests(client, request);
  };
  judge(sent);
  judge(stored);
  std::vector<double> sent_seconds;
  std::vector<double> stored_seconds;
  for (int round = 0; round < 21; ++round) {
    sent_seconds.push_back(Seconds([&] { judge(sent); }));
    stored_seconds.push_back(Seconds([&] { judge(stored); }));
  }
  const double ours = Median(sent_seconds);
  const double theirs = Median(stored_seconds);
  absl::PrintF("30 tests of %d bytes, %s: as a definition %.1f ms, stored %.1f ms: %.2fx\n",
               test_bytes, uploads ? "uploaded" : "inline", 1000 * ours, 1000 * theirs,
               ours / theirs);
}

void Definitions(const Client& client) {
  for (const int numbers : {2, 1500, 150'000}) Definition(client, numbers, /*uploads=*/false);
  Definition(client, 150'000, /*uploads=*/true);
}

void StressRate(const Client& client, const Path& solutions) {
  constexpr int kInputs = 500;
  const Path right = solutions / "boj-2484/accepted/plain.c";
  const TempFolder folder = Must(TempFolder::Create("/dev/shm"));
  CHECK_OK(WriteFile(folder.path() / "gen.c", kGenerator));
  const auto shell = [&](const std::string& script) {
    CHECK_EQ(
        Spawn({"bash", "-ec", "cd \"$0\"; PATH=/usr/bin:/bin; " + script, folder.path(), right}),
        0);
  };
  shell("gcc -O2 gen.c -o gen; gcc -O2 \"$1\" -o reference; cp reference solution");
  const std::string loop = absl::StrCat(
      "for i in {1..", kInputs,
      "}; do ./gen $i >in; ./reference <in >answer; ./solution <in >out; diff answer out; done");
  const auto [ours, theirs] = Alternate(
      [&] {
        v1::Submission record;
        const double seconds =
            Seconds([&] { record = StressFile(client, right, absl::Seconds(2), 1); });
        CHECK_EQ(record.verdict(), v1::VERDICT_NO_FAILURE_FOUND);
        return static_cast<double>(record.stress().input_count()) / seconds;
      },
      [&] { return kInputs / Seconds([&] { shell(loop); }); });
  absl::PrintF("stress: %.0f inputs/s, shell loop %.0f/s: %.1fx\n", ours, theirs, ours / theirs);
}

void Seeds(const Client& client, const Path& solutions) {
  constexpr int kSeeds = 20;
  for (const Path& problem : Must(ListFolder(solutions))) {
    for (const Path& file : Must(ListFolder(problem / "wrong_answer"))) {
      int found = 0;
      double slowest = 0;
      int64_t most_lines = 0;
      for (uint64_t seed = 1; seed <= kSeeds; ++seed) {
        v1::Submission record;
        slowest = std::max(slowest, Seconds([&] {
                             record = StressFile(client, file, absl::Seconds(10), seed << 32);
                           }));
        const v1::Counterexample& example = record.stress().counterexample();
        found += record.stress().has_counterexample() && example.test().empty() ? 1 : 0;
        most_lines = std::max(most_lines, std::ranges::count(example.input(), '\n'));
      }
      absl::PrintF(
          "%s %s: found on %d of %d seeds, in at most %.2f s with shrinking and %d lines\n",
          problem.filename().native(), file.stem().native(), found, kSeeds, slowest, most_lines);
    }
  }
}

}  // namespace
}  // namespace assay::bench

int main(int argc, char** argv) {
  using assay::bench::RunningServer;
  CHECK_GE(argc, 3);
  const auto wanted = [&](std::string_view part) { return argc == 3 || argv[3] == part; };
  const assay::Path solutions = std::filesystem::absolute(argv[2]);
  if (wanted("compile")) assay::bench::Compiling(RunningServer(argv[1]).client());
  if (wanted("slots")) assay::bench::Slots(argv[1]);
  if (wanted("tests")) assay::bench::Tests(argv[1]);
  if (wanted("stress")) assay::bench::StressRate(RunningServer(argv[1]).client(), solutions);
  if (wanted("definition")) assay::bench::Definitions(RunningServer(argv[1]).client());
  if (wanted("seeds")) assay::bench::Seeds(RunningServer(argv[1]).client(), solutions);
}
