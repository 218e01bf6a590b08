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
#include "server/plugins/replies.h"
#include "server/status/status.h"
#include "server/text/content.h"
#include "server/text/decode.h"
#include "server/text/sha256.h"

namespace assay {
namespace {

using Request = v1::SolverRequest;
using Response = v1::SolverResponse;

constexpr size_t kItemsPerMessage = 256;
constexpr size_t kBytesPerMessage = kMiB;
// The most that a request grows when it gets its id.
constexpr size_t kRequestIdBytes = 11;
constexpr size_t kCachedTestBytes = 256 * kMiB;
constexpr size_t kMaxTranscriptBytes = 10 << 10;

class PluginJury final : public Jury {
 public:
  PluginJury(std::unique_ptr<PluginHost> host, Runner& runner)
      : host_(std::move(host)), runner_(runner) {}

  Results<Case> Solve(std::vector<std::string> inputs, const StopToken& stop) override {
    return SolveAll(std::move(inputs), [&] { return ParseKnowsEmptyLines(stop); }, stop);
  }

  absl::StatusOr<Generated> Generate(const Recipe& recipe, const StopToken& stop) override {
    Request request;
    Request::Generate& asked = *request.mutable_generate();
    asked.set_seed(recipe.seed);
    asked.set_size(recipe.size);
    asked.set_record(recipe.record);
    asked.set_test(recipe.test);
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
    ASSIGN_OR_RETURN(Case test, InContext(NameOf(planned), MakeCase(planned, stop)));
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
        [&](size_t, const Response::Check::Result& result) {
          return Named(ReadCheckResult(result));
        });
  }

  absl::StatusOr<CheckedRun> Interact(const Case& test, const RunSpec& program,
                                      const StopToken& stop) override {
    Request request;
    ASSIGN_OR_RETURN(*request.mutable_interact()->mutable_input(),
                     test.input.Read(kMaxPluginMessageBytes));
    Response::Interact reply;
    absl::StatusOr<CheckResult> result;
    // It outlives the run, so that a rejected program is killed before it sees its input end.
    std::unique_ptr<PluginProcess> process;
    const auto interactor = [&](ProgramLink link) -> absl::StatusOr<TrustedEnding> {
      ASSIGN_OR_RETURN(PluginHost::Interacted done,
                       host_->Interact(request, std::move(link), stop));
      reply = std::move(*done.response.mutable_interact());
      result = Named(ReadCheckResult(reply.result()));
      const bool approves = result.ok() && Passes(result->verdict);
      if (!approves) process = std::move(done.process);
      return TrustedEnding{.approves = approves, .times = done.times};
    };
    ASSIGN_OR_RETURN(RunResult run, runner_.InteractWithTrusted(program, interactor, stop));
    ASSIGN_OR_RETURN(CheckedRun checked, ConcludeInteraction(std::move(run), !reply.reached_end(),
                                                             [&] { return result; }));
    checked.transcript = reply.transcript().substr(0, kMaxTranscriptBytes);
    return checked;
  }

  absl::StatusOr<InputFacts> Inspect(const Test& test, const StopToken& stop) override {
    // An edit may give a name another text.
    const Content* const text = std::get_if<Content>(&test.input);
    ASSIGN_OR_RETURN(const std::string key,
                     text == nullptr ? "made " + test.name : HashContent(*text));
    {
      const absl::MutexLock lock(mutex_);
      if (const auto cached = facts_.find(key); cached != facts_.end()) return cached->second;
    }
    ASSIGN_OR_RETURN(const Case made,
                     text == nullptr ? MakeTest(test, stop) : Case{.input = *text});
    Request request;
    ASSIGN_OR_RETURN(*request.mutable_inspect()->mutable_input(),
                     made.input.Read(kMaxPluginMessageBytes));
    ASSIGN_OR_RETURN(const Response response, host_->Call(request, stop));
    ASSIGN_OR_RETURN(InputFacts facts, InContext(NameOf(test), ReadInputFacts(response.inspect())));
    const absl::MutexLock lock(mutex_);
    return facts_[key] = std::move(facts);
  }

