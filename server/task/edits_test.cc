#include "server/task/edits.h"

#include <string>

#include "gtest/gtest.h"
#include "server/testing/tasks.h"

namespace assay {
namespace {

TEST(WithAddedTests, AppendsCleanInputsWithTheUsualSettings) {
  Task base = MakeTask({"1\n"});
  base.usual_settings.arguments = {"usual"};
  const Task task = WithAddedTests(base, {{.name = "added/a", .input = "2\r\n"}});
  EXPECT_EQ(task.description.test_count(), 2);
  EXPECT_EQ(task.description.tests(1), "added/a");
  EXPECT_EQ(task.groups.members.at(1).test, 1);
  const Case added = LoadTest(task, 1, {}).value();
  EXPECT_EQ(TextOf(added.input), "2\n");
  EXPECT_EQ(added.settings->arguments, base.usual_settings.arguments);
}

TEST(WithAddedTests, TheRevisionCoversTheBaseAndTheInputs) {
  Task base = MakeTask({"1\n"});
  const auto revision = [&](const char* input) {
    return WithAddedTests(base, {{.name = "a", .input = input}}).revision();
  };
  EXPECT_EQ(WithAddedTests(base, {}).revision(), "r1");
  const std::string first = revision("2");
  EXPECT_EQ(first.size(), kRevisionLength);
  EXPECT_EQ(revision("2"), first);
  EXPECT_NE(revision("3"), first);
  base.description.set_revision("r2");
  EXPECT_NE(revision("2"), first);
}

}  // namespace
}  // namespace assay
