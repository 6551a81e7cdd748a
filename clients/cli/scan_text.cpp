#include "clients/cli/scan_text.h"

#include "clients/cli/terminal.h"

namespace karat::cli {

void printScan(const v1::ScanReport& scan) {
  printLine("background      {}", scan.background());
  printLine("lit pixels      {}", scan.lit_px());
  printLine("coverage        {:.4f} ({} painted pixels)", scan.coverage(), scan.painted_px());
  if (scan.has_bbox()) {
    const v1::PixelBox& box = scan.bbox();
    printLine("bbox            {}x{} at ({}, {})", box.width(), box.height(), box.x(), box.y());
    printLine("centroid        ({:.1f}, {:.1f})", scan.centroid().x(), scan.centroid().y());
  } else {
    printLine("bbox            none: nothing is painted");
  }
  printLine("high frequency  {:.4f}", scan.high_freq_ratio());
  printLine("spoke score     {:.4f}", scan.spoke_score());
  if (scan.has_spoke_origin()) {
    printLine("spokes meet at  ({:.1f}, {:.1f})", scan.spoke_origin().x(), scan.spoke_origin().y());
  }
}

}  // namespace karat::cli
