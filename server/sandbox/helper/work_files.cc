#include "server/sandbox/helper/work_files.h"

#include <fcntl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <string>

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
    const Fd file = Open(name, O_WRONLY | O_CREAT | O_EXCL);
    for (int64_t left = header.content_bytes; left > 0;) {
      const int copied = Must(sendfile(file.get(), archive.get(), nullptr, left), "write", name);
      if (copied == 0) throw Failure("the work files are cut short");
      left -= copied;
    }
  }
}

}  // namespace assay::box
