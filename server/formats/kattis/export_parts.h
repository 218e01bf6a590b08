// What the files of ExportKattis share.

#ifndef SERVER_FORMATS_KATTIS_EXPORT_PARTS_H_
#define SERVER_FORMATS_KATTIS_EXPORT_PARTS_H_

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "server/formats/kattis/export.h"

namespace assay {

struct KattisExport {
  absl::Status WriteText(const std::string& path, std::string_view text) const {
    return package.Write(path, Content::Borrow(text));
  }
  absl::Status WriteFiles(const std::string& folder,
                          const std::map<std::string, std::string>& files) const;

  const Task& task;
  const ExportOptions& options;
  const JurySources& sources;
  PackageWriter& package;
  const StopToken& stop;
  // See NeedsScoresAdapted.
  bool adapts_scores = false;
};

// Whether a Kattis validator may give scores by other rules than those of format 2025-09.
absl::StatusOr<bool> NeedsScoresAdapted(const Task& task, const StopToken& stop);

// Returns the size of the largest answer.
absl::StatusOr<int64_t> ExportTests(const KattisExport& job);
absl::Status ExportValidators(const KattisExport& job);
// With the harnesses.
absl::Status ExportSolutions(const KattisExport& job);

// The last part of a path, with only the characters that the format allows.
std::string KattisName(std::string_view path);
// The folder or file in input_validators/ for one of the task's validators.
std::string ExportedValidatorName(const Task& task, size_t validator);
// The format's code for a language's id.
std::string KattisLanguageCode(const std::string& id);

// Each of these is YAML and JSON alike.
std::string YamlText(std::string_view text);
std::string YamlList(std::span<const std::string> texts);
std::string YamlNumber(double number);

}  // namespace assay

#endif  // SERVER_FORMATS_KATTIS_EXPORT_PARTS_H_
