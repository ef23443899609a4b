cmake_minimum_required(VERSION 3.18...3.30)

# MSVC lacks the vector extensions that the kernels need. So on Windows, pip installs Zig for the
# build, which holds Clang and the system's headers. Setting CXX chooses another compiler.
if(CMAKE_HOST_WIN32 AND NOT DEFINED ENV{CXX})
  find_program(ZIG zig HINTS ${CMAKE_PREFIX_PATH} PATH_SUFFIXES ziglang REQUIRED NO_DEFAULT_PATH)
  # Without a target, Zig would use instructions that only this processor has.
  if(SKBUILD_SOABI MATCHES "arm64")
    set(CMAKE_CXX_COMPILER ${ZIG} c++ --target=aarch64-windows-gnu)
  else()
    set(CMAKE_CXX_COMPILER ${ZIG} c++ --target=x86_64-windows-gnu)
  endif()
endif()
project(dlx_sudoku LANGUAGES CXX)
if(ZIG)
  set(CMAKE_CXX_ARCHIVE_CREATE "\"${ZIG}\" ar qcs <TARGET> <OBJECTS>")
  set(CMAKE_CXX_ARCHIVE_FINISH "")
endif()

option(DLX_WERROR "Treat warnings as errors" OFF)
option(DLX_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS native/*/*.cpp)
# NOMINSIZE: nanobind would otherwise optimize for size.
nanobind_add_module(_dlx_sudoku NOMINSIZE NB_SUPPRESS_WARNINGS ${sources})
target_include_directories(_dlx_sudoku PRIVATE native)

# No fused multiply-add: the cost bound must round alike on every processor.
target_compile_options(_dlx_sudoku PRIVATE -Wall -Wextra -ffp-contract=off)
if(DLX_WERROR)
  target_compile_options(_dlx_sudoku PRIVATE -Werror)
endif()
if(DLX_SANITIZE)
  # Undefined behavior traps, and AddressSanitizer prints where. That compiles a third sooner than
  # a call for each check does. AddressSanitizer also covers what `object-size` would check.
  set(sanitizers -fsanitize=address,undefined -fno-sanitize=object-size
                 -fsanitize-undefined-trap-on-error)
  target_compile_options(_dlx_sudoku PRIVATE ${sanitizers} -Og -g1 -UNDEBUG -D_GLIBCXX_ASSERTIONS)
  target_link_options(_dlx_sudoku PRIVATE ${sanitizers})
endif()

# At the top level: inside the package, a checkout would shadow the installed module.
install(TARGETS _dlx_sudoku LIBRARY DESTINATION .)
