// subtasks.json of a TPS task, and its tests: stored in tests/, or made as gen/data says.

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "server/formats/code.h"
#include "server/formats/settings.h"
#include "server/formats/tps/test_plan.h"
#include "server/formats/tps/tps.h"
#include "server/text/command_line.h"
#include "server/text/decode.h"
#include "server/text/escape.h"

namespace assay {

namespace {

constexpr const char* kMapping = "tests/mapping";
constexpr const char* kGenData = "gen/data";

class TpsTestReader {
 public:
  TpsTestReader(PackageFiles& files, Settings json, Task& task)
      : files_(files), json_(std::move(json)), task_(task), programs_(task.programs) {}

  absl::Status Read() {
    ASSIGN_OR_RETURN(const TestPlan plan, ReadPlan());
    ASSIGN_OR_RETURN(global_calls_, ReadValidators(json_, "global_validators", ""));
    task_.usual_settings = {.validator_calls = global_calls_, .full_score = 1};
    for (const TestPlan::Test& planned : plan.tests) {
      Test& test =
          task_.tests.emplace_back(Test{.name = planned.name, .settings = task_.usual_settings});
      RETURN_IF_ERROR(InContext("test " + planned.name, ReadData(planned.command, test)));
    }
    const Settings subtasks = json_.Map("subtasks");
    for (const auto& [name, tests] : plan.subtasks) {
      if (!subtasks.Has(name))
        json_.Fail("subtasks", Quote(name) + " has tests, and is not listed");
    }
    std::vector<std::string> names = subtasks.Keys();
    std::ranges::stable_sort(names, {}, [&](const std::string& name) {
      return subtasks.Map(name).Number("index", 0, 1e6);
    });
    task_.groups = {.verdicts = Group::Verdicts::kAlwaysAccept, .stop_at_failure = false};
    for (const std::string& name : names) {
      const auto tests = plan.subtasks.find(name);
      if (tests != plan.subtasks.end() && !tests->second.empty()) {
        RETURN_IF_ERROR(ReadSubtask(name, subtasks.Map(name), tests->second));
      } else if (subtasks.Map(name).Number("score", 0, 1e9) > 0) {
        subtasks.Fail(name, "it has points and no tests");
      }
    }
    if (task_.groups.members.empty()) json_.Fail("subtasks", "none has a test");
    return json_.status();
  }

 private:
  absl::StatusOr<TestPlan> ReadPlan() {
    if (files_.Has(kMapping)) {
      ASSIGN_OR_RETURN(const std::string text, files_.ReadSettings(kMapping));
      return InContext(kMapping, ParseMapping(text));
    }
    if (!files_.Has(kGenData)) {
      return absl::InvalidArgumentError(
          "it has neither tests/mapping nor gen/data; run tps gen, or the script that prints "
          "gen/data");
    }
    for (const auto& [name, text] : {std::pair("gen/input.header", &programs_.input_header),
                                     std::pair("gen/input.footer", &programs_.input_footer)}) {
      ASSIGN_OR_RETURN(*text, files_.Has(name) ? files_.ReadSettings(name) : std::string());
    }
    ASSIGN_OR_RETURN(const std::string text, files_.ReadSettings(kGenData));
    return InContext(kGenData, ParseGenData(text, task_.description.output_only()));
  }

  absl::Status ReadData(const std::vector<std::string>& command, Test& test) {
    // A manager that decides alone reads no answer.
    if (programs_.interactor && programs_.checkers.empty()) test.answer = files_.UseEmpty();
    if (command.empty()) {
      const std::string stem = "tests/" + test.name;
      ASSIGN_OR_RETURN(test.input, files_.Use(stem + ".in", PackageFiles::Form::kText));
      if (test.answer || !files_.Has(stem + ".out")) return absl::OkStatus();
      ASSIGN_OR_RETURN(test.answer, files_.Use(stem + ".out", PackageFiles::Form::kText));
    } else if (command[0] == "manual" || command[0] == "copy") {
      if (command.size() != 2) return absl::InvalidArgumentError(command[0] + " takes one file");
      const Path folder = command[0] == "manual" ? "gen/manual" : "gen";
      ASSIGN_OR_RETURN(test.input, ReadWrittenInput((folder / command[1]).lexically_normal()));
    } else {
      ASSIGN_OR_RETURN(test.input, ReadGeneratorCall(command));
    }
    return absl::OkStatus();
  }

  absl::StatusOr<StoredFile> ReadWrittenInput(const std::string& name) {
    ASSIGN_OR_RETURN(StoredFile stored, files_.Use(name, PackageFiles::Form::kText));
    if (programs_.input_header.empty() && programs_.input_footer.empty()) return stored;
    if (const auto known = framed_.find(stored.hash); known != framed_.end()) return known->second;
    ASSIGN_OR_RETURN(const std::string text, files_.ReadUsed(stored));
    return framed_[stored.hash] =
               files_.UseMade(absl::StrCat(programs_.input_header, text, programs_.input_footer));
  }