  absl::StatusOr<JurySources> Sources(const StopToken& stop) override {
    Request request;
    request.mutable_sources();
    const absl::StatusOr<Response> response = host_->Call(request, stop);
    // A plugin that is older than this request may refuse it in any way.
    if (IsFault(Fault::kProblem, response.status())) return JurySources();
    RETURN_IF_ERROR(response.status());
    const Response::Sources& sources = response->sources();
    const auto copy = [](const auto& files) {
      return JurySources::Program(files.begin(), files.end());
    };
    return JurySources{.input_validator = copy(sources.input_validator()),
                       .output_validator = copy(sources.output_validator()),
                       .solution = copy(sources.solution()),
                       .own_file = sources.own_file()};
  }

  std::shared_ptr<Jury> Restarted() const override {
    return std::make_shared<PluginJury>(host_->Restarted(), runner_);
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
          return host_->Blame(ProblemError(
              absl::StrCat("it gave ", answered.size(), " results for ", sent, " items")));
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

  std::string NameOf(const Test& test) const {
    return test.name.empty() ? "" : absl::StrCat("test ", test.name, " of ", host_->id());
  }

  // An error of the plugin's, and not one about an input, gets the plugin's name.
  template <typename T>
  absl::StatusOr<T> Named(absl::StatusOr<T> result) const {
    if (IsFault(Fault::kProblem, result.status())) return host_->Blame(result.status());
    return result;
  }

  Results<Case> SolveAll(std::vector<std::string> inputs,
                         absl::FunctionRef<bool()> may_change_lines, const StopToken& stop) {
    return InMessages<Case>(
        inputs.size(), stop,
        [&](size_t i, Request& request) -> absl::StatusOr<size_t> {
          request.mutable_solve()->add_inputs(inputs[i]);
          return inputs[i].size();
        },
        [](Response& response) { return response.mutable_solve()->mutable_results(); },
        [&](size_t i, Response::Solve::Result& result) {
          return Named(ReadSolution(std::move(inputs[i]), result, may_change_lines));
        });
  }

  // A generator writes no empty line by accident, so its inputs keep theirs.
  absl::StatusOr<Case> MakeCase(const Test& test, const StopToken& stop) {
    if (const Recipe* const recipe = std::get_if<Recipe>(&test.input)) {
      ASSIGN_OR_RETURN(Generated made, Generate(*recipe, stop));
      return std::move(SolveAll({std::move(made.input)}, [] { return false; }, stop).front());
    }
    ASSIGN_OR_RETURN(std::string input, std::get<Content>(test.input).Read(kMaxPluginMessageBytes));
    return std::move(Solve({std::move(input)}, stop).front());
  }

  // Release 1.0 gave Parse no way to ask for an empty line. If the generator writes some that Parse
  // passes over, they are part of the format, and programs would break without them.
  bool ParseKnowsEmptyLines(const StopToken& stop) {
    // Larger inputs take longer, and show no more of the format.
    constexpr int64_t kEnoughBytes = 16 << 10;
    {
      const absl::MutexLock lock(mutex_);
      if (parse_knows_empty_lines_) return *parse_knows_empty_lines_;
    }
    for (int size = 1; size <= kFullSize; ++size) {
      const Recipe recipe = {.seed = static_cast<uint64_t>(size), .size = size};
      const absl::StatusOr<Case> made = MakeCase({.input = recipe}, stop);
      if (stop.requested() || IsTransient(made.status())) return true;
      if (!made.ok()) break;
      if (made->had_other_lines) return RememberEmptyLines(false);
      if (made->input.Size() > kEnoughBytes) break;
    }
    return RememberEmptyLines(true);
  }

  bool RememberEmptyLines(bool are_known) {
    const absl::MutexLock lock(mutex_);
    parse_knows_empty_lines_ = are_known;
    return are_known;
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

  const std::unique_ptr<PluginHost> host_;
  Runner& runner_;
  absl::Mutex mutex_;
  std::optional<bool> parse_knows_empty_lines_ ABSL_GUARDED_BY(mutex_);
  std::map<std::string, InputFacts> facts_ ABSL_GUARDED_BY(mutex_);
  std::map<std::string, Case> tests_ ABSL_GUARDED_BY(mutex_);
  size_t test_bytes_ ABSL_GUARDED_BY(mutex_) = 0;
  absl::Time tests_used_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace

std::shared_ptr<Jury> MakePluginJury(std::unique_ptr<PluginHost> host, Runner& runner) {
  return std::make_shared<PluginJury>(std::move(host), runner);
}

}  // namespace assay
