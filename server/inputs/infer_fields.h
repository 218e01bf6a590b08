#ifndef SERVER_INPUTS_INFER_FIELDS_H_
#define SERVER_INPUTS_INFER_FIELDS_H_

#include <span>
#include <string_view>
#include <vector>

#include "server/inputs/lines.h"
#include "server/inputs/shape.h"

namespace assay {

// One token of an example.
struct Occurrence {
  size_t example = 0;
  ShapeReader::Token token;
  FieldValues values_before;
};

// For each field, its tokens in examples that fit the shape.
std::vector<std::vector<Occurrence>> FindOccurrences(const Shape& shape,
                                                     std::span<const Lines> examples);

// An integer's value, or else the token's length.
int64_t MeasureOf(const Field& field, std::string_view token);

// Takes for a rule whatever holds in all examples: the fields' kinds, ranges, links and order, and
// which blocks are trees or graphs.
void InferFields(std::span<const Lines> examples, Shape& shape);

}  // namespace assay

#endif  // SERVER_INPUTS_INFER_FIELDS_H_
