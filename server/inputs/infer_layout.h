#ifndef SERVER_INPUTS_INFER_LAYOUT_H_
#define SERVER_INPUTS_INFER_LAYOUT_H_

#include <optional>
#include <span>

#include "server/inputs/lines.h"
#include "server/inputs/shape.h"

namespace assay {

// The shape with the fewest parts that all examples fit. Of its fields, only the names,
// `is_repeated` and `is_count` are set.
std::optional<Shape> InferLayout(std::span<const Lines> examples);

}  // namespace assay

#endif  // SERVER_INPUTS_INFER_LAYOUT_H_
