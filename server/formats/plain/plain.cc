#include "server/formats/plain/plain.h"

#include <fcntl.h>

#include <filesystem>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "server/formats/code.h"
#include "server/text/escape.h"

namespace assay {
namespace {

// Judging such a folder as plain tests would pass over what decides the verdict.
absl::Status RefusePartOfPackage(const std::string& name) {
  const Path file = absl::AsciiStrToLower(Path(name).filename().native());
  if (file != "problem.yaml" && file != "problem.xml" && file != "metadata.yaml")
    return absl::OkStatus();
  return absl::InvalidArgumentError("it is not one problem package, but has " + Quote(name));
}

// Such as the a.out of the solution that is to be judged.
bool IsCompiledProgram(const absl::StatusOr<Path>& file) {
  const absl::StatusOr<Fd> opened = file.ok() ? OpenFile(*file, O_RDONLY) : file.status();
  std::string start(4, '\0');
  return opened.ok() && ReadSome(opened->get(), start).ok() && start == "\177ELF";
}

}  // namespace

bool HasPairOfTestFiles(const Path& folder) {
  std::vector<std::string> names;
  std::error_code error;
  for (std::filesystem::recursive_directory_iterator entry(folder, error), end;
       !error && entry != end && names.size() < 2000; entry.increment(error)) {
    if (entry.depth() > 0 || IsIgnored(entry->path())) entry.disable_recursion_pending();
    if (IsFile(entry->path())) names.push_back(entry->path().lexically_relative(folder));
  }
  return !PairFiles(names).tests.empty();
}

absl::StatusOr<Pairing> FindPlainTests(const PackageFiles& files) {
  std::vector<std::string> programs;
  std::vector<std::string> names;
  for (const std::string& name : files.Under("")) {
    RETURN_IF_ERROR(RefusePartOfPackage(name));
    if (name != kOutsideTestlib)
      (IsCompiledProgram(files.Find(name)) ? programs : names).push_back(name);
  }
  Pairing pairing = PairFiles(names, programs);
  RETURN_IF_ERROR(pairing.fault);
  if (!pairing.tests.empty()) return pairing;
  return absl::InvalidArgumentError(
      "it is not one problem package: there is no problem.yaml, problem.xml or metadata.yaml, and "
      "there are no tests such as 1.in with 1.out");
}

v1::Limits PlainTestsLimits() {
  v1::Limits limits;
  limits.mutable_cpu_time()->set_seconds(2);
  limits.set_memory_bytes(256 * kMiB);
  return limits;
}

absl::StatusOr<Task> ReadPlainTests(PackageFiles& files) {
  ASSIGN_OR_RETURN(const Pairing pairing, FindPlainTests(files));
  Task task;
  task.description.set_format("tests");
  *task.description.mutable_limits() = PlainTestsLimits();

  for (const PairOfFiles& pair : pairing.tests) {
    Test& test = task.tests.emplace_back(Test{.name = pair.name, .is_sample = pair.is_sample});
    ASSIGN_OR_RETURN(test.input, files.Use(pair.input, PackageFiles::Form::kText));
    ASSIGN_OR_RETURN(test.answer, files.Use(pair.answer, PackageFiles::Form::kText));
  }
  AddTests(task.groups, 0, static_cast<int>(task.tests.size()));
  return task;
}

}  // namespace assay
