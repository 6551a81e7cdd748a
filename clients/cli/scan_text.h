// A ScanReport for people to read.
#pragma once

#include "karat/v1/scan.pb.h"

namespace karat::cli {

void printScan(const v1::ScanReport& scan);

}  // namespace karat::cli
