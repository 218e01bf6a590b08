// Reads the package that a DefinitionPackage has written.

#ifndef SERVER_FORMATS_DEFINITION_READ_DEFINITION_H_
#define SERVER_FORMATS_DEFINITION_READ_DEFINITION_H_

#include <string>
#include <string_view>

#include "assay/v1/problem_definition.pb.h"
#include "server/formats/package_files.h"
#include "server/task/task.h"

namespace assay {

inline constexpr const char* kCheckerFolder = "checker";
inline constexpr const char* kInteractorFolder = "interactor";

// `index` counts from 0.
std::string InputFileOf(int index);
std::string AnswerFileOf(int index);

std::string DefinitionRevision(std::string_view manifest);

// Refuses a test whose data was left out, which would otherwise pass for empty.
absl::Status CheckHasData(const v1::TestDefinition& test, std::string_view name, bool needs_answer);

absl::StatusOr<Task> ReadDefinition(PackageFiles& files);

}  // namespace assay

#endif  // SERVER_FORMATS_DEFINITION_READ_DEFINITION_H_
