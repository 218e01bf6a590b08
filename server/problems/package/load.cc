#include "server/problems/package/load.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <span>
#include <system_error>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "server/problems/limits.h"
#include "server/problems/package/archive.h"
#include "server/problems/package/code.h"
#include "server/problems/package/package_problem.h"
#include "server/status/status.h"
#include "server/text/escape.h"
#include "server/text/sha256.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

Path Absolute(const Path& path) {
  std::error_code ignored;
  const Path whole = fs::absolute(path, ignored).lexically_normal();
  return whole.has_filename() ? whole : whole.parent_path();
}

absl::StatusOr<FolderCache::Handle> Unpack(const Path& zip, Toolchains& toolchains,
                                           const StopToken& stop) {
  ASSIGN_OR_RETURN(FolderCache* const cache, toolchains.cache());
  const std::string stamp = FileStamp(zip);
  ASSIGN_OR_RETURN(const std::string hash, HashContent(Content::File(zip)));
  const auto fill = [&](const Path& folder) {
    RETURN_IF_ERROR(Unzip(zip, folder, stop));
    return FileStamp(zip) == stamp ? absl::OkStatus() : absl::AbortedError("it is being replaced");
  };
  return cache->Get("zip-" + hash, fill, stop);
}

// A zip file often has its package inside a folder or two.
Path Unwrap(const Path& folder) {
  if (FormatOf(folder)) return folder;
  std::vector<Path> inside = ListFolder(folder).value_or(std::vector<Path>());
  std::erase_if(inside, IsClutter);
  std::error_code ignored;
  const bool wraps = inside.size() == 1 && fs::is_directory(fs::symlink_status(inside[0], ignored));
  return wraps ? Unwrap(inside[0]) : folder;
}

absl::StatusOr<Package> Read(const Path& root, PackageFiles& files) {
  const std::optional<Format> format = FormatOf(root);
  if (format == Format::kKattis) return ReadKattis(files);
  if (format == Format::kPolygon) return ReadPolygon(files);
  if (format == Format::kTestcaseAc) return ReadTestcaseAc(files);
  return absl::InvalidArgumentError(
      "it is not one problem package: there is no problem.yaml, problem.xml or metadata.yaml");
}

std::vector<int> FindTwins(const std::vector<PackageTest>& tests) {
  std::map<std::vector<std::string>, int> firsts;
  std::vector<int> twins;
  for (const PackageTest& test : tests) {
    const bool stored = !test.input.empty() && !test.answer.empty();
    const std::vector<std::string> traits = {stored ? test.input + test.answer : test.name,
                                             absl::StrJoin(test.settings.arguments, "\n"),
                                             absl::StrJoin(test.settings.checker_arguments, "\n"),
                                             absl::StrCat(static_cast<int>(test.settings.marks))};
    twins.push_back(firsts.try_emplace(traits, twins.size()).first->second);
  }
  return twins;
}

// Fills in what follows from the rest, alike for all formats.
absl::Status Complete(std::string_view id, const PackageFiles& files, Package& package) {
  if (package.tests.empty() || package.tests.size() > Package::kMaxTests) {
    return absl::InvalidArgumentError(absl::StrCat("it has ", package.tests.size(),
                                                   " tests, expected 1 to ", Package::kMaxTests));
  }
  v1::Problem& description = package.description;
  description.set_id(id);
  description.set_title(Printable(description.title(), 200));
  description.set_summary(Printable(description.summary()));
  description.set_revision(files.Revision().substr(0, Problem::kRevisionLength));
  description.set_interactive(package.interactor.has_value());
  if (package.interactor || !package.checkers.empty()) {
    description.mutable_checker();
  } else {
    description.mutable_comparison();
  }
  for (const PackageTest& test : package.tests) {
    description.add_tests(Printable(test.name));
    if (!test.is_sample || package.interactor) continue;
    const auto input = files.Peek(test.input);
    const auto answer = files.Peek(test.answer);
    if (!input || !answer || description.samples_size() == 20) continue;
    v1::Sample& sample = *description.add_samples();
    sample.set_input(*input);
    sample.set_answer(*answer);
  }
  description.set_test_count(description.tests_size());
  package.terms.twins = FindTwins(package.tests);
  AddHouseRules(description);
  return CheckLimits(description);
}

