#ifndef SERVER_CLI_PROGRAM_ARGUMENT_H_
#define SERVER_CLI_PROGRAM_ARGUMENT_H_

#include <string>

#include "absl/status/statusor.h"
#include "assay/v1/submission.pb.h"
#include "server/cli/command.h"
#include "server/cli/files.h"
namespace assay {

// The argument SOURCE, and its option --language.
class ProgramArgument {
 public:
  void Declare(CLI::App& command) {
    command.add_option("SOURCE", file_, "The program's source file, or - for stdin")->required();
    command.add_option("--language", language_, "Such as cpp; by default the extension decides")
        ->type_name("ID");
  }

  const std::string& file() const { return file_; }

  absl::StatusOr<v1::Program> Read() const { return ReadProgram(file_, language_); }

 private:
  std::string file_;
  std::string language_;
};

}  // namespace assay

#endif  // SERVER_CLI_PROGRAM_ARGUMENT_H_
