// What a RunProgramRequest may ask for. It runs nothing.

#ifndef SERVER_JUDGING_RUN_REQUEST_H_
#define SERVER_JUDGING_RUN_REQUEST_H_

#include <cstdint>
#include <map>
#include <string>

#include "assay/v1/judge_service.pb.h"
#include "server/languages/definition.h"
#include "server/task/task.h"

namespace assay {

// The output has to fit into the reply.
inline constexpr int64_t kMaxRunOutputBytes = 32 * kMiB;
// The files of a plain run are written into the cache too, whose own path takes room.
inline constexpr size_t kMaxPlainPathBytes = 1024;
// With less, the kernel may have no room for the arguments.
inline constexpr int64_t kLeastStackBytes = 512 << 10;

// A language for plain runs alone, whose source is a script that runs their files.
inline constexpr const char* kProjectLanguage = "project";

// Like AdmitProgram, and refuses options that the language does not take.
absl::StatusOr<std::string> AdmitRun(const Task& task, const LanguageDefinitions& languages,
                                     const v1::RunProgramRequest& request);

// Refuses limits, arguments, files and comparisons that no run could take.
absl::Status CheckRunRequest(const Task& task, const v1::RunProgramRequest& request);

const v1::Comparison& ComparisonOf(const Task& task, const v1::RunProgramRequest& request);

// They borrow from the request.
std::map<std::string, Content> WorkFilesOf(const v1::RunProgramRequest& request);

}  // namespace assay

#endif  // SERVER_JUDGING_RUN_REQUEST_H_
