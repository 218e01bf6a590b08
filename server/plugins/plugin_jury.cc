#include "server/plugins/plugin_jury.h"

#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "assay/v1/solver.pb.h"
#include "server/os/file.h"
#include "server/os/stop_token.h"
#include "server/plugins/host.h"
#include "server/status/status.h"
#include "server/text/content.h"
#include "server/text/decode.h"
#include "server/text/escape.h"
#include "server/wire/time.h"

namespace assay {
namespace {

using Request = v1::SolverRequest;
using Response = v1::SolverResponse;

constexpr size_t kItemsPerMessage = 256;
constexpr size_t kBytesPerMessage = kMiB;
// The most that a request grows when it gets its id.
constexpr size_t kRequestIdBytes = 11;
constexpr size_t kCachedTestBytes = 256 * kMiB;

class PluginJury final : public Jury {
 public:
  explicit PluginJury(std::unique_ptr<PluginHost> host) : host_(std::move(host)) {}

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

  // Test names are unique, and those of added tests are hashes of their inputs.
  absl::StatusOr<Case> MakeTest(const Test& planned, const StopToken& stop) override {
    {
      const absl::MutexLock lock(mutex_);
      tests_used_ = absl::Now();
      if (const auto cached = tests_.find(planned.name); cached != tests_.end())
        return cached->second;
    }
    const std::string name = absl::StrCat("test ", planned.name, " of ", host_->id());
    ASSIGN_OR_RETURN(std::string input, InContext(name, InputOf(planned, stop)));
    ASSIGN_OR_RETURN(Case test,
                     InContext(name, std::move(Solve({std::move(input)}, stop).front())));
    const size_t bytes = test.input.bytes_in_memory() + test.answer.bytes_in_memory();
    const absl::MutexLock lock(mutex_);
    if (test_bytes_ + bytes <= kCachedTestBytes && tests_.emplace(planned.name, test).second) {
      test_bytes_ += bytes;
    }
    return test;
  }

  // The protocol validates only as a part of solving.
  absl::Status Validate(const Case& test, const StopToken& stop) override {
    ASSIGN_OR_RETURN(std::string input, test.input.Read(kMaxPluginMessageBytes));
    return Solve({std::move(input)}, stop).front().status();
  }

  Results<CheckResult> Check(std::span<const OutputToCheck> outputs,
                             const StopToken& stop) override {
    return InMessages<CheckResult>(
        outputs.size(), stop,
        [&](size_t i, Request& request) { return AddCase(outputs[i], request); },
        [](Response& response) { return response.mutable_check()->mutable_results(); },
        [&](size_t, const Response::Check::Result& result) { return ReadCheckResult(result); });
  }

  void ReleaseIdle(absl::Duration age) override {
    host_->StopIdle(age);
    const absl::MutexLock lock(mutex_);
    if (absl::Now() - tests_used_ < age) return;
    tests_.clear();
    test_bytes_ = 0;
  }

 private:
  // Asks about `count` items, many to a message. `add` puts an item into a request and returns its
  // size, `results_of` finds the results in a reply, and `read` converts one.
  //
  // The items of a message that fails are sent again one by one, so only the item at fault fails.
  template <typename T>
  Results<T> InMessages(size_t count, const StopToken& stop, auto add, auto results_of, auto read) {
    Results<T> results;
    results.reserve(count);
    size_t retries_end = 0;
    while (results.size() < count) {
      const size_t first = results.size();
      const size_t most = std::min(count - first, first < retries_end ? 1 : kItemsPerMessage);
      size_t sent = 0;
      const absl::Status status = [&]() -> absl::Status {
        Request request;
        for (size_t bytes = 0; sent < most && bytes < kBytesPerMessage;) {
          ASSIGN_OR_RETURN(const size_t added, add(first + sent++, request));
          bytes += added;
        }
        if (request.ByteSizeLong() > kMaxPluginMessageBytes - kRequestIdBytes) return TooLarge();
        ASSIGN_OR_RETURN(Response response, host_->Call(request, stop));
        auto& answered = *results_of(response);
        if (answered.empty() || std::cmp_greater(answered.size(), sent)) {
          return Blame(absl::StrCat("it gave ", answered.size(), " results for ", sent, " items"));
        }
        for (auto& result : answered) results.push_back(read(results.size(), result));
        return absl::OkStatus();
      }();
      if (status.ok()) continue;
      if (sent == 1) results.push_back(status);
      retries_end = std::max(retries_end, first + sent);
    }
    return results;
  }

  static absl::Status TooLarge() {
    return absl::InvalidArgumentError("a plugin takes at most 64 MiB of input, answer and output");
  }

  absl::Status Blame(std::string_view what) const { return host_->Blame(ProblemError(what)); }

  absl::StatusOr<Case> ReadSolution(std::string input, Response::Solve::Result& result) const {
    if (result.has_invalid_input()) {
      return absl::InvalidArgumentError("input " + Printable(result.invalid_input()));
    }
    if (!result.has_answer()) return Blame("it gave neither an answer nor an error");
    return Case{.input = Content::Own(std::move(input)),
                .answer = Content::Own(std::move(*result.mutable_answer())),
                .reference_time = result.has_solve_time()
                                      ? std::optional(Elapsed(result.solve_time()))
                                      : std::nullopt};
  }

  static absl::StatusOr<size_t> AddCase(const OutputToCheck& item, Request& request) {
    Request::Check::Case& added = *request.mutable_check()->add_cases();
    ASSIGN_OR_RETURN(*added.mutable_input(), item.test.input.Read(kMaxPluginMessageBytes));
    ASSIGN_OR_RETURN(*added.mutable_answer(), item.test.answer.Read(kMaxPluginMessageBytes));
    ASSIGN_OR_RETURN(const std::string output,
                     InContext("output", item.output.Read(kMaxPluginMessageBytes)));
    added.set_output(CleanText(output));
    return added.ByteSizeLong();
  }

  absl::StatusOr<CheckResult> ReadCheckResult(const Response::Check::Result& result) const {
    const bool accepted = result.outcome() == Response::Check::Result::OUTCOME_ACCEPTED;
    if (!accepted && result.outcome() != Response::Check::Result::OUTCOME_WRONG_ANSWER) {
      return Blame("its checker gave no verdict: " + Printable(result.reason()));
    }
    return CheckResult{.verdict = accepted ? v1::VERDICT_ACCEPTED : v1::VERDICT_WRONG_ANSWER,
                       .reason = Printable(result.reason()),
                       .check_time = Elapsed(result.check_time())};
  }

  // A plugin's clock may say anything, and records must stay printable.
  static absl::Duration Elapsed(const google::protobuf::Duration& reported) {
    return std::clamp(FromProto(reported), absl::ZeroDuration(), absl::Hours(24));
  }

  absl::StatusOr<std::string> InputOf(const Test& test, const StopToken& stop) {
    const Recipe* const recipe = std::get_if<Recipe>(&test.input);
    if (recipe == nullptr) return std::get<Content>(test.input).Read(kMaxPluginMessageBytes);
    ASSIGN_OR_RETURN(Generated made, Generate(*recipe, stop));
    return std::move(made.input);
  }

  const std::unique_ptr<PluginHost> host_;
  absl::Mutex mutex_;
  std::map<std::string, Case> tests_ ABSL_GUARDED_BY(mutex_);
  size_t test_bytes_ ABSL_GUARDED_BY(mutex_) = 0;
  absl::Time tests_used_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace

std::shared_ptr<Jury> MakePluginJury(std::unique_ptr<PluginHost> host) {
  return std::make_shared<PluginJury>(std::move(host));
}

}  // namespace assay
