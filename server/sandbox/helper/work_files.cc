#include "server/sandbox/helper/work_files.h"

#include <fcntl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <string>
#include <tuple>

#include "server/sandbox/helper/system.h"
#include "server/sandbox/protocol.h"

namespace assay::box {

void UnpackWorkFiles(const Fd& archive) {
  WorkFileHeader header{};
  while (Must(read(archive.get(), &header, sizeof header), "read the work files") > 0) {
    std::string name(header.name_bytes, '\0');
    Must(read(archive.get(), name.data(), name.size()), "read the work files");
    for (size_t end = 0; (end = name.find('/', end + 1)) != std::string::npos;) {
      const std::string folder = name.substr(0, end);
      if (mkdir(folder.c_str(), 0755) != 0 && errno != EEXIST) Must(-1, "make the folder", folder);
    }
    if (name.ends_with('/')) continue;
    const Fd file = Open(name, O_WRONLY | O_CREAT | O_EXCL);
    Must(fchmod(file.get(), 0755), "make executable", name);  // It may be a script.
    for (int64_t left = header.content_bytes; left > 0;) {
      const int copied = Must(sendfile(file.get(), archive.get(), nullptr, left), "write", name);
      if (copied == 0) throw Failure("the work files are cut short");
      left -= copied;
    }
  }
}

void LinkProgramFiles() {
  namespace fs = std::filesystem;
  for (fs::recursive_directory_iterator entry("/program"), end; entry != end; ++entry) {
    const fs::path link = entry->path().lexically_relative("/program");
    const bool is_linked = symlink(entry->path().c_str(), link.c_str()) == 0;
    if (!is_linked && errno != EEXIST) Must(-1, "link", entry->path().native());
    // A folder that the work files have made gets links to the entries of the program's.
    if (is_linked || !fs::is_directory(link)) entry.disable_recursion_pending();
  }
}

void LinkDevices() {
  if (symlink("/dev", "dev") == 0) return;
  if (errno != EEXIST) Must(-1, "link /dev");
  // The run has its own "dev". Unless that is a folder with room for the link, it stays as it is.
  std::ignore = symlink("/dev/stdin", "dev/stdin");
}

}  // namespace assay::box
