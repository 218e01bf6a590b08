#include "solvers/sdk/protocol.h"

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <string>

#include "google/protobuf/util/time_util.h"
#include "solvers/sdk/child_process.h"
#include "solvers/sdk/cpu_stopwatch.h"
#include "solvers/sdk/describe.h"
#include "solvers/sdk/misuse.h"
#include "solvers/sdk/sources.h"
#include "solvers/sdk/valid_utf8.h"

namespace assay::sdk::internal {
namespace {

using google::protobuf::util::TimeUtil;
using Request = v1::SolverRequest;
using Response = v1::SolverResponse;

// Says when a reply to many items should go out, so that it meets its deadline and size limit.
class ReplyBudget {
 public:
  bool Spend(size_t bytes) {
    bytes_ += bytes;
    return bytes_ < kBytes && std::chrono::steady_clock::now() < end_;
  }

 private:
  static constexpr size_t kBytes = size_t{1} << 20;
  static constexpr std::chrono::milliseconds kTime{100};

  size_t bytes_ = 0;
  std::chrono::steady_clock::time_point end_ = std::chrono::steady_clock::now() + kTime;
};

void Answer(const Solver& solver, const std::string& input, Response::Solve::Result& result) {
  Solver::Solution solution = solver.Solve(input);
  if (!solution.input_error.empty()) {
    result.set_invalid_input(ValidUtf8(solution.input_error));
    return;
  }
  result.set_answer(std::move(solution.answer));
  if (solution.canonical_input) result.set_canonical_input(*std::move(solution.canonical_input));
  if (solver.is_interactive()) return;
  *result.mutable_solve_time() = TimeUtil::NanosecondsToDuration(solution.time.count());
}

// FNV-1a, so that tests that differ only in name differ.
uint64_t HashOf(std::string_view name) {
  uint64_t hash = 0xCBF29CE484222325;
  for (const unsigned char byte : name) hash = (hash ^ byte) * 0x100000001B3;
  return hash;
}

std::string MakeTest(const Solver& solver, const Request::Generate& request) {
  const std::vector<PlannedTest>& tests = solver.description().tests;
  const auto test = std::ranges::find(tests, request.test(), &PlannedTest::name);
  if (test == tests.end() || !test->make.run) Misuse("no function makes the test ", request.test());
  Random random(request.seed() + HashOf(test->name), request.size());
  Writer out;
  test->make.run(random, out);
  return out.Take();
}

void Answer(const Solver& solver, const Request::Generate& request, Response::Generate& reply) {
  constexpr size_t kMostDraws = 1'000'000;  // More would crowd the input out of the message.
  constexpr size_t kSpareZeros = 100;
  if (!request.test().empty()) return reply.set_input(MakeTest(solver, request));
  // A generator that retries would never end on zeros alone, so chance takes over after these.
  Random::Draws replay(request.replay().values().begin(), request.replay().values().end());
  replay.resize((2 * replay.size()) + kSpareZeros);
  Random::Draws made;
  Random random(request.seed(), request.size());
  if (request.has_replay()) random.Replay(replay);
  if (request.record()) random.RecordInto(made);
  reply.set_input(solver.Generate(random));
  if (request.record() && made.size() <= kMostDraws) {
    reply.mutable_draws()->mutable_values()->Assign(made.begin(), made.end());
  }
}

void RecordRuling(const Solver& solver, const Solver::Ruling& ruling, const CpuStopwatch& stopwatch,
                  Response::Check::Result& result) {
  using Result = Response::Check::Result;
  *result.mutable_check_time() = TimeUtil::NanosecondsToDuration(stopwatch.Elapsed().count());
  result.set_outcome(Result::OUTCOME_ACCEPTED);
  if (!ruling.output_error.empty()) result.set_outcome(Result::OUTCOME_WRONG_ANSWER);
  if (!ruling.judge_error.empty()) result.set_outcome(Result::OUTCOME_JUDGE_FAILURE);
  result.set_reason(ValidUtf8(ruling.judge_error + ruling.output_error));
  if (solver.gives_scores() && result.reason().empty()) result.set_score(ruling.score);
}

void Answer(const Solver& solver, const Request::Check::Case& one,
            Response::Check::Result& result) {
  const CpuStopwatch stopwatch;
  RecordRuling(solver, solver.Check(one.input(), one.answer(), one.output()), stopwatch, result);
}

void Answer(const Solver& solver, const Request::Inspect& request, Response::Inspect& reply) {
  const Solver::Inspection inspection = solver.Inspect(request.input());
  reply.set_invalid_input(ValidUtf8(inspection.input_error));
  reply.mutable_subtasks()->Assign(inspection.subtasks.begin(), inspection.subtasks.end());
  for (const Solver::Bound& bound : inspection.bounds) {
    Response::Inspect::Bound& added = *reply.add_bounds();
    added.set_name(ValidUtf8(bound.name));
    added.set_is_upper(bound.is_upper);
    added.set_value(bound.value);
    added.set_reached(bound.reached);
  }
}

void Answer(const Solver& solver, const Request::Interact& request, Response::Interact& reply) {
  constexpr int kFromProgram = 3;
  constexpr int kToProgram = 4;
  const CpuStopwatch stopwatch;
  Solver::Interaction interaction = solver.Interact(request.input(), kFromProgram, kToProgram);
  RecordRuling(solver, interaction.ruling, stopwatch, *reply.mutable_result());
  reply.set_reached_end(interaction.reached_end);
  reply.set_transcript(std::move(interaction.transcript));
}

template <typename Item, typename Result>
void AnswerFromFreshState(const Solver& solver, const Item& item, Result& result) {
  if (solver.description().stateless) return Answer(solver, item, result);
  FillInChildProcess(result, [&] { Answer(solver, item, result); });
}

template <typename Items, typename Reply>
void AnswerSome(const Solver& solver, const Items& items, Reply& reply) {
  ReplyBudget budget;
  for (const auto& item : items) {
    auto& result = *reply.add_results();
    AnswerFromFreshState(solver, item, result);
    if (!budget.Spend(result.ByteSizeLong())) return;
  }
}

}  // namespace

Response Respond(const Solver& solver, const Macros& macros, const Request& request) {
  Response response;
  response.set_id(request.id());
  if (request.has_describe()) {
    *response.mutable_describe() = Describe(solver, macros);
  } else if (request.has_solve()) {
    AnswerSome(solver, request.solve().inputs(), *response.mutable_solve());
  } else if (request.has_generate()) {
    AnswerFromFreshState(solver, request.generate(), *response.mutable_generate());
  } else if (request.has_check() && solver.has_check()) {
    AnswerSome(solver, request.check().cases(), *response.mutable_check());
  } else if (request.has_inspect()) {
    AnswerFromFreshState(solver, request.inspect(), *response.mutable_inspect());
  } else if (request.has_interact() && solver.is_interactive()) {
    Answer(solver, request.interact(), *response.mutable_interact());
  } else if (request.has_sources()) {
    *response.mutable_sources() = ListSources(solver);
  } else {
    response.set_failure("the plugin does not know this kind of request");
  }
  return response;
}

}  // namespace assay::sdk::internal
