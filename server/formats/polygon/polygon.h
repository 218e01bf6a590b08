// Codeforces Polygon's packages, which problem.xml describes.

#ifndef SERVER_FORMATS_POLYGON_POLYGON_H_
#define SERVER_FORMATS_POLYGON_POLYGON_H_

#include "server/formats/package_files.h"
#include "server/task/task.h"

namespace assay {

// A fault of the package is INVALID_ARGUMENT, with the file and the cause.
absl::StatusOr<Task> ReadPolygon(PackageFiles& files);

}  // namespace assay

#endif  // SERVER_FORMATS_POLYGON_POLYGON_H_
