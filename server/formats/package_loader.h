#ifndef SERVER_FORMATS_PACKAGE_LOADER_H_
#define SERVER_FORMATS_PACKAGE_LOADER_H_

#include <memory>

#include "server/formats/read_package.h"
#include "server/languages/toolchains.h"
#include "server/task/loader.h"

namespace assay {

// Loads packages of every format, with their programs as the jury. Loading compiles nothing.
std::unique_ptr<TaskLoader> MakePackageLoader(PackageOptions options, const HostTools& host);

}  // namespace assay

#endif  // SERVER_FORMATS_PACKAGE_LOADER_H_
