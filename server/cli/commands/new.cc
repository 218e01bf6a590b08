#include <string>

#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "server/cli/command.h"
#include "server/cli/print.h"
#include "server/os/host.h"
#include "server/task/id.h"

namespace assay {
namespace {

constexpr size_t kLargestTemplate = kMiB;

class New final : public Command {
 public:
  CLI::App& Declare(CLI::App& program) override {
    CLI::App& command = *program.add_subcommand("new", "Scaffold a plugin for a new problem");
    command
        .add_option("ID", id_,
                    "In Assay's checkout one in C++ becomes a built-in problem; "
                    "elsewhere it gets a folder with a Makefile")
        ->required();
    command.add_option("--language", language_, "The plugin's language; cpp by default")
        ->check(CLI::IsMember({"cpp", "python"}));
    return command;
  }

  absl::StatusOr<Exit> Run(Session& /*session*/) override {
    RETURN_IF_ERROR(CheckProblemId(id_));
    const bool in_checkout = language_ == "cpp" && IsFile("solvers/sdk/plugin.bzl");
    const std::string folder =
        in_checkout ? "solvers/" + absl::StrReplaceAll(id_, {{"-", "_"}}) : id_;
    if (!FileStamp(folder).empty()) return absl::AlreadyExistsError(folder + " exists already");
    if (IsFile(InstallPrefix() / "libexec/assay/plugins" / id_)) {
      return absl::AlreadyExistsError(id_ + " is a built-in problem");
    }

    const std::string solver = language_ == "cpp" ? "solver.cc" : "solver.py";
    for (const Path name : {solver.c_str(), in_checkout ? "BUILD" : "Makefile",
                            "solutions/accepted/sum.cpp", "solutions/wrong_answer/overflow.cpp"}) {
      const Path source = InstallPrefix() / "share/assay/scaffold" / (name.filename() += ".in");
      RETURN_IF_ERROR(MakeFolder((folder / name).parent_path()));
      ASSIGN_OR_RETURN(const std::string text, ReadFile(source, kLargestTemplate));
      RETURN_IF_ERROR(WriteFile(
          folder / name,
          absl::StrReplaceAll(text, {{"@ID@", id_}, {"@PREFIX@", InstallPrefix().native()}})));
    }
    Print(absl::StrFormat("Created %s/%s, a small problem to make your own. ", folder, solver));
    Print(in_checkout ? absl::StrFormat("To test it:\n  tools/bazel test //%s/...\n", folder)
                      : absl::StrFormat("To test and use it:\n  make -C %1$s test\n"
                                        "  assay generate %1$s --problems %1$s/plugins\n",
                                        id_));
    return Exit::kDone;
  }

 private:
  std::string id_;
  std::string language_ = "cpp";
};

}  // namespace

std::unique_ptr<Command> NewCommand() { return std::make_unique<New>(); }

}  // namespace assay
