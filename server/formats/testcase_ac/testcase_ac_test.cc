#include "gtest/gtest.h"
#include "server/formats/package_test_base.h"

namespace assay {
namespace {

class TestcaseAcTest : public PackageTestBase {
 protected:
  TestcaseAcTest() { base_ = {{"correct.py", ""}, {"testcase_1.txt", "1\n"}}; }
};

TEST_F(TestcaseAcTest, PutsSamplesFirstAndGeneratedTestsLast) {
  const Task task = Read({{"generator.py", ""},
                          {"singlegen.py", ""},
                          {"singlegen.py.out", "9"},
                          {"sample_1.in", "2"},
                          {"sample_1.out", "3"}});
  ASSERT_EQ(task.tests.size(), 33);
  EXPECT_EQ(task.tests[0].name + " " + task.tests[1].name, "sample_1.in testcase_1.txt");
  EXPECT_EQ(task.tests[31].name + " " + task.tests[32].name, "generator.py/30 singlegen.py");
  EXPECT_EQ(Words(std::get<GeneratorCall>(task.tests[31].input).arguments), "30");
  EXPECT_EQ(std::get<GeneratorCall>(task.tests[32].input).generator, 1);
  EXPECT_TRUE(task.tests[0].answer && !task.tests[1].answer && task.tests[32].answer);
  EXPECT_EQ(task.programs.seeded_calls.size(), 1);
  EXPECT_EQ(task.groups.members.size(), 33);
}

TEST_F(TestcaseAcTest, ReadsMetadataAndPrograms) {
  const Task task = Read({{"metadata.yaml",
                           "timeLimitMs: 3000\nmemoryLimitMb: 128\nisSpecialJudge: true\ncodes: "
                           "{correct.py: pypy3, correct_2.c: c11}"},
                          {"checker.cpp", ""},
                          {"validator.cpp", ""},
                          {"correct_2.c", ""},
                          {"rejected.py", ""}});
  EXPECT_EQ(task.description.limits().cpu_time().seconds(), 3);
  EXPECT_EQ(task.description.limits().memory_bytes(), 128 * kMiB);
  EXPECT_TRUE(task.description.has_checker() && task.has_validator &&
              task.programs.trims_for_checkers);
  ASSERT_EQ(Names(task.programs.references), "correct_2.c correct.py");
  EXPECT_EQ(Words(task.programs.references[0].languages), "c");
  EXPECT_EQ(Words(task.programs.references[1].languages), "pypy");
  EXPECT_EQ(SolutionsText(task), "correct.py A//, correct_2.c A//, rejected.py WTMOR//");
}

TEST_F(TestcaseAcTest, HasDefaultLimitsAndAnEmptyInputIfOutputOnly) {
  const Path path =
      Write({{"metadata.yaml", "timeLimitMs: 0\noutputOnly: true"}, {"testcase_1.txt", kAbsent}});
  const Task task = ReadPackage("boj-1", path, {}, cache_, {}).value();
  EXPECT_EQ(task.description.limits().cpu_time().seconds(), 2);
  EXPECT_EQ(task.description.limits().memory_bytes(), 256 * kMiB);
  EXPECT_EQ(Words(task.description.defines()), "ONLINE_JUDGE BOJ");
  EXPECT_EQ(InputOf(task, 0), "");
}

TEST_F(TestcaseAcTest, RefusesByName) {
  ExpectRefusals({
      {{{"metadata.yaml", ""}, {"correct.py", kAbsent}}, "there is no reference solution"},
      {{{"metadata.yaml", "isSpecialJudge: true"}}, "there is no checker.cpp"},
      {{{"metadata.yaml", "isSpecialJudge: maybe"}}, "isSpecialJudge: expected true or false"},
      {{{"metadata.yaml", "timeLimit: 1"}}, "timeLimit: this key is unknown"},
      {{{"sample_1.out", ""}}, "sample_1.out: this answer has no input"},
      {{{"testcase_1.txt", kAbsent}}, "it has 0 tests, expected 1 to 10000"},
  });
}

}  // namespace
}  // namespace assay
