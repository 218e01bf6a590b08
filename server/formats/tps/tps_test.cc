#include <random>
#include <set>

#include "gtest/gtest.h"
#include "server/formats/package_test_base.h"
#include "server/formats/tps/test_plan.h"
#include "server/text/command_line.h"

namespace assay {

namespace {

class TpsTest : public PackageTestBase {
 protected:
  TpsTest() {
    base_ = {
        {"problem.json", ProblemJson("Batch", "")},
        {"subtasks.json", R"({"global_validators": ["v.cpp"], "subtasks": {
                "b": {"index": 1, "score": 60, "validators": ["v.cpp 'x y'", "grep a"]},
                "samples": {"index": 0, "score": 0}}})"},
        {"solutions.json", R"({"a.cpp": {"verdict": "model_solution"}})"},
        {"gen/data", "@subtask samples\ncopy ../public/1.in\n@subtask b\n@include samples\ng 5\n"},
        {"public/1.in", "1\r\n"},
        {"gen/g.cpp", ""},
        {"validator/v.cpp", ""},
        {"checker/checker.cpp", ""},
        {"grader/manager.cpp", ""},
        {"grader/cpp/grader.cpp", ""},
        {"grader/cpp/p.h", ""},
        {"grader/cpp/secret.h", "// BEGIN SECRET"},
        {"grader/java/grader.java", ""},
        {"solution/a.cpp", ""}};
  }

  static std::string ProblemJson(const std::string& type, const std::string& more) {
    return "{\n\t\"name\":\t\"p\", \"time_limit\": 1.5, \"memory_limit\": 64, \"type\": \"" + type +
           "\"" + more + "}";
  }
};

TEST_F(TpsTest, ReadsSubtasksGradersAndValidators) {
  const Task task = Read({{"gen/input.header", "key\n"}});
  EXPECT_EQ(Words(task.description.tests()), "0-01 1-01");
  EXPECT_EQ(GroupText(task.groups), ":sum,always,all(samples:min(0=1) b:min(0=1 1=1))");
  EXPECT_EQ(task.description.scoring().max_score(), 60);
  EXPECT_EQ(InputOf(task, 0), "key\n1\n");
  EXPECT_EQ(*task.tests[0].settings.validator_calls,
            (std::vector<ValidatorCall>{{}, {.arguments = {"x y"}}}));
  EXPECT_EQ(task.left_out.size(), 1);
  EXPECT_EQ(Words(task.description.languages()), "cpp java");
  EXPECT_EQ(Words(task.harnesses.Find("cpp", "")->public_files), "p.h");
}

TEST_F(TpsTest, SamplesAreShownOnlyWithoutAGrader) {
  EXPECT_FALSE(Read({}).tests[0].is_sample);
  EXPECT_TRUE(Read({{"problem.json", ProblemJson("Batch", R"(, "has_grader": false)")}})
                  .tests[0]
                  .is_sample);
}

TEST_F(TpsTest, StoredTestsGoBeforeTheScript) {
  const Task task = Read({{"tests/mapping", "b x\nsamples y\nb y\nb x\n"},
                          {"tests/x.in", "7"},
                          {"tests/y.in", ""},
                          {"tests/y.out", ""}});
  EXPECT_EQ(GroupText(task.groups), ":sum,always,all(samples:min(1=1) b:min(0=1 1=1))");
  EXPECT_EQ(InputOf(task, 0), "7");
  EXPECT_TRUE(!task.tests[0].answer && task.tests[1].answer);
}

TEST_F(TpsTest, FindsHowCopiesGetTheirPipes) {
  const auto copies = [&](const std::string& more,
                          const std::string& grader = "int main(int, char* v[]) { open(v[2]); }") {
    const Copies read = Read({{"problem.json", ProblemJson("Communication", more)},
                              {"grader/cpp/grader.cpp", grader}})
                            .programs.copies;
    return absl::StrCat(read.count, read.take_pipes_as_arguments ? " arguments" : " streams");
  };
  EXPECT_EQ(copies(""), "1 arguments");
  EXPECT_EQ(copies("", "int main(int, char** v) { int a[2]; atoi(v[1]); }"), "1 streams");
  EXPECT_EQ(copies(R"(, "num_processes": 2, "user_io": "std_io")"), "2 streams");
  EXPECT_EQ(copies(R"(, "task_type_parameters": [3, "stub", "std_io"])"), "3 streams");
}

