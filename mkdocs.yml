site_name: dlx-sudoku
theme: readthedocs
nav:
  - index.md
  - recipes.md
  - modeling.md
  - counting.md
  - algorithms.md
  - long-searches.md
  - sudoku.md
  - variants.md
  - generating.md
  - grading.md
  - data-sets.md
  - books.md
  - tiling.md
  - designs.md
  - command-line.md
  - sudoku-files.md
  - cover-files.md
  - limits.md
  - api.md
  - glossary.md
  - moving.md
  - performance.md
  - internals.md
  - developing.md
validation:
  anchors: warn
  omitted_files: warn
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            show_root_heading: true
            show_root_full_path: false
            show_source: false
            heading_level: 3
            members_order: source
            merge_init_into_class: true
