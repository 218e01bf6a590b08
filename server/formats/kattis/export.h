// Writes a task as a Kattis package, in format 2025-09.

#ifndef SERVER_FORMATS_KATTIS_EXPORT_H_
#define SERVER_FORMATS_KATTIS_EXPORT_H_

#include <string>
#include <vector>

#include "assay/v1/submission.pb.h"
#include "server/task/task.h"

namespace assay {

// Takes the files of a package, and what is to be said of it.
class PackageWriter {
 public:
  virtual absl::Status Write(const std::string& path, const Content& content) = 0;
  // `earlier` has been written.
  virtual absl::Status Copy(const std::string& earlier, const std::string& path) = 0;
  // The fields of a PackagePart.
  virtual void ReportLeftOut(const std::string& what) = 0;
  virtual void ReportMissing(const std::string& what) = 0;

 protected:
  ~PackageWriter() = default;
};

struct ExportOptions {
  struct Solution {
    // One of Kattis's folders, or else empty.
    std::string label;
    v1::Verdict expected = v1::VERDICT_UNSPECIFIED;
    v1::Program program;
  };

  // The task's, with a time limit.
  v1::Limits limits;
  // The installed copy of adapter.py.
  Path adapter;
  // Besides the task's own.
  std::vector<Solution> solutions;
};

absl::Status ExportKattis(const Task& task, const ExportOptions& options, PackageWriter& package,
                          const StopToken& stop);

// Whether a package's file of this path must be executable.
bool IsKattisScript(const Path& path);

}  // namespace assay

#endif  // SERVER_FORMATS_KATTIS_EXPORT_H_
