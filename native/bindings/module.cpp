// The module _dlx_sudoku.
#include "bindings/bindings.h"

NB_MODULE(_dlx_sudoku, module) {
  nanobind::set_leak_warnings(false);  // A program may well exit with a search still in hand.
  dlx::bind_search(module);
  dlx::bind_finding(module);
  dlx::bind_modeling(module);
  dlx::bind_sweep(module);
  dlx::bind_sudoku(module);
  dlx::bind_grading(module);
  dlx::bind_text(module);
}
