karat_archives(utf8proc)

karat_library(base
  SOURCES allowance.cpp brief_threads.cpp buffer.cpp file.cpp machine.cpp parallel.cpp portable_math.cpp prefix.cpp
          printable.cpp simd.cpp thread_pool.cpp unfinished_files.cpp
  PUBLIC fmt::fmt hwy::hwy Threads::Threads
  PRIVATE TBB::tbb archive::utf8proc ${CMAKE_DL_LIBS})
# Karat's floor on x86 is SSE4, with a portable fallback below it. Each further target costs build time,
# so the sanitizers, under which it costs a minute, get only AVX2 and the fallback.
target_compile_definitions(karat_base PUBLIC "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_AVX3_DL|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128$<$<CONFIG:Sanitize>:|HWY_AVX3|HWY_SSE4>)")

# Replaces operator new, so it is for programs alone.
add_library(karat_metered_heap OBJECT metered_heap.cpp)
target_link_libraries(karat_metered_heap PUBLIC karat_base)

# oneTBB's templates hand tasks between threads through its library, which is not instrumented. So the files
# that run loops are not either, and tell ThreadSanitizer what a loop orders.
if(KARAT_THREAD_SANITIZER)
  set_source_files_properties(parallel.cpp thread_pool.cpp PROPERTIES
    COMPILE_OPTIONS -fno-sanitize=thread COMPILE_DEFINITIONS KARAT_THREAD_SANITIZER)
endif()
