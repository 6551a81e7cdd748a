// Follows a run from one of its cells, to learn its direction better than 8 px can tell it.
#pragma once

#include "oracle/scan/runs.h"

namespace karat {

// A line in the scanned frame's coordinates.
struct RunLine {
  float x = 0;
  float y = 0;
  float directionX = 0;  // a unit vector
  float directionY = 0;
  float doubt = 0;  // how far off the direction may be, in radians

  // The signed distances of a point from (x, y), along the line and across it.
  float along(float pointX, float pointY) const {
    return (pointX - x) * directionX + (pointY - y) * directionY;
  }
  float across(float pointX, float pointY) const {
    return (pointY - y) * directionX - (pointX - x) * directionY;
  }
  float sineTo(const RunLine& other) const {
    return directionX * other.directionY - directionY * other.directionX;
  }
};

RunLine traceRun(const CellGrid& grid, CellIndex start);

}  // namespace karat
