"""The functions of loops.py, in machine code where the port can make that.

`enose build` writes loops_viper.py, which is the same text with each function marked for the viper compiler.
"""

import sys

try:
    if sys.maxsize >> 31:
        raise ImportError("a 64-bit port's ptr32 reads negative numbers as positive")
    from enose import loops_viper as loops
except (
    ImportError,
    SyntaxError,
    ValueError,
    MemoryError,
):  # No native code, another kind, or no room for it.
    from enose import loops  # noqa: F401
