#include "server/judging/judge_program.h"

#include <string>

#include "gtest/gtest.h"
#include "server/judging/run_program.h"
#include "server/task/limits.h"
#include "server/testing/fake_host.h"
#include "server/testing/status_text.h"
#include "server/testing/tasks.h"

namespace assay {
namespace {

class JudgeProgramTest : public testing::Test {
 protected:
  static v1::Program Program(const std::string& file, const std::string& language = "",
                             size_t bytes = 1) {
    v1::Program program;
    program.set_file_name(file);
    program.set_language(language);
    program.set_source(std::string(bytes, 'x'));
    return program;
  }

  std::string Admit(const v1::Program& program) const {
    const absl::StatusOr<std::string> id = AdmitProgram(task_, host_.languages, program);
    return id.ok() ? *id : StatusText(id);
  }

  absl::StatusOr<v1::Submission> Judge(const std::string& file) {
    v1::Payload::Source work;
    *work.mutable_program() = Program(file);
    SpareSlots none(0);
    return JudgeProgram(task_, host_.tools(), work, none, {}, {});
  }

  FakeHost host_;
  Task task_ = MakeTask({"x"});
};

TEST_F(JudgeProgramTest, AProblemThatAllowsALanguageAllowsItsVariants) {
  std::map<std::string, Definition> by_id = host_.languages.by_id();
  for (const char* id : {"cpp17", "cpp23"}) (by_id[id] = by_id["cpp"]).data.set_variant_of("cpp");
  const auto admit = [&](const char* allowed, const char* language) {
    task_.description.clear_languages();
    task_.description.add_languages(allowed);
    return AdmitProgram(task_, LanguageDefinitions(by_id), Program("a.cpp", language))
        .value_or("refused");
  };
  EXPECT_EQ(admit("cpp", "cpp17"), "cpp17");
  EXPECT_EQ(admit("cpp", ""), "cpp");
  EXPECT_EQ(admit("cpp17", ""), "cpp17");
  EXPECT_EQ(admit("cpp17", "cpp"), "refused");
  EXPECT_EQ(admit("cpp17", "cpp23"), "refused");
  EXPECT_EQ(admit("python", "cpp17"), "refused");
}

TEST_F(JudgeProgramTest, AdmitsSourcesUpToTheLimit) {
  EXPECT_EQ(Admit(Program("a.py", "", 0)), "caller: the source is empty");
  EXPECT_EQ(Admit(Program(std::string(257, 'a'), "cpp")),
            "caller: file_name is longer than the limit of 256 bytes");
  task_.max_source_bytes = 10;
  EXPECT_EQ(Admit(Program("a.py", "", 10)), "python");
  EXPECT_EQ(Admit(Program("a.py", "", 11)), "caller: the source has 11 bytes; the limit is 10");
  task_.max_source_bytes = 2 * kMiB;
  EXPECT_EQ(Admit(Program("a.py", "", kMiB + 1)),
            "caller: the source has 1048577 bytes; the limit is 1048576");
}

TEST_F(JudgeProgramTest, SubstitutesAnInstalledLanguageUnlessOneWasNamed) {
  task_.substitutes = {{"python", "pypy"}, {"cpp", "java"}};
  EXPECT_EQ(Admit(Program("a.py")), "pypy");
  EXPECT_EQ(Admit(Program("a.py", "python")), "python");
  EXPECT_EQ(Admit(Program("a.cpp")), "cpp");
}

TEST_F(JudgeProgramTest, AdmitsOnlyTheProblemsLanguagesInstalledOrNot) {
  for (const char* id : {"cpp", "java"}) task_.description.add_languages(id);
  EXPECT_EQ(Admit(Program("a.py")), "caller: echo takes only cpp, java");
  EXPECT_EQ(Admit(Program("A.java")), "java");
  EXPECT_EQ(StatusText(Judge("A.java")), "setup: language java: not installed");
}

TEST_F(JudgeProgramTest, CompileErrorIsAVerdict) {
  host_.runner.Script({Exited(1, "", "/program/main.cpp:1: error: no\n")});
  const v1::Submission submission = Judge("a.cpp").value();
  EXPECT_EQ(submission.verdict(), v1::VERDICT_COMPILE_ERROR);
  EXPECT_EQ(submission.state(), v1::Submission::STATE_DONE);
  EXPECT_EQ(submission.reason(), "main.cpp:1: error: no");
}

TEST_F(JudgeProgramTest, UsesTheProblemsMacrosAndAllowances) {
  task_.description.set_id("boj-1");
  AddJudgeRules(task_.description);
  host_.runner.Script({Exited(0), Exited(0, "x"), WithCpuTime(5000, Exited(0, "x"))});
  EXPECT_EQ(Judge("a.cpp").value().verdict(), v1::VERDICT_ACCEPTED);
  EXPECT_EQ(host_.runner.Commands(), "compile -DONLINE_JUDGE -DBOJ /program/main.cpp; main.out");
  const v1::Submission submission = Judge("a.py").value();
  EXPECT_EQ(submission.verdict(), v1::VERDICT_ACCEPTED);
  EXPECT_EQ(submission.program().limits().cpu_time().seconds(), 5);
  EXPECT_EQ(submission.problem_revision(), "r1");
}

TEST_F(JudgeProgramTest, ARunWithoutAProblemHasOutputButNoVerdict) {
  v1::RunProgramRequest request;
  *request.mutable_program() = Program("a.py");
  request.set_input("1\r\n");
  host_.runner.Script({WithCpuTime(5000, Exited(0, "hello"))});
  const v1::RunProgramResponse response =
      RunProgram(*TaskWithoutProblem(), host_.tools(), request, {}).value();
  EXPECT_EQ(response.verdict(), v1::VERDICT_UNSPECIFIED);
  EXPECT_EQ(response.output(), "hello");
  EXPECT_EQ(host_.runner.calls().at(0).input, "1\n");
}

TEST_F(JudgeProgramTest, ARunWithoutAProblemDefinesOnlineJudge) {
  v1::RunProgramRequest request;
  *request.mutable_program() = Program("a.cpp");
  host_.runner.Script({Exited(0), Exited(0)});
  EXPECT_TRUE(RunProgram(*TaskWithoutProblem(), host_.tools(), request, {}).ok());
  EXPECT_EQ(host_.runner.Commands(), "compile -DONLINE_JUDGE /program/main.cpp; main.out");
}

}  // namespace
}  // namespace assay
