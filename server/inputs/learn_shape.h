#ifndef SERVER_INPUTS_LEARN_SHAPE_H_
#define SERVER_INPUTS_LEARN_SHAPE_H_

#include <optional>
#include <span>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "server/inputs/shape.h"

namespace assay {

// The validator's complaint about an input, or nothing if it is valid.
using Validator = absl::FunctionRef<absl::StatusOr<std::optional<std::string>>(const std::string&)>;

// Infers a shape from valid inputs, and asks the validator how far each field may go, and which of
// the rules that they all follow it insists on. A field without a bound keeps to what they have.
// Nothing if they fit no shape. An error of the validator ends the asking, and what is known
// stands.
std::optional<Shape> LearnShape(std::span<const std::string> examples, Validator validate);

}  // namespace assay

#endif  // SERVER_INPUTS_LEARN_SHAPE_H_
