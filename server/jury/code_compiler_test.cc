#include "server/jury/code_compiler.h"

#include <string>

#include "gtest/gtest.h"
#include "server/testing/fake_host.h"
#include "server/testing/status_text.h"
#include "server/testing/tasks.h"

namespace assay {
namespace {

TEST(CodeCompiler, UsesTheFirstLanguageThatWorksOrElseTheExtensions) {
  FakeHost host;
  const CodeCompiler compiler(MakeTask({}), host.tools());
  const auto language_of = [&](const Code& code) {
    const absl::StatusOr<const Language*> language = compiler.LanguageOf(code, {});
    return language.ok() ? (*language)->id() : StatusText(language);
  };
  EXPECT_EQ(language_of({.languages = {"java", "cobol", "pypy", "python"}}), "pypy");
  EXPECT_EQ(language_of({.files = {{"a.h", {}}, {"b.cpp", {}}, {"c.py", {}}}}), "cpp");
  EXPECT_EQ(language_of({.files = {{"b.cpp", {}}, {"c.py", {}}}, .main = "c.py"}), "python");
  EXPECT_EQ(language_of(MakeCode("a.java")), "setup: language java: not installed");
  EXPECT_EQ(language_of(MakeCode("a.cob")), "setup: its language is not offered");
}

TEST(CodeCompiler, FillsInConstantsAndCompilesAgainOnlyIfTheCacheIsLost) {
  FakeHost host;
  Task task = MakeTask({});
  task.constants = {{"{{n}}", "5"}};
  CodeCompiler compiler(task, host.tools());
  Code code = MakeCode("check.cpp", "{{n}}\r\n");
  const std::string data("{{n}}\0\r\n", 8);
  code.files["data"] = {.hash = data};
  host.runner.Script({Exited(0), Exited(0)});
  const Path folder = compiler.Require(code, {}).value().Spec({}).program_folder;
  EXPECT_EQ(TextOf(Content::File(folder / "check.cpp")), "5\n");
  EXPECT_EQ(TextOf(Content::File(folder / "data")), data);
  EXPECT_EQ(StatusText(compiler.Require(code, {})), "ok");
  EXPECT_EQ(host.runner.calls().size(), 1);
  host.folder.Remove("cache");
  EXPECT_TRUE(compiler.Require(code, {}).value().IsIntact());
  EXPECT_EQ(host.runner.calls().size(), 2);
}

}  // namespace
}  // namespace assay
