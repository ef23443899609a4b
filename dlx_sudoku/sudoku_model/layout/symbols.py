"""The characters that stand for digits and blanks."""

from dlx_sudoku.errors import InputError

SYMBOLS = "123456789ABCDEFGHIJKLMNOP"
HEXADECIMAL = "0123456789ABCDEF"
LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXY"
BLANKS = ".0*_-Xx\u00b7"  # A character is no blank in a layout that uses it as a symbol.
NO_DIGIT = 0xFF


class Alphabet:
    """Turns symbols into cells and back.

    Attributes:
        digits: The digit of each symbol, and 0 for each blank. A letter counts in either case,
            unless the other case is a symbol too.
        table: `digits` as a table for `bytes.translate`, with NO_DIGIT for every other byte.
    """

    def __init__(self, symbols: str) -> None:
        self.symbols = symbols
        exact = {symbol: digit for digit, symbol in enumerate(symbols, start=1)}
        other_case = {s.swapcase(): digit for s, digit in exact.items() if len(s.swapcase()) == 1}
        self.digits = dict.fromkeys(BLANKS, 0) | other_case | exact
        self.table = bytes(self.digits.get(chr(k), NO_DIGIT) for k in range(128)) + b"\xff" * 128
        self._shown = dict(enumerate("." + symbols))

    def parse(self, text: str) -> bytes:
        """The cells that these symbols stand for, with NO_DIGIT for any other character."""
        if text.isascii():
            return text.encode().translate(self.table)
        return bytes(self.digits.get(character, NO_DIGIT) for character in text)

    def show(self, cells: bytes) -> str:
        """The symbols of these cells, with "." for a blank."""
        return cells.decode("ascii").translate(self._shown)

    def fault_in(self, text: str, wanted: int) -> str:
        """Say why a text does not hold exactly `wanted` cells."""
        for place, character in enumerate(text, start=1):
            if character not in self.digits:
                return f"{character!r} at cell {place} is neither a blank nor one of {self.symbols}"
        return f"{len(text)} cells, not {wanted}"


def likely_symbols(size: int, text: str) -> str:
    """Which of the usual alphabets the cells in a text are written in."""
    seen = set(text.upper())
    if size > 9 and seen.isdisjoint("123456789") and not seen <= {*SYMBOLS[:size], *BLANKS}:
        return LETTERS[:size]
    # A 0 is a symbol if another character marks the blanks, or if there are so few 0s that they
    # could all be one digit of the grid.
    zero_is_value = not seen.isdisjoint(".*_-X") or text.count("0") * size <= len(text)
    if size == len(HEXADECIMAL) and "0" in seen and "G" not in seen and zero_is_value:
        return HEXADECIMAL
    return SYMBOLS[:size]


def check_zeros(size: int, texts: list[str]) -> None:
    """Refuse cells that seem to count from 0: they hold both "." and 0, but not the top digit."""
    mixed = any("0" in text and "." in text for text in texts)
    if mixed and not any(SYMBOLS[size - 1] in text for text in texts):
        raise InputError(
            f"there are both '.' and 0, and no {size}; say whether the symbols are "
            f"{HEXADECIMAL[:size]} or {SYMBOLS[:size]}, with Layout(symbols=...)"
        )
