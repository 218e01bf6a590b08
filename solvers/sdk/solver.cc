#include "solvers/sdk/solver.h"

namespace assay::sdk {

Solver::Solution Solver::Solve(std::string_view input) const {
  Reader in(input);
  const std::any parsed = parse_(in);
  in.Finish();
  if (!in.ok()) return {.input_error = in.error()};

  Writer out;
  const auto start = std::chrono::steady_clock::now();
  solve_(parsed, out);
  const std::chrono::nanoseconds time = std::chrono::steady_clock::now() - start;
  return {.answer = out.Take(), .time = time};
}

std::string Solver::Generate(Random random) const {
  Writer out;
  generate_(random, out);
  return out.Take();
}

Solver::Ruling Solver::Check(std::string_view input, std::string_view answer,
                             std::string_view output) const {
  Reader in(input);
  const std::any parsed = parse_(in);
  if (!in.ok()) return {.judge_error = "input " + in.error()};

  Reader answer_reader(answer, Reader::Layout::kFree);
  Reader output_reader(output, Reader::Layout::kFree);
  answer_reader.StopWith(output_reader);
  output_reader.StopWith(answer_reader);
  check_(parsed, answer_reader, output_reader);
  output_reader.Finish();
  if (!answer_reader.error().empty()) return {.judge_error = "answer " + answer_reader.error()};
  return {.output_error = output_reader.error()};
}

}  // namespace assay::sdk
