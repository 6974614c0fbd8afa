"""What every way of running an exported `gas_predict` gives back."""

from dataclasses import dataclass

import numpy as np
from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile


@dataclass(frozen=True)
class Calls:
    """For each row: the class, the raw 32 bits of each output, and instructions or cycles where counted."""

    classes: np.ndarray
    bits: np.ndarray
    costs: np.ndarray | None = None
    flash_bytes: int | None = None
    ram_bytes: int | None = None


def section_sizes(elf):
    """Flash (text and data) and RAM (data and bss) of a linked program."""
    loaded = [section for section in elf.iter_sections() if section["sh_flags"] & SH_FLAGS.SHF_ALLOC]
    flash = sum(section["sh_size"] for section in loaded if section["sh_type"] != "SHT_NOBITS")
    return flash, sum(section["sh_size"] for section in loaded if section["sh_flags"] & SH_FLAGS.SHF_WRITE)


def symbols(program):
    """An ELF file's addresses, by name."""
    with program.open("rb") as file:
        table = ELFFile(file).get_section_by_name(".symtab")
        return {symbol.name: symbol["st_value"] for symbol in table.iter_symbols()}
