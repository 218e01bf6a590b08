#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_replace.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "server/formats/package_test_base.h"

namespace assay {
namespace {

constexpr const char* kProblemXml = R"(<problem>
<names><name language="russian" value="Summa"/><name language="english" value="Sum"/></names>
<judging input-file="" output-file="stdout"><testset name="tests">
  <time-limit>2000</time-limit><memory-limit>268435456</memory-limit><test-count>3</test-count>
  <input-path-pattern>tests/%02d</input-path-pattern>
  <answer-path-pattern>tests/%02d.a</answer-path-pattern>
  <tests><test sample="true"/><test cmd="gen 5 x"/><test cmd="gen 6"/></tests>
</testset></judging>
<files><executables><executable><source path="files/gen.cpp"/></executable></executables></files>
<assets>
  <checker><source path="files/check.cpp"/></checker>
  <validators><validator><source path="files/val.py" type="python.pypy3"/></validator></validators>
  <solutions>
    <solution tag="main"><source path="a.cpp"/></solution>
    <solution tag="time-limit-exceeded"><source path="b.cpp"/></solution>
  </solutions>
</assets></problem>)";

class PolygonTest : public PackageTestBase {
 protected:
  PolygonTest() {
    base_ = {{"problem.xml", kProblemXml},
             {"tests/01", "1\n"},
             {"tests/01.a", "2\n"},
             {"tests/03", "3\n"},
             {"files/gen.cpp", ""},
             {"files/check.cpp", "#include \"testlib.h\"\n"},
             {"files/testlib.h", ""},
             {"files/val.py", ""},
             {"a.cpp", ""},
             {"b.cpp", ""}};
  }

  static FileTexts XmlWith(const std::string& from, const std::string& to) {
    return {{"problem.xml", absl::StrReplaceAll(kProblemXml, {{from, to}})}};
  }

  static FileTexts XmlWithPretests(const std::string& milliseconds, const std::string& more) {
    return XmlWith("</judging>", "<testset name='pretests'><time-limit>" + milliseconds +
                                     R"(</time-limit><memory-limit>268435456</memory-limit>
        <input-path-pattern>pre/%d</input-path-pattern><tests><test cmd="gen" )" +
                                     more + "/></tests></testset></judging>");
  }

  static FileTexts XmlWithGroups(const std::string& groups) {
    return XmlWith(R"(<test sample="true"/><test cmd="gen 5 x"/><test cmd="gen 6"/></tests>)",
                   R"(<test group="a" points="10"/><test cmd="gen" group="b" points="30"/>
                      <test group="b" points="60"/></tests><groups>)" +
                       groups + "</groups>");
  }

  static std::string Dependency(const std::string& group, const std::string& on) {
    return "<group name='" + group + "'><dependencies><dependency group='" + on +
           "'/></dependencies></group>";
  }
};

TEST_F(PolygonTest, ReadsLimitsTestsAndPrograms) {
  const Task task = Read({});
  const v1::Problem& problem = task.description;
  EXPECT_EQ(problem.format() + " " + problem.title(), "polygon Sum");
  EXPECT_EQ(problem.limits().cpu_time().seconds(), 2);
  EXPECT_EQ(problem.limits().memory_bytes(), 256 * kMiB);
  EXPECT_EQ(Words(problem.defines()), "ONLINE_JUDGE");
  EXPECT_EQ(problem.samples_size(), 1);
  EXPECT_EQ(GroupText(task.groups), ":sum(0=0 1=0 2=0)");
  EXPECT_EQ(Words(std::get<GeneratorCall>(task.tests.at(1).input).arguments), "5 x");
  EXPECT_EQ(InputOf(task, 2), "3\n");
  EXPECT_TRUE(task.tests[0].answer && !task.tests[2].answer);
  EXPECT_TRUE(problem.has_checker() && task.has_validator && task.has_generator);
  EXPECT_EQ(Names(task.programs.AllButReferences()), "files/val.py files/check.cpp files/gen.cpp");
  EXPECT_EQ(Names(task.programs.references), "a.cpp");
  EXPECT_EQ(Words(task.programs.validators.at(0).languages), "pypy python");
  EXPECT_EQ(SolutionsText(task), "a.cpp /A/, b.cpp /AT/T");
}

