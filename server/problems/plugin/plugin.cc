#include "server/problems/plugin/plugin.h"

#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <fstream>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "assay/v1/problem.pb.h"
#include "assay/v1/solver.pb.h"
#include "server/os/file.h"
#include "server/os/stop_token.h"
#include "server/problems/plugin/description.h"
#include "server/problems/plugin/host.h"
#include "server/status/status.h"
#include "server/text/content.h"
#include "server/text/decode.h"
#include "server/text/escape.h"
#include "server/text/sha256.h"
#include "server/wire/time.h"

namespace assay {
namespace {

using Request = v1::SolverRequest;
using Response = v1::SolverResponse;

constexpr size_t kItemsPerMessage = 256;
constexpr size_t kBytesPerMessage = kMiB;
constexpr size_t kCachedTestBytes = 256 * kMiB;

class Plugin final : public Problem {
 public:
  Plugin(std::unique_ptr<PluginHost> host, Response::Describe reply, v1::Problem description)
      : host_(std::move(host)), reply_(std::move(reply)), description_(std::move(description)) {}

  const v1::Problem& description() const override { return description_; }

  Results<Case> Solve(std::vector<std::string> inputs, const StopToken& stop) override {
    return InMessages<Case>(
        inputs.size(), stop,
        [&](size_t i, Request& request) -> absl::StatusOr<size_t> {
          request.mutable_solve()->add_inputs(inputs[i]);
          return inputs[i].size();
        },
        [](Response& response) { return response.mutable_solve()->mutable_results(); },
        [&](size_t i, Response::Solve::Result& result) {
          return ReadSolution(std::move(inputs[i]), result);
        });
  }

  absl::StatusOr<Generated> Generate(const Recipe& recipe, const StopToken& stop) override {
    Request request;
    Request::Generate& asked = *request.mutable_generate();
    asked.set_seed(recipe.seed);
    asked.set_size(recipe.size);
    asked.set_record(recipe.record);
    if (recipe.replay != nullptr) {
      asked.mutable_replay()->mutable_values()->Assign(recipe.replay->begin(),
                                                       recipe.replay->end());
    }
    ASSIGN_OR_RETURN(const Response response, host_->Call(request, stop));
    std::string input = CleanInput(response.generate().input());
    if (!response.generate().has_draws()) return Generated{.input = std::move(input)};
    const auto& draws = response.generate().draws().values();
    return Generated{.input = std::move(input), .draws = Draws(draws.begin(), draws.end())};
  }

  absl::StatusOr<Case> GetTest(int index, const StopToken& stop) override {
    {
      const absl::MutexLock lock(mutex_);
      tests_used_ = absl::Now();
      if (const auto cached = tests_.find(index); cached != tests_.end()) return cached->second;
    }
    ASSIGN_OR_RETURN(std::string input, TestInput(index, stop));
    ASSIGN_OR_RETURN(Case test, JudgeFailure(absl::StrCat("test ", description_.tests(index),
                                                          " of ", description_.id()),
                                             std::move(Solve({std::move(input)}, stop)[0])));
    const size_t bytes = test.input.bytes_in_memory() + test.answer.bytes_in_memory();
    const absl::MutexLock lock(mutex_);
    if (test_bytes_ + bytes <= kCachedTestBytes && tests_.emplace(index, test).second) {
      test_bytes_ += bytes;
    }
    return test;
  }

  Results<Ruling> RunChecker(std::span<const Attempt> attempts, const StopToken& stop) override {
    return InMessages<Ruling>(
        attempts.size(), stop,
        [&](size_t i, Request& request) { return AddCase(attempts[i], request); },
        [](Response& response) { return response.mutable_check()->mutable_results(); },
        [&](size_t, const Response::Check::Result& result) { return ReadRuling(result); });
  }

  Jury* jury() override { return nullptr; }

  void ReleaseIdle(absl::Duration age) override {
    host_->StopIdle(age);
    const absl::MutexLock lock(mutex_);
    if (absl::Now() - tests_used_ < age) return;
    tests_.clear();
    test_bytes_ = 0;
  }

 private:
  // Asks about `count` items, many to a message. `add` puts an item into a request and returns its
  // size, `results_of` finds the results in a reply, and `read` makes sense of one.
  //
  // The items of a message that fails are sent again one by one, so only the culprit fails.
  template <typename T>
  Results<T> InMessages(size_t count, const StopToken& stop, auto add, auto results_of, auto read) {
    Results<T> results;
    results.reserve(count);
    size_t suspects_end = 0;
    while (results.size() < count) {
      const size_t first = results.size();
      const size_t most = std::min(count - first, first < suspects_end ? 1 : kItemsPerMessage);
      size_t sent = 0;
      const absl::Status status = [&]() -> absl::Status {
        Request request;
        for (size_t bytes = 0; sent < most && bytes < kBytesPerMessage;) {
          ASSIGN_OR_RETURN(const size_t added, add(first + sent++, request));
          bytes += added;
        }
        if (request.ByteSizeLong() > kMaxPluginMessageBytes - kMiB) return TooLarge();
        ASSIGN_OR_RETURN(Response response, host_->Call(request, stop));
        auto& answered = *results_of(response);
        if (answered.empty() || std::cmp_greater(answered.size(), sent)) {
          return Fault(absl::StrCat("it gave ", answered.size(), " results for ", sent, " items"));
        }
        for (auto& result : answered) results.push_back(read(results.size(), result));
        return absl::OkStatus();
      }();
      if (status.ok()) continue;
      if (sent == 1) results.push_back(status);
      suspects_end = std::max(suspects_end, first + sent);
    }
    return results;
  }

