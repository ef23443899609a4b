"""Text in and out, one format a file. docs/formats.md describes them."""
