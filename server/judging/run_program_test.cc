#include "server/judging/run_program.h"

#include <string>

#include "gmock/gmock.h"
#include "google/protobuf/text_format.h"
#include "gtest/gtest.h"
#include "server/testing/fake_host.h"
#include "server/testing/tasks.h"
#include "server/wire/time.h"

namespace assay {
namespace {

class RunProgramTest : public testing::Test {
 protected:
  static v1::RunProgramRequest Request(const std::string& fields) {
    v1::RunProgramRequest request;
    EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(
        "program { source: 'x' file_name: 'script.py' } " + fields, &request));
    return request;
  }

  absl::StatusOr<v1::RunProgramResponse> Run(const std::string& fields) {
    RETURN_IF_ERROR(CheckRunRequest(*TaskWithoutProblem(), Request(fields)));
    return RunProgram(*TaskWithoutProblem(), host_.tools(), Request(fields), {});
  }

  FakeHost host_;
};

TEST_F(RunProgramTest, APlainScriptStartsFromTheWorkingFolderWithItsInputUnchanged) {
  host_.runner.Script({Exited(0), Exited(0)});
  ASSERT_TRUE(Run("input: 'a\\r\\n' options { plain: true }").ok());
  ASSERT_TRUE(Run("input: 'a\\r\\n' options { run_count: 1 }").ok());
  EXPECT_EQ(host_.runner.Commands(), "python /tmp/script.py; python /program/main.py");
  EXPECT_EQ(host_.runner.calls()[0].input, "a\r\n");
  EXPECT_EQ(host_.runner.calls()[1].input, "a\n");
}

TEST_F(RunProgramTest, RunsEndAtTheFirstFailureAndAreAveraged) {
  host_.runner.Script({WithCpuTime(10, Exited(0)), WithCpuTime(30, Exited(1)), Exited(0)});
  const v1::RunProgramResponse run = Run("options { run_count: 3 }").value();
  EXPECT_EQ(run.verdict(), v1::VERDICT_RUNTIME_ERROR);
  EXPECT_EQ(FromProto(run.execution().cpu_time()), absl::Milliseconds(20));
  EXPECT_EQ(host_.runner.calls().size(), 2);
}

TEST_F(RunProgramTest, RefusesOptionsThatCannotHold) {
  for (const auto& [option, cause] : {std::pair("wall_time {}", "wall clock"),
                                      {"compile_time { seconds: 1201 }", "wall clock"},
                                      {"stack_bytes: 1000", "stack"},
                                      {"processes: 1025", "processes"},
                                      {"run_count: -1", "runs"},
                                      {"compiler_arguments: '\\0'", "NUL"},
                                      {"compiler_arguments: '-O'", "for a compiler"},
                                      {"runtime_arguments: '-ea'", "for its runtime"}}) {
    EXPECT_THAT(Run(absl::StrCat("options { ", option, " }")).status().message(),
                testing::HasSubstr(cause));
  }
  EXPECT_FALSE(CheckRunRequest(MakeTask({"x"}), Request("options { plain: true }")).ok());
}

}  // namespace
}  // namespace assay
