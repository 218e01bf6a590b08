#include "server/problems/bundle.h"

#include <sys/stat.h>

#include <cerrno>
#include <filesystem>
#include <optional>
#include <system_error>
#include <utility>
#include <vector>

#include "server/os/host.h"
#include "server/problems/added_tests.h"
#include "server/problems/package/package_files.h"
#include "server/problems/plugin/plugin.h"
#include "server/status/status.h"

namespace assay {
namespace {

// As in an installation, from where a built-in plugin looks for its libraries.
constexpr const char* kPluginFolder = "libexec/assay/plugins";
constexpr const char* kPackageFolder = "package";
constexpr const char* kPackageZip = "package.zip";
constexpr const char* kTestFolder = "added";

std::optional<Path> PluginIn(const Path& folder) {
  const std::vector<Path> found = ListFolder(folder / kPluginFolder).value_or(std::vector<Path>());
  return found.empty() ? std::nullopt : std::optional(found.front());
}

}  // namespace

absl::StatusOr<Bundle> ListBundle(const Path& path, const Path& added_tests,
                                  const PackageOptions& options) {
  Bundle bundle;
  for (const Path& test : ListFolder(added_tests).value_or(std::vector<Path>())) {
    bundle[kTestFolder / test.filename()] = test;
  }
  const std::optional<Format> format = FormatOf(path);
  if (!format) {
    bundle[kPluginFolder / path.filename()] = path;
    return bundle;
  }
  if (const Path testlib = TestlibFor(path, options); IsFile(testlib))
    bundle["testlib.h"] = testlib;
  if (format == Format::kZip) {
    bundle[kPackageZip] = path;
    return bundle;
  }
  ASSIGN_OR_RETURN(const PackageFiles files, PackageFiles::List(path, options.link_roots));
  for (const std::string& name : files.Under("")) {
    // The package has loaded, so it does not need a link that leads nowhere.
    if (const auto file = files.Find(name); file.ok()) bundle[Path(kPackageFolder) / name] = *file;
  }
  return bundle;
}

absl::Status ArrangeBundle(const Path& folder) {
  const std::optional<Path> plugin = PluginIn(folder);
  if (!plugin) return absl::OkStatus();
  if (chmod(plugin->c_str(), 0700) != 0) return absl::ErrnoToStatus(errno, plugin->native());
  std::error_code error;
  std::filesystem::create_directory_symlink(InstallPrefix() / "lib", folder / "lib", error);
  return absl::ErrnoToStatus(error.value(), folder.native());
}

absl::StatusOr<std::shared_ptr<Problem>> LoadBundle(std::string_view id, const Path& folder,
                                                    const PluginLimits& limits,
                                                    Toolchains& toolchains, const StopToken& stop) {
  const std::optional<Path> plugin = PluginIn(folder);
  const Path package = folder / (IsFile(folder / kPackageZip) ? kPackageZip : kPackageFolder);
  ASSIGN_OR_RETURN(std::shared_ptr<Problem> problem,
                   plugin ? LoadPlugin(id, *plugin, limits, stop)
                          : LoadPackage(id, package, {}, toolchains, stop));
  return WithAddedTests(std::move(problem), folder / kTestFolder);
}

}  // namespace assay
