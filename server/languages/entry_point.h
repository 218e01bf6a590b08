// Finds where a program starts.

#ifndef SERVER_LANGUAGES_ENTRY_POINT_H_
#define SERVER_LANGUAGES_ENTRY_POINT_H_

#include <string>
#include <vector>

#include "server/languages/definition.h"
#include "server/languages/program.h"

namespace assay {

// Which of a program's source files it starts from: the only one, the one named main, __main__ or
// index, or the only one with the language's first extension. Empty if that leaves several.
std::string MainFileOf(const std::vector<std::string>& sources, const Definition& language);

// Whether the language's commands have to know the main file.
bool NeedsMainFile(const Definition& language);

// Whether a program needs its source files when it runs.
bool RunsFromSource(const Definition& language);

// Whether its main source file is what runs, so that compiling is only a check.
bool IsInterpreted(const Definition& language);

// The class with the best `main`, by the Java sources alone. Empty if there surely is none.
std::string MainClassInJava(const Sources& sources, const Definition& language);

// The class that a program for the JVM starts from, given the folder of its class files. The error
// is the reason for a compile error.
absl::StatusOr<std::string> MainClassOf(const Sources& sources, const Definition& language,
                                        const Path& classes);

}  // namespace assay

#endif  // SERVER_LANGUAGES_ENTRY_POINT_H_
