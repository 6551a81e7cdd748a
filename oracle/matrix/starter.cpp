#include "oracle/matrix/starter.h"

#include "kernel/base/error.h"
#include "kernel/base/file.h"
#include "oracle/golden/paths.h"

namespace karat {
namespace {

constexpr std::string_view kStarterMatrix = R"({
  "axes": {
    "theme": [
      {"name": "dark"},
      {"name": "light", "palette": {"ground": "#f2efe9", "edge": "#0369a1", "node": "#b45309"}}
    ],
    "scale": [1, 2]
  },
  "cases": [
    {
      "glob": "scenes/**/*.json",
      "expect": [{"coverage": {"min": 0.01}}]
    }
  ]
}
)";

constexpr std::string_view kStarterScene = R"({
  "width": 320,
  "height": 200,
  "palette": {"ground": "#0c0e16", "edge": "#38bdf8", "node": "#f59e0b"},
  "background": "ground",
  "layers": [
    {"name": "edges", "items": [
      {"lines": {
        "points": [50, 150, 120, 50,  120, 50, 190, 130,  190, 130, 270, 60,  50, 150, 190, 130],
        "width": [3],
        "color": ["edge"]
      }}
    ]},
    {"name": "nodes", "items": [
      {"quads": {"centers": [50, 150,  120, 50,  190, 130,  270, 60], "radius": [10, 14, 18, 12], "color": ["node"]}}
    ]}
  ]
}
)";

constexpr std::string_view kGitHubJob =
    R"(# Checks the goldens. Set the repository variable KARAT_PACKAGE to the URL of Karat's tarball.
name: Goldens
on: [push, pull_request]
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          lfs: true
      - name: Install Karat
        env:
          KARAT_PACKAGE: ${{ vars.KARAT_PACKAGE }}
        run: |
          cd "$RUNNER_TEMP"
          curl -fsSL -o karat.tar.gz "${KARAT_PACKAGE:?set this repository variable}"
          mkdir karat && tar -xzf karat.tar.gz --strip-components 1 -C karat
          echo "$PWD/karat/bin" >> "$GITHUB_PATH"
      - run: karat check matrix.json --goldens goldens
      - name: Show the summary
        if: ${{ !cancelled() && hashFiles('karat-out/report.md') != '' }}
        run: cat karat-out/report.md >> "$GITHUB_STEP_SUMMARY"
      # Unpack this as karat-out in your checkout, then run `karat review` or `karat approve`.
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: karat-out
          path: karat-out
)";

constexpr std::string_view kGitLabJob =
    R"(# Checks the goldens. Include this file from .gitlab-ci.yml, and set the CI variable KARAT_IMAGE to the
# name of Karat's image.
goldens:
  image:
    name: $KARAT_IMAGE
    entrypoint: [""]
  script:
    - karat check matrix.json --goldens goldens
  # Unpack these in your checkout, then run `karat review` or `karat approve`.
  artifacts:
    when: always
    paths: [karat-out]
    reports:
      junit: karat-out/junit.xml
)";

}  // namespace

std::vector<std::filesystem::path> writeStarter(const std::filesystem::path& folder, CiSystem ci) {
  std::vector<std::pair<std::filesystem::path, std::string_view>> files{
      {folder / "matrix.json", kStarterMatrix}, {folder / "scenes/starter.json", kStarterScene}};
  if (ci == CiSystem::GitHub) files.emplace_back(folder / ".github/workflows/goldens.yml", kGitHubJob);
  if (ci == CiSystem::GitLab) files.emplace_back(folder / ".gitlab/goldens.yml", kGitLabJob);

  std::vector<std::filesystem::path> paths;
  for (const auto& [path, text] : files) {
    if (isPresent(path))
      fail(ErrorCode::BadInput, "{} exists already, so nothing was written", path.string());
    paths.push_back(path);
  }
  for (const auto& [path, text] : files) {
    makeFolder(resolved(path).parent_path());
    writeFile(path, text);
  }
  return paths;
}

}  // namespace karat
