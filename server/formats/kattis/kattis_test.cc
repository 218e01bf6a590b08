#include <string>
#include <tuple>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "server/formats/package_test_base.h"
#include "server/formats/settings.h"
#include "server/wire/time.h"

namespace assay {
namespace {

class KattisTest : public PackageTestBase {
 protected:
  KattisTest() {
    base_ = {{"problem.yaml", ""},           {"data/sample/1.in", "1\n"},
             {"data/sample/1.ans", "2\n"},   {"data/secret/a/1.in", "3\n"},
             {"data/secret/a/1.ans", "4\n"}, {"data/secret/b/1.in", "5\n"},
             {"data/secret/b/1.ans", "6\n"}};
  }

  static std::string ValidatorTestsText(const Task& task) {
    return absl::StrJoin(task.validator_tests, " ", [](std::string* text, const ValidatorTest& t) {
      absl::StrAppend(text, t.test.name, t.output ? " output" : " input", t.is_valid ? "+" : "-");
    });
  }

  const std::string new_format_ = "problem_format_version: 2025-09\n";
};

TEST_F(KattisTest, HasTheLegacyDefaults) {
  const Task task = Read({});
  const v1::Problem& problem = task.description;
  EXPECT_EQ(problem.format(), "kattis");
  EXPECT_EQ(Words(problem.tests()), "sample/1 secret/a/1 secret/b/1");
  EXPECT_EQ(GroupText(task.groups),
            ":sum,worst(sample:sum,worst(0=0) secret:sum,worst(secret/a:sum,worst(1=0) "
            "secret/b:sum,worst(2=0)))");
  EXPECT_FALSE(problem.limits().has_cpu_time() || problem.has_scoring());
  EXPECT_EQ(problem.limits().memory_bytes(), 2048 * kMiB);
  EXPECT_EQ(problem.limits().output_bytes(), 8 * kMiB);
  EXPECT_EQ(problem.comparison().mode(), v1::Comparison::MODE_KATTIS);
  ASSERT_EQ(problem.samples_size(), 1);
  EXPECT_EQ(problem.samples(0).input() + problem.samples(0).answer(), "1\n2\n");
  EXPECT_EQ(task.time_rules.fast_factor, 5);
  EXPECT_EQ(task.substitutes.at("python"), "pypy");
  EXPECT_FALSE(task.has_validator || task.has_generator);
  EXPECT_EQ(Read({{"problem.yaml", new_format_}}).time_rules.fast_factor, 2);
}

TEST_F(KattisTest, IncludedFilesAreHarnessesByLanguage) {
  const Task task = Read({{"include/default/words.txt", ""},
                          {"include/default/a.h", "replaced"},
                          {"include/python3/main.py", "1"},
                          {"include/python3/__main__.py", "2"},
                          {"include/cpp/a.h", "same"},
                          {"include/cpp/b.h", "own"},
                          {"attachments/a.h", "same"},
                          {"attachments/b.h", "other"}});
  EXPECT_TRUE(task.description.has_harness() && task.description.languages().empty());
  EXPECT_EQ(task.harnesses.Find("pypy", "")->entry_point, "__main__.py");
  EXPECT_EQ(Words(task.harnesses.Find("cpp17", "cpp")->public_files), "a.h");
  EXPECT_EQ(task.harnesses.Find("rust", "")->files.size(), 2);
  EXPECT_TRUE(task.harnesses.Find("rust", "")->files.contains("words.txt"));
  EXPECT_TRUE(task.harnesses.Find("cpp", "")->files.contains("words.txt"));
}

TEST_F(KattisTest, AnInvalidNameIsRefusedOnlyAmongFilesThatProgramsGet) {
  EXPECT_FALSE(Read({{"problem_statement/figure.files/image 1.png", ""}}).tests.empty());
  ExpectRefusals({{{{"data/secret/a/1.files/a b", ""}}, "programs may need it"}});
}

TEST_F(KattisTest, APythonDriverShowsTheNameOfTheSolution) {
  const Task task = Read({{"include/python3/grader.py", "import sys\nimport cookies\n"},
                          {"submissions/accepted/a.py", ""},
                          {"submissions/accepted/cookies.py", ""}});
  const Harness& harness = *task.harnesses.Find("python", "");
  EXPECT_EQ(harness.entry_point + " " + harness.solution_file, "grader.py cookies.py");
  EXPECT_THAT(Words(Read({{"include/python3/grader.py", ""}}).left_out),
              testing::HasSubstr("grader.py is not started"));
}

TEST_F(KattisTest, AStaticTestIsTheFirstOfItsGroup) {
  const auto with = [&](const std::string& settings) {
    return FileTexts{{"problem.yaml", new_format_ + "type: scoring"},
                     {"static_validator/v.py", ""},
                     {"data/secret/test_group.yaml", settings}};
  };
  const Task task = Read(with("static_validation_score: 20"));
  EXPECT_EQ(Words(task.description.tests()), "sample/1 secret/(source) secret/a/1 secret/b/1");
  EXPECT_EQ(GroupText(task.groups.members[1]), "secret:sum,any,all(1=20 2=40 3=40)");
  FileTexts without_validator = with("static_validation_score: 20");
  without_validator.erase("static_validator/v.py");
  ExpectRefusals({{with("static_validation_score: 101"), "it is more than max_score"},
                  {with("static_validation_score: pass-fail"), "a number in any other"},
                  {with("static_validator_args: [a]"), "it needs static_validation_score"},
                  {without_validator, "there is no static_validator/"}});
}

TEST_F(KattisTest, ReadsTheSettingsOfTheNewFormat) {
  const Task task = Read({{"problem.yaml", new_format_ + R"(type: [interactive, multi-pass]
name: {de: Hallo, en: Hello}
languages: [cpp, python3]
constants: {n: 5}
limits: {time_limit: 1.5, memory: 100, code: 2, time_resolution: 0.5, validation_passes: 3,
         time_multipliers: {ac_to_time_limit: 3}})"},
                          {"output_validator/a.cpp", ""},
                          {"output_validator/b.h", ""},
                          {"data/secret/a/1.yaml", "args: [x, '{{n}}']"}});
  EXPECT_EQ(task.description.title(), "Hello");
  EXPECT_EQ(FromProto(task.description.limits().cpu_time()), absl::Milliseconds(1500));
  EXPECT_EQ(task.description.limits().memory_bytes(), 100 * kMiB);
  EXPECT_EQ(task.max_source_bytes.value(), 2048);
  EXPECT_EQ(task.time_rules.step * task.time_rules.fast_factor, absl::Milliseconds(1500));
  EXPECT_EQ(task.passes, 3);
  EXPECT_EQ(
      Words(std::vector(task.description.languages().begin(), task.description.languages().end())),
      "cpp pypy python");
  EXPECT_EQ(Words(task.tests.at(1).settings.arguments), "x 5");
  EXPECT_EQ(task.programs.interactor.value().files.size(), 2);
  EXPECT_TRUE(task.description.interactive() && task.programs.checkers.empty());
  EXPECT_EQ(task.description.samples_size(), 0);
}

TEST_F(KattisTest, TakesDomjudgesTimeLimitUnlessProblemYamlHasOne) {
  const auto seconds = [&](const FileTexts& changes) {
    return Read(changes).description.limits().cpu_time().seconds();
  };
  EXPECT_EQ(seconds({{"domjudge-problem.ini", "timelimit = '4'\n"}}), 4);
  EXPECT_EQ(seconds({{"domjudge-problem.ini", "timelimit=4"}, {".timelimit", "3\n"}}), 3);
  EXPECT_EQ(seconds({{"problem.yaml", "limits: {time_limit: 2}"}, {".timelimit", "3"}}), 2);
}

TEST_F(KattisTest, TestsInheritFlagsFromTheirFolders) {
  const Task task = Read({{"problem.yaml", "validator_flags: case_sensitive"},
                          {"data/secret/testdata.yaml",
                           "output_validator_flags: float_tolerance 1\ninput_validator_flags: n=9"},
                          {"data/secret/b/testdata.yaml", "output_validator_flags: ''"}});
  const auto flags = [&](int test) {
    return task.tests.at(test).settings.comparison.value().kattis_flags();
  };
  EXPECT_EQ(flags(0), "case_sensitive");
  EXPECT_EQ(flags(1), "case_sensitive float_tolerance 1");
  EXPECT_EQ(flags(2), "case_sensitive");
  EXPECT_EQ(task.description.comparison().kattis_flags(), flags(1));
  EXPECT_EQ(Words(task.tests[2].settings.validator_arguments.at("")), "n=9");
}

TEST_F(KattisTest, FindsProgramsAndTheirTestsAndSaysWhatItLeavesOut) {
  const Task task = Read({{"problem.yaml", "validation: custom"},
                          {"output_validators/c/run", ""},
                          {"input_validators/old.py", "#!/usr/bin/python2\n"},
                          {"input_validators/v.ctd", ""},
                          {"data/extra/1.in", ""},
                          {"data/invalid_input/1.in", "\xFF"},
                          {"data/valid_output/1.in", ""},
                          {"data/valid_output/1.ans", ""},
                          {"data/valid_output/1.out", ""}});
  EXPECT_TRUE(task.description.has_checker() && task.has_validator);
  EXPECT_EQ(Words(task.programs.checkers.at(0).languages), "script");
  EXPECT_EQ(Words(task.programs.validators.at(0).languages), "python2");
  EXPECT_EQ(Words(task.left_out),
            "input_validators/v.ctd is not run: its format is not supported "
            "data/extra/ is not run: it is neither sample nor secret");
  EXPECT_EQ(task.tests.size(), 3);
  // The invalid input is left to the validator that cannot run.
  EXPECT_EQ(ValidatorTestsText(task),
            "sample/1 output+ valid_output/1 output+ valid_output/1 input+");
  EXPECT_EQ(ValidatorTestsText(Read({{"data/invalid_input/1.in", "\xFF"}})),
            "invalid_input/1 input-");
}

TEST_F(KattisTest, ReadsLegacyGrading) {
  const Task task = Read(
      {{"problem.yaml", "type: scoring"},
       {"data/testdata.yaml", "range: 0 100\ngrader_flags: ignore_sample"},
       {"data/secret/testdata.yaml",
        "on_reject: continue\ngrader_flags: first_error accept_if_any_accepted"},
       {"data/secret/a/testdata.yaml", "on_reject: break\naccept_score: 30\ngrader_flags: min"},
       {"data/secret/b/testdata.yaml", "accept_score: 70\ngrader_flags: avg always_accept"}});
  EXPECT_EQ(GroupText(task.groups),
            ":sum,worst(sample:sum,worst,uncounted(0=1) "
            "secret:sum,any,all(secret/a:min,worst(1=30) secret/b:mean,always,all(2=70)))");
  EXPECT_EQ(task.description.scoring().max_score(), 100);
}

TEST_F(KattisTest, ReadsScoreAggregation) {
  const Task task = Read({{"problem.yaml", new_format_ + "type: scoring"},
                          {"data/secret/a/test_group.yaml", "max_score: 30"},
                          {"data/secret/b/test_group.yaml",
                           "max_score: 70\nscore_aggregation: sum\nrequire_pass: secret/a"},
                          {"data/secret/b/2.in", ""},
                          {"data/secret/b/2.ans", ""}});
  EXPECT_EQ(GroupText(task.groups),
            ":sum(sample:sum,uncounted(0=0) secret:sum,any,all(secret/a:30 or 0(1=0) "
            "secret/b:sum,any,all,needs secret/a(2=35 3=35)))");
  EXPECT_EQ(task.description.scoring().max_score(), 100);
  EXPECT_EQ(task.tests.at(1).settings.points, TestSettings::Points::kForbidden);
  EXPECT_EQ(task.tests.at(2).settings.full_score.value(), 35);
}

TEST_F(KattisTest, GroupsKeepTheirScoresBelowAPassFailSecretAndNeedNoSample) {
  const Task task = Read({{"problem.yaml", new_format_ + "type: scoring"},
                          {"data/sample/1.in", kAbsent},
                          {"data/sample/1.ans", kAbsent},
                          {"data/secret/test_group.yaml", "score_aggregation: pass-fail"},
                          {"data/secret/a/test_group.yaml", "max_score: 30\nrequire_pass: sample"},
                          {"data/secret/b/test_group.yaml", "max_score: 70"}});
  EXPECT_EQ(GroupText(task.groups),
            ":sum(secret:100 or 0(secret/a:30 or 0(0=0) secret/b:70 or 0(1=0)))");
}

TEST_F(KattisTest, NotesWhatGivesWayAndAMaximumOutOfReach) {
  const Task task = Read({{"problem.yaml", new_format_ + "type: scoring"},
                          {"data/testdata.yaml", ""},
                          {"data/secret/a/test_group.yaml", "max_score: 30"},
                          {"data/secret/b/test_group.yaml", "max_score: 60"}});
  EXPECT_EQ(Words(task.left_out), "secret has a max_score of 100, and its groups give only 90");
  const Task both = Read({{"problem.yaml", "validation: custom"},
                          {"output_validator/a.py", ""},
                          {"output_validators/b.py", ""}});
  EXPECT_EQ(Names(both.programs.checkers), "output_validators/b.py");
  EXPECT_EQ(Words(both.left_out), "output_validator/ gives way to output_validators/");
}

TEST_F(KattisTest, RefusesPatternsThatTakeTooLongToMatch) {
  std::string yaml = "? '{" + std::string(40, ',') + "}{,,,,,,,,,}{,,,,,,,,,}";
  yaml += std::string(100'000, 'x') + "'\n: {}";
  ExpectRefusals({{{{"submissions/accepted/a.c", ""},
                    {"submissions/accepted/b.c", ""},
                    {"submissions/submissions.yaml", yaml}},
                   "its patterns need more than 10000000 steps"}});
}

TEST_F(KattisTest, ExpectsOfSolutionsWhatTheirFoldersSay) {
  for (const char* name : {"accepted/a.py", "accepted/b.cpp", "other/c.py", "wrong_answer/d.py"}) {
    base_[absl::StrCat("submissions/", name)] = "";
  }
  const Task legacy = Read({});
  EXPECT_EQ(SolutionsText(legacy), "a.py* A//, b.cpp* A//, c.py, d.py WO//");
  EXPECT_EQ(Names(legacy.programs.references),
            "submissions/accepted/b.cpp submissions/accepted/a.py");
  const Task task = Read({{"problem.yaml", new_format_},
                          {"submissions/submissions.yaml",
                           "accepted/a.py: {use_for_time_limit: false}\n"
                           "'{other,none}': {permitted: [AC, TLE], secret/b: {required: [TLE]}}"}});
  EXPECT_EQ(SolutionsText(task), "a.py /AP/ //, b.cpp* /AP/, c.py /APT/ //T, d.py* /APWO/WO");
  EXPECT_EQ(Words(task.solutions.at(2).expectations.at(1).tests.value()), "2");
}

TEST_F(KattisTest, RefusesSettingsByName) {
  const auto yaml = [](const std::string& text) { return FileTexts{{"problem.yaml", text}}; };
  ExpectRefusals({
      {yaml("name: x\nlimit: 1"),
       "problem.yaml, line 2: limit: this key is unknown or not supported; did you mean limits?"},
      {yaml("source:\n  name: x\n  type: scoring"), "line 3: type: it is below source"},
      {yaml("grading: {}\nscoring: {}"), "scoring: grading is its other name"},
      {{{"data/testdata.yaml", "output_validator_flags: {name: a, flags: b}"}},
       "choosing a validator by name is not supported"},
      {yaml("a: [b"), "problem.yaml, line "},
      {yaml("text"), "problem.yaml: expected lines of the form KEY: VALUE"},
      {yaml("problem_format_version: 2099"), "\"2099\" is not supported"},
      {yaml("type: [pass-fail, scoring]"), "it cannot be both pass-fail and scoring"},
      {yaml("grading: {objective: best}"), "objective: expected min or max"},
      {yaml("grading: {score: 1}"), "score: this key is unknown"},
      {yaml("grading: {range: 5 1}"), "range: expected two numbers, the lower one first"},
      {yaml("limits: {time_multipliers: {ac_to_tle: 2}}"), "ac_to_tle: this key is unknown"},
      {yaml("constants: {n: {tex: 1}}"), "n: it needs the key value"},
      {yaml(std::string("a\0", 2)), "problem.yaml: it holds NUL bytes"},
      {yaml("type: essay"), "type: \"essay\" is not supported"},
      {yaml("type: submit-answer interactive"), "submit-answer goes with neither"},
      {yaml("limits: {memory: lots}"), "memory: it is \"lots\", expected a number from 1 to 65536"},
      {yaml("limits: {compilation_time: 61}"),
       "compilation_time: it is more than compilers get here"},
      {yaml("limits: {output: 1025}"), "its output limit is 1074790400 bytes"},
      {yaml("validation: custom"), "problem.yaml asks for an output validator"},
      {yaml("validator_flags: nonsense"), "the validator flags of data/sample/1.in"},
      {{{".timelimit", "0"}}, ".timelimit: the time limit is \"0\""},
      {{{"domjudge-problem.ini", "special_run=x"}}, "special_run is not supported"},
      {{{"submissions/accepted/a.py", ""},
        {"submissions/submissions.yaml", "accepted: {permitted: [OK]}"}},
       "permitted: expected some of AC"},
  });
}

TEST_F(KattisTest, RefusesFilesByName) {
  ExpectRefusals({
      {{{"problem.yaml", kAbsent}, {"Problem.yml", ""}}, "to be read, it must be problem.yaml"},
      {{{"data/secret/testdata.yaml.txt", ""}}, "it must be data/secret/testdata.yaml"},
      {{{"data/secret/B.IN", ""}}, "it must be data/secret/B.in"},
      {{{"data/secret/a/1.yml", ""}}, "it must be data/secret/a/1.yaml"},
      {{{"data/test-group.yaml", ""}}, "it must be data/test_group.yaml"},
      {{{"data/secret/test_data.yaml", ""}}, "it must be data/secret/testdata.yaml"},
      {{{"Output Validator/a.py", ""}}, "it must be output_validator/a.py"},
      {{{"output_validator/my check.py", ""}}, "my check.py: the format does not allow that name"},
      {{{"problem.yaml", new_format_}, {"output_validator/README", ""}}, "has no program in a"},
      {{{"graders/a/a.py", ""}, {"graders/b/b.py", ""}}, "graders/ has several programs"},
      {{{"include/a.h", ""}}, "include/a.h: it belongs in include/default/"},
      {{{"include/cpp/a b.h", ""}}, "programs may need it"},
      {{{"static_validator/a.py", ""}},
       "static_validator/ needs one program, and a 2025-09 problem"},
      {{{"output_validators/c.py", ""}}, "problem.yaml does not say validation: custom"},
      {{{"problem.yaml", "validation: custom interactive"},
        {"output_validators/a.py", ""},
        {"output_validators/b.py", ""}},
       "only one can interact"},
      {{{"data/secret/a/1.ans", kAbsent}}, "data/secret/a/1.in: this input has no answer"},
      {{{"data/secret/a/1.in", kAbsent}}, "data/secret/a/1.ans: this answer has no input"},
      {{{"data/1.in", ""}}, "data/1.in: a test belongs in data/sample/ or data/secret/"},
      {{{"data/secret/a/2.files/x.txt", ""}}, "2.files: these files have no input"},
  });
  ExpectRefused(folder_.Write("empty", {{"problem.yaml", ""}}),
                "data/secret/ is missing, or has no tests");
}

TEST_F(KattisTest, RefusesScoringThatItCannotFollow) {
  const std::string old_file = "data/secret/testdata.yaml";
  ExpectRefusals(
      {{{{old_file, "grader_flags: always_accept"}},
        "always_accept is supported only with type: scoring"},
       {{{old_file, "grading: custom"}}, "custom is supported only with type: scoring"}});
  base_["problem.yaml"] = "type: scoring";
  ExpectRefusals(
      {{{{old_file, "grading: custom"}}, "graders/ has no program"},
       {{{old_file, "grader_flags: best"}}, "\"best\" is not a flag of the default grader"}});
  base_["problem.yaml"] = new_format_ + "type: scoring";
  const std::string file = "data/secret/a/test_group.yaml";
  ExpectRefusals(
      {{{{file, ""}}, "max_score: a pass-fail group needs one"},
       {{{file, "max_score: 1"}}, "secret has both groups and tests outside them"},
       {{{file, "score_aggregation: sum"}}, "an output validator has to give the scores"},
       {{{file, "score_aggregation: max"}}, "expected pass-fail, sum or min"},
       {{{file, "max_score: 1\nrequire_pass: secret/b"}}, "\"secret/b\" is not an earlier group"}});
}

TEST_F(KattisTest, RefusesYamlThatIsTooLarge) {
  ExpectRefusals({{{{"problem.yaml", std::string((16 * kMiB) + 1, ' ')}},
                   "problem.yaml: it is larger than the limit of 16 MiB"}});
}

TEST_F(KattisTest, IgnoresTheNamesThatTheFormatDoesAndWhatIsNoProgram) {
  const Task task = Read({{"data/secret/-old.in", ""},
                          {"data/secret/1 (copy).ans", ""},
                          {"data/secret/Thumbs.db", ""},
                          {"submissions/accepted/README", ""},
                          {"submissions/accepted/a.c~", ""},
                          {"submissions/accepted/b.c++", ""}});
  EXPECT_EQ(task.tests.size(), 3);
  EXPECT_EQ(Names(task.programs.references), "submissions/accepted/b.c++");
  EXPECT_THAT(task.left_out, testing::ElementsAre(testing::StartsWith("data/secret/-old.in is ig"),
                                                  testing::HasSubstr("a.c~ is ignored"),
                                                  testing::HasSubstr("README is not run")));
}

TEST_F(KattisTest, StartsAFolderFromTheMainFileOfItsCommonestLanguage) {
  const std::pair<const char*, const char*> rows[] = {{"a.py b.cc", "b.cc"},
                                                      {"a.sh b.sh c.py", "c.py"},
                                                      {"a.cc b.py c.py", "b.py"},
                                                      {"a.py main.h Main.py", "Main.py"},
                                                      {"__init__.py __main__.py", "__main__.py"},
                                                      {"a/lib.py v.py notes.txt", "v.py"}};
  for (const auto& [names, main] : rows) {
    FileTexts files = {{"problem.yaml", new_format_}};
    for (const std::string& name : SplitWords(names)) files["output_validator/" + name] = "";
    EXPECT_EQ(Read(files).programs.checkers.at(0).main, main);
  }
}

TEST_F(KattisTest, AnInteractiveTestNeedsNoAnswer) {
  const Task task = Read({{"problem.yaml", "validation: custom interactive"},
                          {"output_validators/i.py", ""},
                          {"data/secret/a/1.ans", kAbsent}});
  EXPECT_EQ(TextOf(task.files->Open(task.tests.at(1).answer.value(), {}).value()), "");
}

TEST_F(KattisTest, ShowsAndChecksWhatReplacesASample) {
  base_["problem.yaml"] = new_format_;
  base_["output_validator/v.py"] = "";
  const auto shown = [&](const FileTexts& changes) {
    const Task task = Read(changes);
    const v1::Sample& sample = task.description.samples(0);
    return absl::StrCat(sample.input(), sample.answer(), ValidatorTestsText(task));
  };
  EXPECT_EQ(shown({}), "1\n2\nsample/1 output+");
  EXPECT_EQ(shown({{"data/sample/1.out", "o "}}), "1\no sample/1 output+");
  EXPECT_EQ(shown({{"data/sample/1.in.statement", "i "}, {"data/sample/1.ans.statement", "a"}}),
            "i a");
}

TEST_F(KattisTest, TheOldestGradingKeysOverrideTestdataYaml) {
  const Task task =
      Read({{"problem.yaml",
             "type: scoring\ngrading: {on_reject: grade, accept_score: 25, range: 0 75}"},
            {"data/testdata.yaml", "on_reject: break\naccept_score: 1\ngrader_flags: no_errors"}});
  EXPECT_EQ(GroupText(task.groups.members.at(0)), "sample:sum,worst,all(0=25)");
  EXPECT_EQ(task.description.scoring().max_score(), 75);
  EXPECT_EQ(task.groups.members[0].score_range, std::pair(0.0, 75.0));
}

TEST_F(KattisTest, APassFailProblemFollowsOnRejectAndIgnoreSample) {
  const Task task =
      Read({{"data/testdata.yaml", "on_reject: continue\ngrader_flags: ignore_sample"}});
  EXPECT_EQ(GroupText(task.groups.members.at(0)), "sample:sum,worst,all,uncounted(0=0)");
  EXPECT_FALSE(task.description.has_scoring());
}

TEST_F(KattisTest, SaysWhereACheckerMayGivePoints) {
  using enum TestSettings::Points;
  const std::tuple<std::string, TestSettings::Points, TestSettings::Points> rows[] = {
      {"validation: custom", kIgnored, kIgnored},
      {"validation: custom\ntype: scoring", kOptional, kOptional},
      {"validation: custom score\ntype: scoring", kRequired, kRequired},
      {new_format_, kForbidden, kForbidden},
      {new_format_ + "type: scoring", kIgnored, kOptional}};
  for (const auto& [yaml, sample, secret] : rows) {
    const Task task = Read({{"problem.yaml", yaml}, {"output_validators/v.py", ""}});
    EXPECT_EQ(task.tests.at(0).settings.points, sample) << yaml;
    EXPECT_EQ(task.tests.at(1).settings.points, secret) << yaml;
  }
}

TEST_F(KattisTest, ListsTheRulesThatAPackageBreaks) {
  const std::string scoring = new_format_ + "type: scoring";
  const std::string a = "data/secret/a/test_group.yaml";
  const std::string b = "data/secret/b/test_group.yaml";
  const std::pair<FileTexts, const char*> rows[] = {
      {{{"data/testdata.yaml", "accept_score: 2"}}, "accept_score: it needs type: scoring"},
      {{{"problem.yaml", new_format_}, {a, "max_score: 2"}}, "max_score: it needs type: scoring"},
      {{{"problem.yaml", scoring}, {"data/sample/test_group.yaml", "max_score: 2"}},
       "only for secret"},
      {{{"data/secret/c/testdata.yaml", ""}}, "data/secret/c/ has no tests"},
      {{{"problem.yaml", scoring},
        {"output_validator/v.py", ""},
        {a, "score_aggregation: sum"},
        {b, "max_score: 1"}},
       "secret/a has no max_score, and secret has one"},
      {{{"problem.yaml", scoring}, {"data/testdata.yaml", ""}}, "scored by the legacy rules"},
      {{{"problem.yaml", scoring},
        {"data/secret/test_group.yaml", "score_aggregation: pass-fail"},
        {a, "{max_score: 1, score_aggregation: min}"}},
       "secret is pass-fail, and secret/a is not"},
      {{{"problem.yaml", scoring},
        {a, "{max_score: 1, score_aggregation: min}"},
        {b, "{max_score: 1, require_pass: secret/a}"}},
       "\"secret/a\" is not a pass-fail group"}};
  EXPECT_THAT(Read({}).broken_rules, testing::IsEmpty());
  for (const auto& [changes, rule] : rows) {
    EXPECT_THAT(Read(changes).broken_rules, testing::ElementsAre(testing::HasSubstr(rule)));
  }
}

TEST_F(KattisTest, FindsTheTestsOnWhichASolutionBoundsTheTimeLimit) {
  const std::tuple<const char*, const char*, const char*> rows[] = {
      {"accepted", "{}", "0 1 2/"},
      {"wrong_answer", "{use_for_time_limit: True}", "0 1 2/"},
      {"run_time_error", "{secret/b: {use_for_time_limit: False}}", "0 1/"},
      {"time_limit_exceeded", "{}", "/0 1 2"},
      {"time_limit_exceeded", "{use_for_time_limit: false}", "/"},
      {"brute_force", "{}", "/"},
      {"rejected", "{sample: {permitted: [AC]}, secret/b: {required: [TLE]}}", "0/2"},
      {"rejected", "{sample: {permitted: [AC], use_for_time_limit: no}}", "/"},
      {"other", "{sample: {use_for_time_limit: lower}, secret: {use_for_time_limit: upper}}",
       "0/1 2"}};
  for (const auto& [label, rules, expected] : rows) {
    const Task task = Read({{"problem.yaml", new_format_},
                            {absl::StrCat("submissions/", label, "/a.c"), ""},
                            {"submissions/submissions.yaml", absl::StrCat("'*/a.c': ", rules)}});
    std::string text = Words(task.solutions.at(0).fast_tests) + "/";
    for (const std::vector<int>& tests : task.solutions[0].slow_tests) text += Words(tests);
    EXPECT_EQ(text, expected) << label << rules;
  }
}

TEST_F(KattisTest, MarginsBindOnlyInTheNewFormatWithoutDomjudgesLimit) {
  EXPECT_FALSE(Read({}).time_rules.are_binding);
  EXPECT_TRUE(Read({{"problem.yaml", new_format_}}).time_rules.are_binding);
  EXPECT_FALSE(Read({{"problem.yaml", new_format_}, {".timelimit", "1"}}).time_rules.are_binding);
}

TEST_F(KattisTest, AScoreInAPatternIsThatOfEachGroupAndAnUnusedPatternIsNoted) {
  const Task task =
      Read({{"problem.yaml", new_format_ + "type: scoring"},
            {"data/secret/a/test_group.yaml", "max_score: 30"},
            {"data/secret/b/test_group.yaml", "max_score: 70"},
            {"submissions/x/a.c", ""},
            {"submissions/submissions.yaml", "x: {'secret/{ a, b }': {score: 0}}\ny: {}"}});
  std::vector<std::string> scopes;
  for (const Expectation& rule : task.solutions.at(0).expectations) {
    if (rule.score) scopes.push_back(rule.scope);
  }
  EXPECT_EQ(Words(scopes), "secret/a secret/b");
  EXPECT_EQ(Words(task.left_out), "submissions/submissions.yaml, line 2: y: it matches nothing");
}

TEST_F(KattisTest, TakesTheSeededCommandsOfGeneratorsYaml) {
  const Task task = Read({{"generators/gen.py", ""},
                          {"generators/generators.yaml",
                           "data:\n  secret:\n    data:\n"
                           "      - fixed: gen.py 7\n"
                           "      - small: gen.py {seed} 'a b'\n"
                           "      - group: {data: [{x: {generate: 'gen.py --seed={seed:2} "
                           "{count}', count: [5, 6]}}]}\n"
                           "      - lost: other.py {seed}\n"
                           "  invalid_input: {data: {bad: 'gen.py {seed} -1'}}\n"}});
  ASSERT_EQ(task.programs.seeded_calls.size(), 3);
  EXPECT_THAT(task.programs.seeded_calls[0].arguments, testing::ElementsAre("{seed}", "a b"));
  EXPECT_THAT(task.programs.seeded_calls[1].arguments, testing::ElementsAre("--seed={seed}", "5"));
  EXPECT_THAT(task.programs.seeded_calls[2].arguments, testing::ElementsAre("--seed={seed}", "6"));
  EXPECT_THAT(task.left_out,
              testing::ElementsAre(testing::HasSubstr("generators/other.py is missing")));
}

}  // namespace
}  // namespace assay
