karat_library(matrix
  SOURCES axes.cpp blame.cpp check.cpp check_evidence.cpp evidence.cpp expectations.cpp find_files.cpp
          merge.cpp plan.cpp prove.cpp
          provenance_change.cpp runner.cpp scene_cache.cpp starter.cpp theme_keys.cpp ungroup.cpp verdict.cpp
  PUBLIC karat_draw karat_golden karat_proto_service
  PRIVATE karat_colour karat_compare karat_cpu karat_image karat_import karat_message karat_scan karat_scene
          karat_scene_background)
