#include "solvers/sdk/solver.h"

#include <fcntl.h>

#include <cstdio>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace assay::sdk {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// Asks for any number up to N, and checks that the output is as large as the answer.
Solver LargestSolver() {
  return {{},
          +[](Reader& in) { return in.Int("N", 1, 9); },
          [](int n) { return n; },
          [](Random& random, Writer& out) { out.Line(random.Int(1, 9)); },
          [](const int& n, Reader& answer, Reader& output) {
            const int best = answer.Int("best", 1, n);
            const int found = output.Int("found", 1, n);
            answer.Require(found <= best, "the output beats the answer");
            output.Require(found >= best, "too small");
          }};
}

TEST(CheckTest, BlamesWhicheverSideFailedFirst) {
  const auto blamed = [](std::string_view answer, std::string_view output) {
    const Solver::Ruling ruling = LargestSolver().Check("5", answer, output);
    return std::string(ruling.judge_error.empty() ? "" : "judge") +
           (ruling.output_error.empty() ? "" : "output");
  };
  EXPECT_EQ(blamed("5", "\n5\n"), "");
  EXPECT_EQ(blamed("5", "4"), "output");
  EXPECT_EQ(blamed("5", "5 5"), "output");
  EXPECT_EQ(blamed("5", ""), "output");
  EXPECT_EQ(blamed("4", "5"), "judge");
  EXPECT_EQ(blamed("x", "5"), "judge");
}

void GenerateNothing(Random& /*random*/, Writer& /*out*/) {}

// It would throw or never end if it went on after an error.
int ReadUpToThree(Reader& in) {
  for (const std::vector<int> values = {1, 2, 3};;) {
    const int position = in.Int("position", 0, 9);
    in.Require(position < 3, "too far");
    if (values.at(position) == 3) return 0;
  }
}

TEST(SolverTest, TheFirstErrorEndsParseAndCheckEvenIfTheyAreNoexcept) {
  int (*const never_throws)(Reader&) = [](Reader& in) noexcept { return ReadUpToThree(in); };
  for (const auto read : {&ReadUpToThree, never_throws}) {
    const Solver solver(
        {}, read, [](int n) { return n; }, GenerateNothing,
        [read](const int&, Reader& answer, Reader& output) -> double {
          return read(answer) + read(output);
        });
    for (const auto& [text, cause] : {std::pair("0 7", "too far"), std::pair("0", "missing")}) {
      EXPECT_THAT(solver.Solve(text).input_error, HasSubstr(cause));
      EXPECT_THAT(solver.Inspect(text).input_error, HasSubstr(cause));
      EXPECT_THAT(solver.Check(text, "2", "2").judge_error, HasSubstr(cause));
      EXPECT_THAT(solver.Check("2", text, "2").judge_error, HasSubstr(cause));
      EXPECT_THAT(solver.Check("2", "2", text).output_error, HasSubstr(cause));
    }
  }
}

TEST(SolverTest, APluginsOwnReaderGoesOnAfterAnError) {
  const auto parse = +[](Reader& in) {
    Reader own("x");
    return own.Int("a", 1, 9) + own.Int("b", 2, 9) + in.Int("c", 1, 9);
  };
  EXPECT_EQ(Solver({}, parse, [](int n) { return n; }, GenerateNothing).Solve("4").answer, "7\n");
}

// A count, that many values, an empty line and a word.
std::vector<int> ParseList(Reader& in) {
  const int count = in.Int("n", 0, 3);
  in.EndLine();
  std::vector<int> values = in.Ints("value", count, -count, 5);
  in.EndLine();
  in.EmptyLine();
  in.Word("word", 1, 2);
  return values;
}

Solver ListSolver(Description description = {}) {
  return {std::move(description), ParseList, [](const std::vector<int>& values) { return values; },
          GenerateNothing};
}

TEST(SolverTest, GivesAnInputInTheLayoutThatParseRead) {
  const auto canonical = [](const char* input) {
    return ListSolver().Solve(input).canonical_input;
  };
  EXPECT_EQ(canonical("2\n1 2\n\nab\n"), std::nullopt);
  EXPECT_EQ(canonical("\n 2\n\n1 \t2 \nab"), "2\n1 2\n\nab\n");
  EXPECT_EQ(canonical("2\n1 2\n\nab\n\n"), "2\n1 2\n\nab\n");
  EXPECT_EQ(canonical("0\nab\n"), "0\n\n\nab\n");
}

