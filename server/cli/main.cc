#include <openssl/crypto.h>

#include <array>
#include <clocale>
#include <csignal>
#include <cstdio>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/log/initialize.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "server/cli/command.h"
#include "server/cli/print.h"
#include "server/cli/session.h"
#include "server/os/file.h"
#include "server/text/escape.h"
#include "server/text/suggest.h"

namespace assay {
namespace {

// In the order of the help.
constexpr std::array kCommands = {
    ServeCommand,   WorkerCommand,      ProblemsCommand,   SolveCommand,      GenerateCommand,
    GradeCommand,   CompareCommand,     JudgeCommand,      RunCommand,        StressCommand,
    HackCommand,    SubmissionsCommand, ChangesCommand,    CancelCommand,     DeleteCommand,
    TimingsCommand, ExportCommand,      NewCommand,        VerifyCommand,     HardenCommand,
    PackageCommand, UploadCommand,      PutProblemCommand, SetProblemCommand, DeleteProblemCommand,
    TestsCommand,   AddTestCommand,     PutTestCommand,    RemoveTestCommand, RejudgeCommand,
    DoctorCommand,  CalibrateCommand,   LanguagesCommand,  BackupCommand,     PruneCommand,
    CopyCommand};

void AddCommonOptions(CLI::App& app, CommonOptions& options) {
  const std::string group = "COMMON OPTIONS";
  app.add_option("--server", options.server, "Call this server, not the services in this process")
      ->type_name("HOST:PORT")
      ->group(group);
  app.add_option("--data", options.data,
                 "Records and caches; by default $ASSAY_DATA or ~/.local/share/assay")
      ->type_name("DIR")
      ->group(group);
  RefuseEmpty(app.add_option("--database", options.database,
                             "Keep the records in PostgreSQL; or $ASSAY_DATABASE"))
      ->type_name("URL")
      ->group(group);
  const auto add_file = [&](const char* name, Path& file, const char* help) {
    RefuseEmpty(app.add_option(name, file, help))->type_name("FILE")->group(group);
  };
  add_file("--token-file", options.token_file, "The token for --server; or $ASSAY_TOKEN itself");
  add_file("--tls-ca", options.tls.authorities, "Trust only the other ends that these have signed");
  add_file("--tls-cert", options.tls.certificate, "This end's certificate");
  add_file("--tls-key", options.tls.key, "Its key");
  const auto add_folders = [&](const char* name, std::vector<Path>& folders, const char* help) {
    app.add_option_function<std::string>(
           name, [&folders](const std::string& folder) { folders.emplace_back(folder); }, help)
        ->trigger_on_parse()
        ->type_name("DIR")
        ->group(group);
  };
  add_folders("--problems", options.problem_folders, "A folder of more problems; may be repeated");
  add_folders("--link-root", options.link_roots,
              "A folder that packages' symbolic links may lead into");
  add_folders("--languages", options.language_folders, "A folder of more language definitions");
  RefuseEmpty(
      app.add_option("--toolchains", options.toolchains,
                     "Pinned toolchains; by default $ASSAY_TOOLCHAINS or toolchains/ in --data"))
      ->type_name("DIR")
      ->group(group);
  add_file("--testlib", options.testlib, "testlib.h, for packages without one; or $ASSAY_TESTLIB");
  app.add_option("--slots", options.slots, "How many programs run at once; by default one a core")
      ->type_name("N")
      ->group(group);
  app.add_flag("--no-time-scaling", options.no_time_scaling, "Judge by times as measured")
      ->group(group);
  app.add_flag("--json", options.json, "Print the result as proto JSON")->group(group);
}

Exit ReportUsage(const CLI::App& program, const CLI::ParseError& error) {
  if (error.get_exit_code() == 0) {  // It is a request for help, or the version.
    program.exit(error);
    return Exit::kDone;
  }
  if (!program.get_subcommands().empty()) {
    Complain(absl::StrCat(error.what(), "; see assay ", program.get_subcommands()[0]->get_name(),
                          " --help"));
  } else if (const std::vector<std::string> unknown = program.remaining(); !unknown.empty()) {
    std::vector<std::string> names;
    for (const CLI::App* command : program.get_subcommands({}))
      names.push_back(command->get_name());
    Complain("unknown command " + Quote(unknown[0]) + DidYouMean(unknown[0], names));
  } else {
    std::fputs(program.help().c_str(), stderr);
  }
  return Exit::kBadUsage;
}

Exit ReportFailure(const absl::Status& status) {
  Complain(status.message());
  const bool users_mistake = absl::IsInvalidArgument(status) || absl::IsNotFound(status) ||
                             absl::IsAlreadyExists(status) || absl::IsFailedPrecondition(status) ||
                             absl::IsUnauthenticated(status) || absl::IsPermissionDenied(status);
  return users_mistake ? Exit::kBadUsage : Exit::kJudgeFailed;
}

Exit Run(int argc, char** argv) {
  CLI::App program("Assay: a judge backend for competitive programming.", "assay");
  program.require_subcommand(1);
  program.set_version_flag("--version", "assay " ASSAY_VERSION);
  program.get_formatter()->column_width(32);
  program.footer(
      "Exit status: 0 accepted or done, 1 not accepted, 2 bad usage or bad input, "
      "3 the judge failed.");
  CommonOptions options;
  AddCommonOptions(program, options);
  std::map<const CLI::App*, std::unique_ptr<Command>> commands;
  for (const auto& make : kCommands) {
    std::unique_ptr<Command> command = make();
    CLI::App& declared = command->Declare(program);
    AddCommonOptions(declared, options);
    for (CLI::App* inner : declared.get_subcommands({})) AddCommonOptions(*inner, options);
    commands[&declared] = std::move(command);
  }
  try {
    program.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return ReportUsage(program, error);
  }

  Session session(options);
  const absl::StatusOr<Exit> exit = commands[program.get_subcommands()[0]]->Run(session);
  if (!exit.ok()) return ReportFailure(exit.status());
  if ((std::fflush(stdout) != 0 || std::ferror(stdout) != 0) && errno != EPIPE) {
    return ReportFailure(absl::InternalError("cannot write to stdout"));
  }
  return *exit;
}

}  // namespace
}  // namespace assay

int main(int argc, char** argv) {
  absl::InitializeLog();
  // At exit, OpenSSL would free what gRPC's threads may still be using.
  OPENSSL_init_crypto(OPENSSL_INIT_NO_ATEXIT, nullptr);
  std::setlocale(LC_CTYPE, "C.UTF-8");
  std::signal(SIGPIPE, SIG_IGN);  // A plugin that dies must not take the server along.
  std::signal(SIGCHLD, SIG_DFL);  // If ignored by our parent, children's statuses would be lost.
  return static_cast<int>(assay::Run(argc, argv));
}