TEST_F(PolygonTest, ReadsGroupsAndPoints) {
  const Task task = Read(XmlWithGroups(R"(<group name="b" points-policy="complete-group">
      <dependencies><dependency group="a"/></dependencies></group>)"));
  EXPECT_EQ(GroupText(task.groups), ":sum,any,all(a:sum,any,all(0=10) b:min,needs a(1=90 2=90))");
  EXPECT_EQ(task.description.scoring().max_score(), 100);
  const TestSettings& settings = task.tests.at(1).settings;
  EXPECT_EQ(settings.full_score.value(), 30);
  EXPECT_EQ(settings.score_factor, 3);
  EXPECT_EQ(Words(settings.validator_arguments.at("")), "--testset tests --group b");
}

TEST_F(PolygonTest, AGroupRunsAfterThoseThatItDependsOn) {
  EXPECT_EQ(GroupText(Read(XmlWithGroups(Dependency("a", "b"))).groups),
            ":sum,any,all(b:sum,any,all(1=30 2=60) a:sum,any,all,needs b(0=10))");
}

TEST_F(PolygonTest, TakesTestlibFromThePackageTheOptionsOrAFolderAbove) {
  const auto testlib = [&](const FileTexts& changes) {
    const Task task = Read(changes);
    return TextOf(task.files->Open(task.programs.checkers.at(0).files.at("testlib.h"), {}).value());
  };
  folder_.Write("", {{"third_party/testlib/testlib.h", "above"}, {"given.h", "given"}});
  EXPECT_EQ(testlib({{"files/testlib.h", kAbsent}}), "above");
  options_.testlib = folder_.path() / "given.h";
  EXPECT_EQ(testlib({{"files/testlib.h", kAbsent}}), "given");
  EXPECT_EQ(testlib({{"files/testlib.h", "own"}}), "own");
}

TEST_F(PolygonTest, RunsEveryTestset) {
  const Task task = Read(XmlWithPretests("\n 2000\n", ""));
  EXPECT_EQ(Words(task.description.tests()), "1 2 3 pretests/1");
  EXPECT_EQ(Words(task.tests.at(3).settings.checker_arguments), "--testset pretests");
  EXPECT_EQ(GroupText(Read(XmlWithPretests("2000", "points='5'")).groups),
            ":sum,any,all(tests/:sum,any,all(0=0 1=0 2=0) :sum,any,all(3=5))");
}

TEST_F(PolygonTest, ReadsQuotedArgumentsAndGeneratedFiles) {
  const Task task = Read(XmlWith(R"(cmd="gen 5 x")", R"(cmd='gen "a b" c' from-file="7")"));
  const GeneratorCall& call = std::get<GeneratorCall>(task.tests.at(1).input);
  EXPECT_EQ(absl::StrJoin(call.arguments, "|") + ">" + call.file, "a b|c>7");
  EXPECT_EQ(task.programs.seeded_calls.size(), 1);
}

TEST_F(PolygonTest, PutsNoSeedWhereAFlagWouldTakeIt) {
  EXPECT_EQ(Read(XmlWith("gen 5 x", "gen 5 --sorted")).programs.seeded_calls.size(), 1);
  EXPECT_EQ(Read(XmlWith("gen 5 x", "gen --n=5 -7")).programs.seeded_calls.size(), 2);
}

TEST_F(PolygonTest, ASourcesTypeGivesItsStandard) {
  const std::pair<std::string, const char*> rows[] = {
      {"cpp.g++", "c++11"},    {"cpp.g++17", "c++17"}, {"cpp.gcc14-64-msys2-g++23", "c++23"},
      {"cpp.ms2017", "c++17"}, {"c.gcc", "c11"},       {"java8", ""}};
  for (const auto& [type, standard] : rows) {
    const Task task = Read(XmlWith("\"a.cpp\"", "'a.cpp' type='" + type + "'"));
    EXPECT_EQ(Words(task.programs.references.at(0).standards), standard);
  }
}

TEST_F(PolygonTest, OnlyTheJuryGetsTheResources) {
  FileTexts files = XmlWith("<files>", R"(<files><resources><file path="files/table.txt"/>
      <file path="files/testlib.h"/><file path="files/olymp.sty"/></resources>)");
  files["files/table.txt"] = files["files/olymp.sty"] = "";
  const Task task = Read(files);
  EXPECT_THAT(task.programs.checkers.at(0).resources,
              testing::ElementsAre(testing::Key("table.txt")));
  EXPECT_THAT(task.solutions.at(0).code.resources, testing::IsEmpty());
}

TEST_F(PolygonTest, ACheckerGetsOnlyTheArgumentsThatItsTestlibKnows) {
  const auto knows = [&](const std::string& testlib, const std::string& own = "") {
    const Task task =
        Read({{"files/testlib.h", testlib}, {"files/check.cpp", base_["files/check.cpp"] + own}});
    const Code& checker = task.programs.checkers.at(0);
    return absl::StrCat(checker.report == Code::Report::kXml ? "report" : "",
                        checker.report == Code::Report::kPlain ? "plain" : "",
                        checker.takes_group ? " group" : "");
  };
  const std::string old = "void registerTestlibCmd( -APPES --group ";
  EXPECT_EQ(knows(""), "");
  EXPECT_EQ(knows(old), "report");
  EXPECT_EQ(knows(old + "checker.setGroup("), "report group");
  EXPECT_EQ(knows(old, "f('--group');"), "report");
  EXPECT_EQ(knows(old, "quitf(good ? _ok : _points, text);"), "plain");
  EXPECT_EQ(knows(old, "quitf(_pc(0), text);  // not _points"), "report");
  EXPECT_EQ(knows(old + "#   define POINTS_EXIT_CODE 0", "quitf(_points, text);"), "report");
  EXPECT_EQ(knows("", "--groups; x = -appes;"), "");
  EXPECT_EQ(knows("", "f('--group', '-appes');"), "report group");
}

TEST_F(PolygonTest, AnExtraTagTakesThePlaceOfTheSolutionsOwn) {
  const auto with_extra = [&](const std::string& attributes) {
    FileTexts files = XmlWithGroups("");
    absl::StrReplaceAll(
        {{"\"b.cpp\"/>", "'b.cpp'/><extra-tags><extra-tag " + attributes + "/></extra-tags>"}},
        &files["problem.xml"]);
    return Read(files);
  };
  const Task task = with_extra("group='b' tag='accepted'");
  EXPECT_EQ(SolutionsText(task), "a.cpp /A/, b.cpp /A/ /AT/ //T");
  EXPECT_EQ(Words(task.solutions.at(1).expectations.at(0).tests.value()), "1 2");
  EXPECT_EQ(Words(task.solutions[1].expectations.at(1).tests.value()), "0");
  EXPECT_EQ(SolutionsText(with_extra("testset='tests' tag='wrong-answer'")),
            "a.cpp /A/, b.cpp /APW/PW");
  EXPECT_THAT(task.left_out, testing::IsEmpty());
  EXPECT_EQ(Words(with_extra("group='b' tag='acepted'").left_out),
            "b.cpp: the tag \"acepted\" for group b is not checked: it expects nothing");
  EXPECT_EQ(Words(with_extra("group='c' tag='accepted'").left_out),
            "b.cpp: the tag \"accepted\" for group c is not checked: that has no tests");
}

TEST_F(PolygonTest, OtherTestsetsHaveTheirOwnLimitsAndNoPoints) {
  FileTexts files = XmlWithPretests("500", "points='7'");
  absl::StrReplaceAll({{"sample=", "points='3' sample="}}, &files["problem.xml"]);
  const Task task = Read(files);
  EXPECT_EQ(task.description.limits().cpu_time().seconds(), 2);
  EXPECT_EQ(task.tests.front().settings.time_factor, 1);
  EXPECT_EQ(task.tests.back().settings.time_factor, 0.25);
  EXPECT_EQ(task.description.scoring().max_score(), 3);
  EXPECT_EQ(Words(task.left_out), "only the points of the testset tests count");
}

TEST_F(PolygonTest, AGraderLimitsTheLanguagesAndALibraryDoesNot) {
  const auto with = [&](const std::string& file, const std::string& text) {
    FileTexts files =
        XmlWith("<files>", "<files><resources><file for-types='python.*;cpp.*' path='" + file +
                               "'><assets><asset name='solution'/></assets></file></resources>");
    absl::StrReplaceAll({{"<problem>", "<problem short-name='sum'>"}}, &files["problem.xml"]);
    files[file] = text;
    return Read(files);
  };
  const Task graded = with("files/runner.py", "import sys, solution");
  EXPECT_EQ(Words(graded.description.languages()), "pypy python");
  EXPECT_EQ(graded.harnesses.Find("pypy", "")->entry_point, "runner.py");
  EXPECT_EQ(graded.harnesses.Find("java", ""), nullptr);
  EXPECT_EQ(with("files/a.py", "from sum import add").harnesses.Find("python", "")->solution_file,
            "sum.py");
  EXPECT_EQ(Words(with("files/sum.h", "int main () {}").description.languages()), "cpp");
  EXPECT_EQ(Words(with("files/grader.cpp", "// call it from main()").description.languages()), "");
}

TEST_F(PolygonTest, RefusesByName) {
  FileTexts testlib4j = XmlWith("check.cpp", "Check.java");
  testlib4j["files/Check.java"] = "import ru.ifmo.testlib.*;";
  ExpectRefusals({
      {testlib4j, "a <checker> that uses testlib4j is not supported"},
      {XmlWith("</names>", "</name>"), "problem.xml: line 2: "},
      {XmlWith("testset", "set"), "there is no <testset> in <judging>"},
      {XmlWith(">2000<", ">2 000<"), "time-limit is \"2 000\", expected a number"},
      {XmlWith(">2000<", ">1.5<"), "<time-limit> is in whole milliseconds"},
      {XmlWith("sample=", "points='2,5' sample="), "points is \"2,5\""},
      {XmlWith("<test-count>", "<time-limit>1</time-limit><test-count>"),
       "<time-limit> is given twice"},
      {XmlWith("sample=", "sample='false' sample="), "a <test> has sample twice"},
      {XmlWithGroups("<group name='a' points-policy='all'/>"), "\"all\" is not a points-policy"},
      {XmlWithGroups("<group name='a' points='5'/>"),
       "group a has 5 points, and its tests have 10"},
      {XmlWithPretests("0", ""), "its time limit is 0,"},
      {XmlWith("stdout", "../out.txt"), "is not a plain file name"},
      {XmlWith("<judging ", "<judging run-count='2' "), "a second run without an interactor"},
      {XmlWith("<files>", "<tags><tag value='run-twice'/></tags><files>"), "the tag run-twice"},
      {XmlWith("<judging ", "<judging run-count='3' "), "a run-count above 2 is not supported"},
      {XmlWith("<checker>", "<scorer><source path='a.cpp'/></scorer><checker>"),
       "does not call testlib's registerScorer"},
      {XmlWith("<checker>", "<interactor/><checker>"), "a <interactor> has no <source>"},
      {XmlWith("gen 5", "other 5"), "there is no generator \"other\""},
      {XmlWith(">3<", ">4<"), "<test-count> is 4, and 3 are listed"},
      {XmlWith("%02d<", "%s<"), "\"tests/%s\" is not a path pattern"},
      {XmlWith(">2000<", ">0<"), "its time limit is 0,"},
      {XmlWith(">2000<", ">2<!-- -->000<"), "the text of <time-limit> is in several pieces"},
      {XmlWith("checker>", "Checker>"), "<Checker> must be in lower case"},
      {XmlWith("checker>", "cheker>"), "<assets> has an unknown element, <cheker>"},
      {XmlWith("sample=", "point='1' sample="), "<test> has an unknown attribute, point"},
      {XmlWith("\"main\"", "\"accepted\""), "tests/02.a: the package has no such file"},
      {XmlWithGroups(Dependency("a", "c")), "group a depends on \"c\", which has no tests"},
      {XmlWithGroups(Dependency("a", "b") + Dependency("b", "a")), "depend on each other"},
      {XmlWithGroups("<group name='c' points='5'/>"), "group c has points and no tests"},
      {XmlWithGroups("<group name='a'/><group name='a'/>"), "group a is given twice"},
      {XmlWith("</assets>", "</assets><assets/>"), "<assets> is given twice"},
      {XmlWith("<names>", "<names>" + std::string(500'000, '=')),
       "problem.xml: it has more than 500000 tags and attributes"},
      {{{"tests/01", kAbsent}}, "tests/01: the package has no such file"},
      {{{"files/testlib.h", kAbsent}}, "files/check.cpp needs testlib.h"},
  });
}

}  // namespace
}  // namespace assay