TEST(SolverTest, FindsSubtasksAndTheBoundsThatAreReached) {
  const auto is_short = [](const std::vector<int>& values) { return values.size() < 2; };
  const Solver solver = ListSolver({.subtasks = {{"short", 1, is_short}, {"any", 2}}});
  EXPECT_THAT(solver.Inspect("1\n1\na").subtasks, ElementsAre(0, 1));
  const Solver::Inspection inspection = solver.Inspect("3\n-3 0 4\na");
  EXPECT_THAT(inspection.subtasks, ElementsAre(1));
  std::string bounds;
  for (const Solver::Bound& bound : inspection.bounds) {
    bounds += absl::StrCat(bound.name, bound.reached ? "=" : "!", bound.value, ";");
  }
  EXPECT_EQ(bounds, "n!0;n=3;the length of word=1;the length of word!2;value=-3;value!5;");
  EXPECT_THAT(solver.Inspect("4").input_error, HasSubstr("n is 4"));
  EXPECT_DEATH(ListSolver({.subtasks = {{"odd", 1, [](int n) { return n > 0; }}}}).Inspect("0\na"),
               "subtask odd must take the type that Parse returns");
}

TEST(SolverTest, ADoubleAnswerGetsAToleranceUnlessItHasOne) {
  const auto comparison = [](const Comparison& stated) {
    return Solver(
               {.comparison = stated}, ParseList, [](const auto&) { return 0.5; }, GenerateNothing)
        .description()
        .comparison;
  };
  EXPECT_EQ(comparison({}).relative_tolerance, 1e-6);
  EXPECT_EQ(comparison({.absolute_tolerance = 0.1}).relative_tolerance, std::nullopt);
  EXPECT_EQ(ListSolver().description().comparison.absolute_tolerance, std::nullopt);
}

TEST(SolverTest, NoDoubleIsComparedDigitByDigit) {
  const Solver list({}, ParseList, [](const auto&) { return std::vector{0.5}; }, GenerateNothing);
  EXPECT_EQ(list.description().comparison.absolute_tolerance, 1e-6);
  const Solver lines(
      {}, ParseList, [](const auto&, Writer& out) { out.Line(0.5); }, GenerateNothing);
  EXPECT_DEATH(lines.Solve("0\na"), "give the comparison a tolerance");
}

// Says a number, and then echoes the program's until it has heard that one. The score is one over
// the count of guesses.
double Echo(const int& secret, Reader& program, Writer& reply) {
  reply.Line("go");
  for (int guesses = 1;; ++guesses) {
    const int guess = program.Int("guess", 1, 9);
    reply.Line(guess);
    if (guess == 9) return 0;
    if (guess == secret) return 1.0 / guesses;
  }
}

Solver::Interaction InteractWith(const std::string& said) {
  std::FILE* const file = std::tmpfile();
  std::fputs(said.c_str(), file);
  EXPECT_EQ(std::fseek(file, 0, SEEK_SET), 0);
  const Solver solver(
      {}, +[](Reader& in) { return in.Int("secret", 1, 9); }, Echo, GenerateNothing);
  EXPECT_TRUE(solver.gives_scores());
  Solver::Interaction interaction = solver.Interact("7", fileno(file), open("/dev/null", O_WRONLY));
  std::fclose(file);
  return interaction;
}

TEST(InteractTest, ScoresAndKeepsATranscript) {
  const Solver::Interaction interaction = InteractWith("3\n 7\n");
  EXPECT_EQ(interaction.ruling.output_error, "");
  EXPECT_EQ(interaction.ruling.score, 0.5);
  EXPECT_EQ(interaction.transcript, "> go\n< 3\n> 3\n< 7\n> 7\n");
}

TEST(InteractTest, TheFirstErrorEndsItAndSaysWhetherItMetTheEnd) {
  const auto ending = [](const char* said) {
    const Solver::Interaction interaction = InteractWith(said);
    return interaction.ruling.output_error + (interaction.reached_end ? ", at the end" : "");
  };
  EXPECT_EQ(ending("3\n0\n7\n"), "line 2, column 1: guess is 0, expected 1 to 9");
  EXPECT_EQ(ending("0"), "line 1, column 1: guess is 0, expected 1 to 9, at the end");
  EXPECT_THAT(ending("3\n"), testing::ContainsRegex("guess is missing .*, at the end"));
  EXPECT_EQ(ending("7\n7\n"), "line 2, column 1: extra value 7, expected the end of the file");
  EXPECT_EQ(ending("7"), ", at the end");
  EXPECT_EQ(ending("9\n"), "") << "a score of 0 decides without waiting for the end";
}

TEST(InteractTest, ALongTranscriptKeepsItsStartAndItsEnd) {
  std::string said;
  while (said.size() < 20'000) said += "1\n";
  const std::string transcript = InteractWith(said + "7\n").transcript;
  EXPECT_THAT(transcript, testing::StartsWith("> go\n< 1\n"));
  EXPECT_THAT(transcript, testing::ContainsRegex("\n…\n[<>] 1\n"));
  EXPECT_THAT(transcript, testing::EndsWith("> 1\n< 7\n> 7\n"));
  EXPECT_LT(transcript.size(), 8200U);
}

}  // namespace
}  // namespace assay::sdk
