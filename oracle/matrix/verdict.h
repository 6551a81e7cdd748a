// A picture in hand -> its status and, if it did not pass, the evidence in the output folder.
#pragma once

#include "oracle/golden/output_folder.h"
#include "oracle/matrix/subject.h"

namespace karat {

// Sets the status unless a graver one is set, and adds the message.
void addFailure(v1::CaseResult& result, v1::CaseResult::Status status, const std::string& message);

// For a scene, the result already holds the render's digest and revision. `laneSuffix` keeps the pictures of
// a case's further lanes apart from the first's.
void passVerdict(Subject& subject, std::string_view laneSuffix, OutputFolder& out, v1::CaseResult& result);

}  // namespace karat
