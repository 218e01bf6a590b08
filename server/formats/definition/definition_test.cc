#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "google/protobuf/text_format.h"
#include "gtest/gtest.h"
#include "server/formats/definition/definition_package.h"
#include "server/formats/package_test_base.h"
#include "server/testing/fake_host.h"

namespace assay {
namespace {

class DefinitionTest : public PackageTestBase {
 protected:
  static v1::ProblemDefinition Parse(const std::string& text) {
    v1::ProblemDefinition definition;
    EXPECT_TRUE(google::protobuf::TextFormat::MergeFromString(
        "limits { cpu_time { seconds: 1 } memory_bytes: 8388608 }", &definition));
    EXPECT_TRUE(google::protobuf::TextFormat::MergeFromString(text, &definition));
    return definition;
  }

  absl::StatusOr<Task> Load(const std::string& text) {
    const v1::ProblemDefinition definition = Parse(text);
    ASSIGN_OR_RETURN(const auto package, DefinitionPackage::Of(definition, host_.languages));
    const Path folder = Write({});
    const auto find = [&](std::string_view name) -> absl::StatusOr<Content> {
      return name == kUploadOfX ? Content::Borrow("x")
                                : absl::StatusOr<Content>(absl::NotFoundError(""));
    };
    RETURN_IF_ERROR(package.Write(folder, find, {}));
    ASSIGN_OR_RETURN(Task task, ReadPath(folder));
    EXPECT_EQ(task.revision(), package.revision());
    return task;
  }

  static constexpr const char* kUploadOfX =
      "uploads/2d711642b726b04401627ca9fbac32f5c8530fb1903cc4db02258717921a4881";
  FakeHost host_;
};

TEST_F(DefinitionTest, InlineAndUploadedDataAreOneRevision) {
  const Task task =
      Load(
          R"(tests { input: "x" answer: "1\r\n" sample: true } tests { name: "큰" input: "" answer: "" })")
          .value();
  EXPECT_EQ(Words(task.description.tests()), "1 큰");
  EXPECT_EQ(task.description.samples(0).answer(), "1\n");
  EXPECT_EQ(GroupText(task.groups), ":sum(0=0 1=0)");
  const std::string revision = Load("tests { input: 'x' answer: '' }")->revision();
  EXPECT_EQ(Load(absl::StrCat("tests { input_upload: '", kUploadOfX, "' answer: '' }"))->revision(),
            revision);
  EXPECT_NE(Load("tests { input: 'x' answer: 'x' }")->revision(), revision);
}

TEST_F(DefinitionTest, GroupsBecomeATree) {
  const Task task = Load(R"(
      groups { name: "a" points: 30 } groups { name: "b" points: 70 policy: POLICY_EACH_TEST required_groups: "a" }
      tests { input: "" answer: "" group: "b" } tests { input: "" answer: "" sample: true } tests { input: "" answer: "" group: "a" })")
                        .value();
  EXPECT_EQ(GroupText(task.groups), ":sum,any,all(1=0 a:min(2=30) b:mean,any,all,needs a(0=70))");
  EXPECT_FALSE(task.groups.members[0].counts);
  EXPECT_EQ(task.description.scoring().max_score(), 100);
}

TEST_F(DefinitionTest, RefusesWhatWouldBeJudgedOtherwiseThanItWasMeant) {
  const std::string test = " tests { input: '' answer: '' }";
  const std::string program = "program { source: 's' language: 'cpp' }";
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"", "0 tests"},
           {"tests { input: '' }", "test \"1\" has no answer"},
           {"tests { answer: '' }", "has no input"},
           {"tests { name: 'latin' input: '\\351' answer: '' }",
            "test \"latin\": tests/1.in: it is not valid UTF-8"},
           {"tests { input_upload: 'uploads/1' answer_upload: 'uploads/2' }",
            "first: uploads/1, uploads/2"},
           {"tests { name: '2' input: '' answer: '' }" + test, "\"2\" is given twice"},
           {"tests { name: 'a\\n' input: '' answer: '' }", "not a valid test name"},
           {"limits { memory_bytes: 256 }" + test, "256 bytes"},
           {"limits { memory_bytes: 0 }" + test, "needs limits"},
           {"allowances { key: 'python3' }" + test, "unknown language \"python3\""},
           {"comparison { absolute_tolerance: -1 }" + test, "tolerance"},
           {"groups { name: 'a' }" + test, "needs a group"},
           {"groups { name: 'a' } tests { input: '' answer: '' sample: true }", "it has no tests"},
           {"tests { input: '' answer: '' group: 'a' }", "not among the groups"},
           {"groups { name: 'a' points: nan } tests { input: '' answer: '' group: 'a' }",
            "its points"},
           {"groups { name: 'a' required_groups: 'a' } tests { input: '' answer: '' group: 'a' }",
            "no earlier group"},
           {absl::StrCat("checker { ", program, " }", test), "needs a convention"},
           {absl::StrCat("checker { ", program, " files { key: '../x' } }", test),
            "not a plain file name"},
           {absl::StrCat("comparison {} interactor { ", program, " }", test), "decides alone"}}) {
    EXPECT_THAT(StatusText(Load(text)), testing::HasSubstr(cause));
  }
}

}  // namespace
}  // namespace assay
