#include "server/cli/backend_options.h"

#include <cstdlib>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "server/os/cores.h"
#include "server/os/file.h"
#include "server/os/host.h"
#include "server/status/status.h"

namespace assay {
namespace {

Path PathFromEnvironment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

absl::StatusOr<Path> DataFolder(const CommonOptions& common) {
  if (!common.data.empty()) return common.data;
  if (Path data = PathFromEnvironment("ASSAY_DATA"); !data.empty()) return data;
  if (const Path xdg = PathFromEnvironment("XDG_DATA_HOME"); xdg.is_absolute())
    return xdg / "assay";
  if (const Path home = PathFromEnvironment("HOME"); !home.empty())
    return home / ".local/share/assay";
  return absl::InvalidArgumentError("HOME is not set, so give --data DIR or ASSAY_DATA");
}

}  // namespace

absl::StatusOr<Storage::Options> StorageOptions(const CommonOptions& common) {
  if (!common.server.empty()) {
    return absl::InvalidArgumentError(
        "this command works on --data or --database, not through --server");
  }
  Storage::Options options = {.database_url = common.database.empty()
                                                  ? PathFromEnvironment("ASSAY_DATABASE").native()
                                                  : common.database};
  ASSIGN_OR_RETURN(options.folder, DataFolder(common));
  return options;
}

absl::StatusOr<Storage::Options> ExistingStorage(const CommonOptions& common) {
  ASSIGN_OR_RETURN(Storage::Options options, StorageOptions(common));
  if (!common.data.empty()) options.database_url = common.database;
  if (options.database_url.empty()) RETURN_IF_ERROR(RequireRecords(options.folder));
  return options;
}

absl::Status RequireRecords(const Path& folder) {
  if (Storage::HasRecords(folder)) return absl::OkStatus();
  return absl::NotFoundError(folder.native() + " has no records; give --data DIR");
}

absl::StatusOr<Backend::Options> BackendOptions(const CommonOptions& common) {
  Backend::Options options;
  ASSIGN_OR_RETURN(options.storage, StorageOptions(common));
  options.secrets = {common.tls.key, PathFromEnvironment("PGPASSFILE"),
                     PathFromEnvironment("PGSSLKEY")};
  options.catalog.folders = common.problem_folders;
  options.packages = {
      .link_roots = common.link_roots,
      .testlib = common.testlib.empty() ? PathFromEnvironment("ASSAY_TESTLIB") : common.testlib};
  options.language_folders = common.language_folders;
  options.toolchain_folder =
      common.toolchains.empty() ? PathFromEnvironment("ASSAY_TOOLCHAINS") : common.toolchains;
  if (options.toolchain_folder.empty())
    options.toolchain_folder = options.storage.folder / "toolchains";
  options.use_cgroups = PathFromEnvironment("ASSAY_NO_CGROUPS").empty();
  options.scales_times = !common.no_time_scaling;
  options.slots = common.slots.value_or(Cores::OfThisProcess().DefaultSlots());
  if (options.slots < 0 || options.slots > CoreCount()) {
    return absl::InvalidArgumentError(
        absl::StrCat("--slots must be from 0 to ", CoreCount(),
                     ": programs that share a core cannot be timed fairly"));
  }
  return options;
}

}  // namespace assay
