#include "solvers/sdk/solver.h"

#include "solvers/sdk/bounds_log.h"
#include "solvers/sdk/canonical_text.h"
#include "solvers/sdk/conversation.h"
#include "solvers/sdk/cpu_stopwatch.h"
#include "solvers/sdk/misuse.h"
#include "solvers/sdk/plain_decimal.h"
#include "solvers/sdk/read_error.h"

namespace assay::sdk {
namespace {

bool HasTolerance(const Comparison& comparison) {
  return comparison.absolute_tolerance || comparison.relative_tolerance;
}

// The result means nothing if the reader has an error afterwards.
std::any ParseWhole(const Solver::Functions& functions, Reader& in) {
  std::any parsed;
  internal::ReadUntilError([&] {
    parsed = functions.parse(in);
    in.Finish();
  });
  return parsed;
}

}  // namespace

Solver::Solution Solver::Solve(std::string_view input) const {
  Reader in(input);
  internal::CanonicalText canonical(in, input.size());
  const std::any parsed = ParseWhole(functions_, in);
  if (!in.ok()) return {.input_error = in.error()};

  Solution solution;
  if (canonical.text() != input) solution.canonical_input = std::move(canonical.text());
  if (is_interactive()) return solution;
  Writer out;
  internal::wrote_plain_real = false;
  const internal::CpuStopwatch stopwatch;
  functions_.solve(parsed, out);
  solution.time = stopwatch.Elapsed();
  solution.answer = out.Take();
  if (internal::wrote_plain_real && !has_check() && !HasTolerance(description_.comparison)) {
    internal::Misuse("Solve writes a double, so give the comparison a tolerance, or write a Fixed");
  }
  return solution;
}

Solver::Inspection Solver::Inspect(std::string_view input) const {
  Reader in(input);
  internal::BoundsLog log(in);
  const std::any parsed = ParseWhole(functions_, in);
  if (!in.ok()) return {.input_error = in.error()};

  Inspection inspection = {.bounds = log.bounds()};
  for (int position = 0; const Description::Subtask& subtask : description_.subtasks) {
    if (!subtask.includes.Takes(parsed.type())) {
      internal::Misuse("the predicate of the subtask ", subtask.name,
                       " must take the type that Parse returns");
    }
    if (subtask.includes.Holds(parsed)) inspection.subtasks.push_back(position);
    ++position;
  }
  return inspection;
}

std::string Solver::Generate(Random random) const {
  Writer out;
  functions_.generate(random, out);
  return out.Take();
}

Solver::Ruling Solver::Check(std::string_view input, std::string_view answer,
                             std::string_view output) const {
  Reader in(input);
  Reader::Hooks on_input(in);
  const std::any parsed = ParseWhole(functions_, in);
  if (!in.ok()) return {.judge_error = "input " + in.error()};

  Reader answer_reader(answer, Reader::Layout::kFree);
  Reader output_reader(output, Reader::Layout::kFree);
  answer_reader.StopWith(output_reader);
  output_reader.StopWith(answer_reader);
  Reader::Hooks on_answer(answer_reader);
  Reader::Hooks on_output(output_reader);
  double score = 0;
  internal::ReadUntilError([&] {
    score = functions_.check(parsed, answer_reader, output_reader);
    output_reader.Finish();
  });
  if (!answer_reader.error().empty()) return {.judge_error = "answer " + answer_reader.error()};
  return {.output_error = output_reader.error(), .score = score};
}

Solver::Interaction Solver::Interact(std::string_view input, int from_program,
                                     int to_program) const {
  Reader in(input);
  Reader::Hooks on_input(in);
  const std::any parsed = ParseWhole(functions_, in);
  if (!in.ok()) return {.ruling = {.judge_error = "input " + in.error()}};

  Reader program("", Reader::Layout::kFree);
  Writer reply;
  internal::Conversation conversation(program, reply, from_program, to_program);
  Ruling ruling;
  internal::ReadUntilError([&] {
    ruling.score = functions_.interact(parsed, program, reply);
    // A score of 0 is a rejection, which stands whatever the program does next.
    if (ruling.score > 0) {
      conversation.CloseOutput();
      program.Finish();
    }
  });
  ruling.output_error = program.error();
  return {.ruling = std::move(ruling),
          .reached_end = conversation.reached_end(),
          .transcript = conversation.TakeTranscript()};
}

void Solver::EnsureTolerance() {
  constexpr double kUsualTolerance = 1e-6;
  Comparison& comparison = description_.comparison;
  if (HasTolerance(comparison)) return;
  comparison.absolute_tolerance = comparison.relative_tolerance = kUsualTolerance;
}

}  // namespace assay::sdk
