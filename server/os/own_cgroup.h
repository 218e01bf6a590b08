#ifndef SERVER_OS_OWN_CGROUP_H_
#define SERVER_OS_OWN_CGROUP_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/os/file.h"

namespace assay {

// This process's cgroup in the v1 hierarchy of `controller`, or if that is empty, in the v2 one.
std::optional<Path> OwnCgroup(std::string_view controller);

// The words of one of the kernel's small files. None if it cannot be read.
std::vector<std::string> ReadWords(const Path& file);

}  // namespace assay

#endif  // SERVER_OS_OWN_CGROUP_H_