TEST_F(TpsTest, WhatJudgingDoesNotNeedCannotStopIt) {
  const Path package = Write(
      {{"solutions.json", R"({"a.cpp": {"verdict": "model_solution", "except": {"b": "good"}}})"}});
  std::filesystem::create_directory_symlink(folder_.Write("shared", {{"a.sh", ""}}),
                                            package / "scripts");
  EXPECT_EQ(Words(ReadPath(package).value().broken_rules),
            "solutions.json, line 1: b: \"good\" is not a verdict of TPS");
  std::filesystem::rename(package / "scripts", package / "tests");
  ExpectRefused(package, "tests: it is a symbolic link that leaves the package");
}

TEST_F(TpsTest, RefusesByName) {
  ExpectRefusals({
      {{{"problem.json", ProblemJson("Essay", "")}}, "problem.json, line 2: type: expected Batch"},
      {{{"problem.json", "{\"type\": \"Batch\"}"}}, "time_limit: it is missing"},
      {{{"problem.json", ProblemJson("Communication", ", \"num_processes\": 33")}}, "from 1 to 32"},
      {{{"problem.json", ProblemJson("Batch", ", \"grader_name\": \"stub\"")}},
       "such as cpp/stub.cpp"},
      {{{"gen/data", kAbsent}}, "neither tests/mapping nor gen/data"},
      {{{"gen/data", "\ng 1"}}, "gen/data: line 2: a @subtask or @testset must come first"},
      {{{"gen/data", "@subtask b\n@include c"}}, "\"c\" is no earlier subtask"},
      {{{"gen/data", "@subtask b\ng 'a"}}, "a quote or a backslash is left open"},
      {{{"gen/data", "@subtask b\nh"}}, "test 0-01: gen/ has no generator \"h\""},
      {{{"gen/data", "@subtask b\ng\n@subtask c\ng"}}, "\"c\" has tests, and is not listed"},
      {{{"gen/data", "@subtask samples\ng"}}, "b: it has points and no tests"},
      {{{"tests/mapping", "b"}}, "tests/mapping: line 1: expected a subtask and a test"},
      {{{"solutions.json", "{}"}}, "there is no model_solution"},
      {{{"subtasks.json", kAbsent}, {"subtasks/01.json", ""}}, "it is an export for CMS"},
  });
}

TEST(SplitCommand, SplitsAsAShellDoes) {
  EXPECT_EQ(absl::StrJoin(SplitCommand(R"( a\ b  'c "d'"e\"\n" '' $f)").value(), "|"),
            R"(a b|c "de"\n||$f)");
}

TEST(ParseGenData, IncludesAreTransitive) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): seeded on purpose.
  for (int round = 0; round < 200; ++round) {
    std::string text;
    std::vector<std::set<int>> expected(6);
    for (int subtask = 0, tests = 0; subtask < 6; ++subtask) {
      absl::StrAppend(&text, "@subtask s", subtask, "\n");
      for (int line = 0; line < 3; ++line) {
        if (const int other = static_cast<int>(random() % 6); other < subtask) {
          absl::StrAppend(&text, "@include s", other, "\n");
          expected[subtask].insert(expected[other].begin(), expected[other].end());
        } else {
          text += "gen\n";
          expected[subtask].insert(tests++);
        }
      }
    }
    const TestPlan plan = ParseGenData(text, /*is_output_only=*/false).value();
    for (int subtask = 0; subtask < 6; ++subtask) {
      ASSERT_EQ(plan.subtasks.at(absl::StrCat("s", subtask)),
                std::vector(expected[subtask].begin(), expected[subtask].end()))
          << text;
    }
  }
}

}  // namespace

}  // namespace assay
