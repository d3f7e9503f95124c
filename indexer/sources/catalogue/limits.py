"""How far a table is looked into, and how large its parts may be."""

HEADER_WITHIN = 50  # Rows. Titles and notes may stand above the header.
FIRST_ROWS = 1000  # These settle what a column holds, and in which unit.
MAX_COLUMNS = 1000
MAX_CELL = 131_072  # Characters. The csv module's limit, and four times Excel's.
MAX_LINE = 1_000_000  # Characters, of a line or of an object in a JSON array.
MAX_ROW_LINES = 2000  # Of one row with line breaks in its cells, such as lyrics.
MAX_UNPACKED = 2 * 2**30  # Bytes. A full sheet of 25 columns unpacks to about half of this.
MAX_CELLS = 50_000_000  # In a workbook, empty ones too: each takes 32 bytes of memory.
