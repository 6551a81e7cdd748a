// CSS variables that have one value throughout a document: those of its root, and those that it never sets.
#pragma once

#include "kernel/import/svg/document.h"

namespace karat::svg {

// Replaces var() in the document's declarations. A value that needs any other variable stays as it is, and is
// reported as unsupported where it is drawn.
void substituteVariables(Document& document);

}  // namespace karat::svg
