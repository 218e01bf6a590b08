#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "assay/v1/problem.pb.h"
#include "assay/v1/problem_service.pb.h"
#include "server/cli/command.h"
#include "server/cli/files.h"
#include "server/cli/print.h"
#include "server/cli/print_problem.h"
#include "server/cli/session.h"
#include "server/formats/recognise.h"
#include "server/status/status.h"
#include "server/text/content.h"
#include "server/text/escape.h"
#include "server/text/source.h"
namespace assay {
namespace {

class UploadPackage final : public Command {
 public:
  CLI::App& Declare(CLI::App& program) override {
    CLI::App& command = *program.add_subcommand(
        "upload", "Add a zip of a package or of tests to the catalog, or replace it");
    command.add_option("ZIP", file_, "The package, or - for stdin")->required();
    command.add_option("--id", id_, "The problem's id; by default the file's name")
        ->type_name("ID");
    command.add_flag("--hide", hides_, "Keep it from the role submit");
    return command;
  }

  absl::StatusOr<Exit> Run(Session& session) override {
    ASSIGN_OR_RETURN(const Content file, FileArgument(file_));
    ASSIGN_OR_RETURN(const std::unique_ptr<Source> source, file.Open());
    v1::UploadProblemRequest request;
    request.set_problem(id_.empty() ? PackageId(file_, Format::kZip) : id_);
    request.set_hidden(hides_);
    bool is_first = true;
    const auto fill = [&]() -> absl::StatusOr<bool> {
      ASSIGN_OR_RETURN(const std::string_view chunk, source->Next());
      request.set_chunk(chunk);
      return std::exchange(is_first, false) || !chunk.empty();
    };
    ASSIGN_OR_RETURN(const Client* client, session.Connect());
    ASSIGN_OR_RETURN(const auto problem,
                     InContext(file_, client->Send<v1::Problem>(request, fill)));
    session.json() ? PrintJson(problem) : PrintRevision(problem);
    return Exit::kDone;
  }

 private:
  std::string file_;
  std::string id_;
  bool hides_ = false;
};

}  // namespace

std::unique_ptr<Command> UploadCommand() { return std::make_unique<UploadPackage>(); }

}  // namespace assay
