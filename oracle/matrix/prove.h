// Tests a test: spoils a passing case's picture in several ways, and sees which the case would notice.
#pragma once

#include "oracle/matrix/subject.h"

namespace karat {

// Adds the faults to the result, and makes it CANNOT_FAIL if its golden and expectations catch none.
void prove(Subject& subject, v1::CaseResult& result);

}  // namespace karat
