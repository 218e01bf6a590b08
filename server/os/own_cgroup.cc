#include "server/os/own_cgroup.h"

#include "absl/algorithm/container.h"
#include "absl/strings/str_split.h"

namespace assay {

namespace {

using Words = std::vector<std::string>;

Words ReadSplit(const Path& file, const char* separators) {
  return absl::StrSplit(ReadFile(file, 16 * kMiB).value_or(""), absl::ByAnyChar(separators),
                        absl::SkipEmpty());
}

bool Lists(std::string_view list, std::string_view word) {
  return absl::c_contains(absl::StrSplit(list, ','), word);
}

}  // namespace

std::vector<std::string> ReadWords(const Path& file) { return ReadSplit(file, " \n"); }

std::optional<Path> OwnCgroup(std::string_view controller) {
  std::optional<Path> own;
  for (const std::string& line : ReadSplit("/proc/self/cgroup", "\n")) {
    const Words fields = absl::StrSplit(line, absl::MaxSplits(':', 2));
    if (fields.size() == 3 && Lists(fields[1], controller)) own = fields[2];
  }
  if (!own) return std::nullopt;
  for (const std::string& line : ReadSplit("/proc/self/mountinfo", "\n")) {
    // id parent device root mount_point options ... - type source super_options
    const Words fields = absl::StrSplit(line, ' ', absl::SkipEmpty());
    if (fields.size() < 10) continue;
    const std::string& type = fields.end()[-3];
    const bool matches = controller.empty() ? type == "cgroup2"
                                            : type == "cgroup" && Lists(fields.back(), controller);
    const Path below = own->lexically_relative(fields[3]);
    if (matches && !below.empty() && *below.begin() != "..") {
      return below == "." ? Path(fields[4]) : fields[4] / below;
    }
  }
  return std::nullopt;
}

}  // namespace assay
