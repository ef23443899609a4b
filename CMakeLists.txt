cmake_minimum_required(VERSION 3.18...3.30)
project(dlx_sudoku LANGUAGES CXX)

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