absl::StatusOr<std::shared_ptr<Problem>> Load(std::string_view id, const Path& path,
                                              const PackageOptions& options, Toolchains& toolchains,
                                              const StopToken& stop) {
  FolderCache::Handle unpacked;
  if (!IsFolder(path)) {
    ASSIGN_OR_RETURN(unpacked, Unpack(path, toolchains, stop));
  }
  const Path root = unpacked ? Unwrap(unpacked->path) : path;
  // Whoever sends a zip file has no say over this host's files.
  ASSIGN_OR_RETURN(PackageFiles files, PackageFiles::List(root, unpacked ? std::span<const Path>()
                                                                         : options.link_roots));
  const Path testlib = TestlibFor(path, options);
  if (!testlib.empty()) files.Adopt(kOutsideTestlib, testlib);
  ASSIGN_OR_RETURN(Package package, Read(root, files));
  RETURN_IF_ERROR(Complete(id, files, package));
  return MakePackageProblem(std::move(package), std::move(files), std::move(unpacked), toolchains);
}

}  // namespace

std::optional<Format> FormatOf(const Path& path) {
  if (!IsFolder(path)) {
    const std::string extension = absl::AsciiStrToLower(path.extension().native());
    return extension == ".zip" || extension == ".kpp" ? std::optional(Format::kZip) : std::nullopt;
  }
  if (IsFile(path / "metadata.yaml")) return Format::kTestcaseAc;
  if (IsFile(path / "problem.yaml")) return Format::kKattis;
  if (IsFile(path / "problem.xml")) return Format::kPolygon;
  // Neither format needs its settings file.
  if (IsFolder(path / "data/secret")) return Format::kKattis;
  for (const Path& file : ListFolder(path).value_or(std::vector<Path>())) {
    const std::string stem = file.stem();
    if ((stem == "correct" || stem.starts_with("correct_")) && IsFile(file))
      return Format::kTestcaseAc;
  }
  return std::nullopt;
}

std::string PackageId(const Path& path, Format format) {
  const Path whole = Absolute(path);
  std::string id = format == Format::kZip ? whole.stem() : whole.filename();
  id = id.substr(0, id.find('$'));  // Polygon adds "$linux" or "$windows".
  if (format == Format::kTestcaseAc) {
    // Such as testcase/koi/2020/1/mid/2, or a copy of boj/1000.
    const std::string parents = whole.parent_path();
    constexpr std::string_view kTop = "/testcase/";
    if (const size_t top = parents.rfind(kTop); top != std::string::npos) {
      id = absl::StrCat(parents.substr(top + kTop.size()), "-", id);
    } else if (parents.ends_with("/boj")) {
      id = "boj-" + id;
    }
  }
  std::ranges::replace_if(id, [](char c) { return !absl::ascii_isalnum(c) && c != '_'; }, '-');
  id.erase(0, id.find_first_not_of("-_"));
  // A name in another script leaves nothing.
  return id.empty() ? "package-" + Sha256().Add(whole.filename().native()).Finish().substr(0, 8)
                    : id.substr(0, 100);
}

std::string PackageStamp(const Path& path) {
  if (!IsFolder(path)) return FileStamp(path);
  Sha256 stamp;
  stamp.AddField(FileStamp(path));
  std::error_code error;
  int room = PackageFiles::kMaxFiles;
  for (fs::recursive_directory_iterator
           entry(path, fs::directory_options::follow_directory_symlink, error),
       end;
       !error && entry != end && room-- > 0; entry.increment(error)) {
    if (IsClutter(entry->path()) || entry.depth() > PackageFiles::kMaxDepth) {
      entry.disable_recursion_pending();
    } else {
      stamp.AddField(FileStamp(entry->path()));
    }
  }
  return stamp.Finish();
}

Path TestlibFor(const Path& package, const PackageOptions& options) {
  if (!options.testlib.empty()) return options.testlib;
  for (Path folder = Absolute(package); folder.has_relative_path();) {
    folder = folder.parent_path();
    for (const char* name : {"testlib.h", "third_party/testlib/testlib.h"}) {
      if (IsFile(folder / name)) return folder / name;
    }
  }
  return {};
}

absl::StatusOr<std::shared_ptr<Problem>> LoadPackage(std::string_view id, const Path& path,
                                                     const PackageOptions& options,
                                                     Toolchains& toolchains,
                                                     const StopToken& stop) {
  absl::StatusOr<std::shared_ptr<Problem>> problem = Load(id, path, options, toolchains, stop);
  if (problem.ok() || IsTransient(problem.status())) return problem;
  return absl::FailedPreconditionError(
      absl::StrCat("package ", id, ": ", problem.status().message()));
}

}  // namespace assay