  // The position of a program in `programs`, to which it is added on first use.
  absl::StatusOr<size_t> FindOrRead(const std::string& name, std::vector<Code>& programs) {
    const size_t position = std::ranges::find(programs, name, &Code::name) - programs.begin();
    if (position == programs.size()) {
      ASSIGN_OR_RETURN(programs.emplace_back(), ReadTpsCode(files_, name));
    }
    return position;
  }

  absl::StatusOr<GeneratorCall> ReadGeneratorCall(const std::vector<std::string>& command) {
    for (const char* extension : {".sh", ".py", ".cpp"}) {
      const std::string name = absl::StrCat("gen/", command[0], extension);
      if (!files_.Has(name)) continue;
      GeneratorCall call = {.arguments = {command.begin() + 1, command.end()}};
      ASSIGN_OR_RETURN(call.generator, FindOrRead(name, programs_.generators));
      // Generators run in gen/, and may read a file that an argument names.
      for (const std::string& argument : call.arguments) {
        const std::string file = Path(argument).lexically_normal();
        if (!files_.Has("gen/" + file)) continue;
        ASSIGN_OR_RETURN(programs_.generators[call.generator].resources[file],
                         files_.Use("gen/" + file, PackageFiles::Form::kRaw));
      }
      return call;
    }
    return absl::InvalidArgumentError("gen/ has no generator " + Quote(command[0]) +
                                      " in .cpp, .py or .sh");
  }

  absl::StatusOr<std::vector<ValidatorCall>> ReadValidators(const Settings& json,
                                                            const std::string& key,
                                                            const std::string& subtask) {
    std::vector<ValidatorCall> calls;
    for (const std::string& command : json.Words(key).value_or(SplitWords(""))) {
      ASSIGN_OR_RETURN(std::vector<std::string> words,
                       InContext(json.Describe(key, command), SplitCommand(command)));
      if (words.empty()) continue;
      for (std::string& word : words) absl::StrReplaceAll({{"{subtask}", subtask}}, &word);
      if (!Path(words[0]).has_extension()) {
        task_.left_out.push_back(
            json.Describe(key, Quote(command) + " is not run: it is no source in validator/"));
        continue;
      }
      calls.push_back({.arguments = {words.begin() + 1, words.end()}});
      ASSIGN_OR_RETURN(calls.back().validator,
                       FindOrRead("validator/" + words[0], programs_.validators));
    }
    return calls;
  }

  absl::Status ReadSubtask(const std::string& name, const Settings& json,
                           const std::vector<int>& tests) {
    if (!json.Has("score")) json.Fail("score", name + " needs one");
    Group& group = task_.groups.members.emplace_back(
        Group{.name = name,
              .scores = Group::Scores::kMin,
              .factor = json.Number("score", 0, 1e9).value_or(0)});
    v1::Scoring& scoring = *task_.description.mutable_scoring();
    scoring.set_max_score(scoring.max_score() + group.factor);
    ASSIGN_OR_RETURN(std::vector<ValidatorCall> calls,
                     ReadValidators(json_, "subtask_sensitive_validators", name));
    ASSIGN_OR_RETURN(const std::vector<ValidatorCall> own,
                     ReadValidators(json, "validators", name));
    calls.insert(calls.end(), own.begin(), own.end());
    const auto add_calls = [&](TestSettings& settings) {
      for (const ValidatorCall& call : calls) {
        if (std::ranges::count(*settings.validator_calls, call) == 0)
          settings.validator_calls->push_back(call);
      }
    };
    // The files of a task with a grader hold the secrets by which its checker knows the grader.
    const bool is_sample =
        name == "samples" && task_.harnesses.by_language.empty() && !programs_.interactor;
    for (const int test : tests) {
      group.members.push_back({.test = test, .score_if_passed = 1});
      task_.tests[test].is_sample |= is_sample;
      add_calls(task_.tests[test].settings);
    }
    // A new input has to fit the last subtask, which is usually the whole problem.
    task_.usual_settings.validator_calls = global_calls_;
    add_calls(task_.usual_settings);
    return absl::OkStatus();
  }

  PackageFiles& files_;
  const Settings json_;
  Task& task_;
  JuryPrograms& programs_;
  std::vector<ValidatorCall> global_calls_;
  // Written inputs with the header and the footer, by their own hashes.
  std::map<std::string, StoredFile> framed_;
};

}  // namespace

absl::Status ReadTpsTests(PackageFiles& files, Task& task) {
  ASSIGN_OR_RETURN(Settings json, ReadJsonSettings(files, "subtasks.json", task.left_out));
  return TpsTestReader(files, std::move(json), task).Read();
}

}  // namespace assay
