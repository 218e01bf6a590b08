// A contestant's program, from the API's message to the files to compile.

#ifndef SERVER_LANGUAGES_SUBMITTED_H_
#define SERVER_LANGUAGES_SUBMITTED_H_

#include <cstddef>
#include <cstdint>
#include <string>

#include "assay/v1/submission.pb.h"
#include "server/languages/definition.h"
#include "server/languages/program.h"

namespace assay {

inline constexpr int64_t kMaxProgramBytes = kMiB;
// For the answers to an output-only problem.
inline constexpr int64_t kMaxAnswersBytes = 32 * kMiB;
inline constexpr size_t kMaxProgramFiles = 256;

// INVALID_ARGUMENT if it has more than `max_bytes`, too many files, or a path that is not within
// its folder.
absl::Status CheckFiles(const v1::Program& program, int64_t max_bytes);

// Returns the program's language. Beyond CheckFiles, it needs a clear place to start from.
absl::StatusOr<std::string> CheckProgram(const v1::Program& program,
                                         const LanguageDefinitions& languages, int64_t max_bytes);

bool IsSourceOrHeader(const std::string& path, const Definition& language);

struct SubmittedSources {
  Sources sources;
  // Lines for the compiler's output, on how the files were read.
  std::string notes;
};

// For a program that CheckProgram has passed. Its source files are cleaned as by CleanSource.
SubmittedSources SourcesOf(const v1::Program& program, const Definition& language,
                           const v1::RunOptions& options = {});

}  // namespace assay

#endif  // SERVER_LANGUAGES_SUBMITTED_H_