  static absl::Status TooLarge() {
    return absl::InvalidArgumentError("a plugin takes at most 63 MiB of input, answer and output");
  }

  absl::Status Fault(std::string_view what) const {
    return host_->Blame(absl::InternalError(what));
  }

  absl::StatusOr<Case> ReadSolution(std::string input, Response::Solve::Result& result) const {
    if (result.has_invalid_input()) {
      return absl::InvalidArgumentError("input " + Printable(result.invalid_input()));
    }
    if (!result.has_answer()) return Fault("it gave neither an answer nor an error");
    return Case{.input = Content::Own(std::move(input)),
                .answer = Content::Own(std::move(*result.mutable_answer())),
                .reference_time = result.has_solve_time()
                                      ? std::optional(Elapsed(result.solve_time()))
                                      : std::nullopt};
  }

  static absl::StatusOr<size_t> AddCase(const Attempt& attempt, Request& request) {
    Request::Check::Case& added = *request.mutable_check()->add_cases();
    ASSIGN_OR_RETURN(*added.mutable_input(), attempt.test.input.Read(kMaxPluginMessageBytes));
    ASSIGN_OR_RETURN(*added.mutable_answer(), attempt.test.answer.Read(kMaxPluginMessageBytes));
    ASSIGN_OR_RETURN(const std::string output,
                     InContext("output", attempt.output.Read(kMaxPluginMessageBytes)));
    added.set_output(CleanText(output));
    return added.ByteSizeLong();
  }

  absl::StatusOr<Ruling> ReadRuling(const Response::Check::Result& result) const {
    const bool accepted = result.outcome() == Response::Check::Result::OUTCOME_ACCEPTED;
    if (!accepted && result.outcome() != Response::Check::Result::OUTCOME_WRONG_ANSWER) {
      return Fault("its checker gave no verdict: " + Printable(result.reason()));
    }
    return Ruling{.verdict = accepted ? v1::VERDICT_ACCEPTED : v1::VERDICT_WRONG_ANSWER,
                  .reason = Printable(result.reason()),
                  .check_time = Elapsed(result.check_time())};
  }

  // A plugin's clock may say anything, and records must stay printable.
  static absl::Duration Elapsed(const google::protobuf::Duration& reported) {
    return std::clamp(FromProto(reported), absl::ZeroDuration(), absl::Hours(24));
  }

  absl::StatusOr<std::string> TestInput(int index, const StopToken& stop) {
    if (index < reply_.samples_size()) return CleanInput(reply_.samples(index).input());
    const Response::Describe::Test& test = reply_.tests(index - reply_.samples_size());
    if (test.has_input()) return CleanInput(test.input());
    ASSIGN_OR_RETURN(
        Generated made,
        Generate({.seed = test.generate().seed(), .size = test.generate().size()}, stop));
    return std::move(made.input);
  }

  const std::unique_ptr<PluginHost> host_;
  const Response::Describe reply_;
  const v1::Problem description_;

  absl::Mutex mutex_;
  absl::flat_hash_map<int, Case> tests_;
  size_t test_bytes_ = 0;
  absl::Time tests_used_;
};

}  // namespace

bool IsPlugin(const Path& path) {
  if (path.filename().native().starts_with('.') || !IsFile(path)) return false;
  if (access(path.c_str(), X_OK) == 0) return true;
  std::ifstream file(path);
  return file.get() == '#' && file.get() == '!';
}

absl::StatusOr<std::shared_ptr<Problem>> LoadPlugin(std::string_view id, const Path& executable,
                                                    const PluginLimits& limits,
                                                    const StopToken& stop) {
  auto host = std::make_unique<PluginHost>(id, executable, limits);
  const absl::StatusOr<std::string> file_hash = HashContent(Content::File(executable));
  RETURN_IF_ERROR(host->Blame(file_hash.status()));

  Request request;
  request.mutable_describe();
  ASSIGN_OR_RETURN(Response response, host->Call(request, stop));
  absl::StatusOr<v1::Problem> description = DescribePlugin(id, *file_hash, response.describe());
  RETURN_IF_ERROR(host->Blame(description.status()));
  return std::make_shared<Plugin>(std::move(host), std::move(*response.mutable_describe()),
                                  *std::move(description));
}

}  // namespace assay
