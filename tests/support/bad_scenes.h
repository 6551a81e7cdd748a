// Scenes that every interface must refuse, in both of their forms.
#pragma once

#include <functional>
#include <ostream>
#include <string>
#include <vector>

#include "kernel/base/error.h"

namespace karat::test {

struct BadScene {
  std::string name;
  std::string mention;  // what the error must say: the field's path, where there is one
  ErrorCode code = ErrorCode::BadInput;
  // Functions, because some scenes are large.
  std::function<std::string()> json;
  std::function<std::string()> binary;

  friend std::ostream& operator<<(std::ostream& out, const BadScene& scene) { return out << scene.name; }
};

std::vector<BadScene> badScenes();

}  // namespace karat::test
