#include <fcntl.h>

#include <filesystem>
#include <memory>
#include <string>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "assay/v1/problem_service.pb.h"
#include "server/cli/command.h"
#include "server/cli/files.h"
#include "server/cli/print.h"
#include "server/cli/solutions_option.h"
#include "server/os/file.h"
#include "server/text/counted.h"
#include "server/text/escape.h"

namespace assay {

namespace {

// Writes the files of a package as they arrive.
class PackageFolder {
 public:
  explicit PackageFolder(const Path& folder)
      : folder_(std::filesystem::absolute(folder).lexically_normal()) {}

  absl::Status Write(const v1::PackagePart::File& file) {
    ASSIGN_OR_RETURN(const Path path, PathOf(file.path()));
    if (path != open_path_) {
      open_path_ = path;
      ++file_count_;
      RETURN_IF_ERROR(MakeFolder(path.parent_path()));
      ASSIGN_OR_RETURN(open_file_, OpenFile(path, O_WRONLY | O_CREAT | O_EXCL));
    }
    RETURN_IF_ERROR(WriteAll(open_file_.get(), file.chunk()));
    std::error_code error;
    if (!file.copy_of().empty()) {
      ASSIGN_OR_RETURN(const Path earlier, PathOf(file.copy_of()));
      std::filesystem::copy_file(earlier, path, std::filesystem::copy_options::overwrite_existing,
                                 error);
    }
    if (file.executable() && !error)
      std::filesystem::permissions(path, static_cast<std::filesystem::perms>(0755), error);
    return SystemError(error.value(), "cannot write " + path.native());
  }

  int file_count() const { return file_count_; }

 private:
  absl::StatusOr<Path> PathOf(const std::string& name) const {
    Path path = (folder_ / name).lexically_normal();
    if (IsWithin(path, folder_)) return path;
    return absl::InternalError(Quote(name) + " leaves the package's folder");
  }

  const Path folder_;
  Path open_path_;
  Fd open_file_;
  int file_count_ = 0;
};

class WritePackage final : public Command {
 public:
  CLI::App& Declare(CLI::App& program) override {
    CLI::App& command =
        *program.add_subcommand("package", "Write a problem out as a Kattis package");
    AddProblemArgument(command, problem_);
    RefuseEmpty(command.add_option("--out", folder_, "A new or empty folder"))
        ->required()
        ->type_name("DIR");
    solutions_.Declare(command);
    return command;
  }

  absl::StatusOr<Exit> Run(Session& session) override {
    RETURN_IF_ERROR(RequireEmptyFolder(folder_));
    v1::ExportProblemRequest request;
    ASSIGN_OR_RETURN(*request.mutable_solutions(), solutions_.ReadLabelled());
    ASSIGN_OR_RETURN(*request.mutable_problem(), session.ProblemId(problem_));
    PackageFolder package(folder_);
    absl::Status written;
    bool is_whole = true;
    const auto take = [&](const v1::PackagePart& part) {
      is_whole &= !part.has_missing();
      if (part.has_file()) {
        if (written.ok()) written = package.Write(part.file());
      } else if (session.json()) {
        PrintJsonLine(part);
      } else {
        Print(absl::StrCat(part.has_missing() ? "missing: " : "left out: ",
                           Printable(part.missing() + part.left_out()), "\n"));
      }
    };
    RETURN_IF_ERROR(session.Watch<v1::PackagePart>(request, take).status());
    if (!written.ok()) return absl::InvalidArgumentError(written.message());
    if (!session.json())
      Print(absl::StrCat("wrote ", Counted(package.file_count(), "file"), " into ",
                         Printable(folder_.native()), "\n"));
    return is_whole ? Exit::kDone : Exit::kNotAccepted;
  }

 private:
  std::string problem_;
  Path folder_;
  SolutionsOption solutions_;
};

}  // namespace

std::unique_ptr<Command> PackageCommand() { return std::make_unique<WritePackage>(); }

}  // namespace assay
