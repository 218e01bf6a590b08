#include "server/plugins/description.h"

#include <string>

#include "absl/strings/str_join.h"
#include "google/protobuf/text_format.h"
#include "gtest/gtest.h"

namespace assay {
namespace {

// For a reply with valid limits and a sample, and then these fields.
absl::StatusOr<Task> DescribeWith(const std::string& fields, const char* file_hash = "hash") {
  v1::SolverResponse::Describe reply;
  EXPECT_TRUE(google::protobuf::TextFormat::MergeFromString(
      R"(limits { cpu_time { seconds: 1 } memory_bytes: 1048576 } samples { input: '1\r\n' } )" +
          fields,
      &reply));
  return DescribePlugin("boj-1", file_hash, reply);
}

TEST(DescribePlugin, ListsSamplesAndThenTests) {
  const Task task =
      DescribeWith(
          "tests { name: 'empty' input: '' } tests { name: 'big' generate { seed: 7 size: 100 } }")
          .value();
  EXPECT_EQ(absl::StrJoin(task.description.tests(), " "), "sample-1 empty big");
  EXPECT_EQ(task.description.test_count(), 3);
  EXPECT_EQ(task.groups.members.size(), 3);
  EXPECT_TRUE(task.tests.at(0).is_sample && !task.tests.at(1).is_sample);
  EXPECT_EQ(std::get<Content>(task.tests[0].input).Read(9).value(), "1\n");
  EXPECT_TRUE(std::holds_alternative<Content>(task.tests[1].input));
  EXPECT_EQ(std::get<Recipe>(task.tests.at(2).input).seed, 7);
  EXPECT_TRUE(task.has_validator && task.has_generator && task.description.has_comparison());
  EXPECT_EQ(absl::StrJoin(task.description.defines(), " "), "ONLINE_JUDGE BOJ");
  EXPECT_TRUE(DescribeWith("checker {}").value().description.has_checker());
}

TEST(DescribePlugin, MayLeaveOutOnlineJudge) {
  const auto defines = [](const char* fields) {
    return absl::StrJoin(DescribeWith(fields).value().description.defines(), " ");
  };
  EXPECT_EQ(defines("defines: 'EVAL'"), "EVAL ONLINE_JUDGE BOJ");
  EXPECT_EQ(defines("defines: 'EVAL' omit_online_judge: true"), "EVAL BOJ");
}

TEST(DescribePlugin, TheRevisionCoversTheFileAndTheReply) {
  const std::string revision = DescribeWith("").value().revision();
  EXPECT_EQ(DescribeWith("").value().revision(), revision);
  EXPECT_NE(DescribeWith("", "other").value().revision(), revision);
  EXPECT_NE(DescribeWith("title: 'x'").value().revision(), revision);
}

TEST(DescribePlugin, RefusesByName) {
  const struct {
    const char* fields;
    const char* cause;
  } rows[] = {
      {"tests { name: 'sample-1' input: '' }", "it has two tests named sample-1"},
      {"tests { name: 'a b' input: '' }", "is not a valid test name"},
      {"tests { name: 'a' }", "its test a needs an input, or a size from 1 to 100"},
      {"tests { name: 'a' generate { size: 101 } }", "its test a needs an input"},
      {"limits { memory_bytes: 1 }", "its memory limit is 1 byte"},
      {"subtasks { name: 'a' }", "does not inspect inputs"},
      {"inspects: true subtasks {}", "needs a name of its own"},
      {"inspects: true subtasks { name: 'a' } subtasks { name: 'a' }", "needs a name of its own"},
      {"inspects: true subtasks { name: 'a' points: nan }", "needs 0 to 1e9 points"},
      {"interactive: true checker {}", "no output for its checker"},
      {"defines: '-o'", "is not a macro's name"},
      {"comparison { absolute_tolerance: -1 }", "tolerance"},
  };
  for (const auto& [fields, cause] : rows) {
    const absl::Status status = DescribeWith(fields).status();
    EXPECT_NE(status.message().find(cause), std::string::npos) << fields << " gave " << status;
  }
}

TEST(DescribePlugin, NeedsATestAndATimeLimit) {
  v1::SolverResponse::Describe reply;
  reply.mutable_limits()->set_memory_bytes(kMiB);
  EXPECT_EQ(DescribePlugin("a", "", reply).status().message(),
            "it must have 1 to 10000 samples and tests");
  reply.add_samples();
  EXPECT_TRUE(DescribePlugin("a", "", reply).status().message().starts_with("its time limit is"));
}

TEST(DescribePlugin, PointsComeFromSubtasksOrFromScores) {
  const auto best = [](const char* fields) {
    return DescribeWith(fields).value().description.scoring().max_score();
  };
  EXPECT_FALSE(DescribeWith("").value().description.has_scoring());
  EXPECT_EQ(best("gives_scores: true"), 100);
  EXPECT_EQ(
      best("inspects: true subtasks { name: 'a' points: 2 } subtasks { name: 'b' points: 5 }"), 7);
}

TEST(DescribePlugin, AnInteractiveProblemShowsNoSample) {
  const Task task = DescribeWith("interactive: true").value();
  EXPECT_TRUE(task.description.samples().empty());
  EXPECT_TRUE(task.tests.at(0).is_sample && !task.tests[0].sample_position);
}

}  // namespace
}  // namespace assay
