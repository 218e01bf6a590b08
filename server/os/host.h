// Facts about this machine and this installation.

#ifndef SERVER_OS_HOST_H_
#define SERVER_OS_HOST_H_

#include <filesystem>
#include <string>

namespace assay {

// How many cores this process may run on.
int CoreCount();

std::string HostName();

// The folder whose bin/ holds the running program. Its other files are found from here, which is
// what lets an installation be moved.
std::filesystem::path InstallPrefix();

}  // namespace assay

#endif  // SERVER_OS_HOST_H_
