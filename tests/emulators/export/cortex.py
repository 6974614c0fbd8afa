"""Call `gas_predict` or `gas_classify` on an emulated Cortex-M, and count the instructions that it executes."""

import numpy as np
import unicorn
from elftools.elf.elffile import ELFFile
from unicorn import arm_const as arm

from enose.base.programs import run_program
from tests.emulators.export.calls import Calls, section_sizes

CORES = {
    "m0plus": (arm.UC_CPU_ARM_CORTEX_M0, "-mcpu=cortex-m0plus"),
    "m4f": (arm.UC_CPU_ARM_CORTEX_M4, "-mcpu=cortex-m4 -mfpu=fpv4-sp-d16 -mfloat-abi=hard"),
}
LINK = ["-nostartfiles", "--specs=nano.specs", "-Wl,--gc-sections"]
FLASH_BYTES, RAM, RAM_BYTES = 1 << 23, 0x20000000, 1 << 20
ROW, OUT, RETURN = RAM, RAM + RAM_BYTES // 2, 0x100


def compile_for_cortex(folder, core, entry, flags=()):
    """Build the folder's C files at -Os, with nothing but what the function `entry` needs."""
    program = folder / f"{core}.elf"
    options = ["-Os", "-mthumb", *CORES[core][1].split(), "-ffunction-sections", "-fdata-sections", *flags]
    options.append(f"-Wl,--entry={entry}")
    run_program(["arm-none-eabi-gcc", *options, *LINK, *sorted(folder.glob("*.c")), "-lm", "-o", program])
    return program


class Cortex:
    """A core that has a program loaded, and calls its entry."""

    def __init__(self, program, core):
        # With UC_MODE_MCLASS the model is ignored, and M4 instructions would pass on an M0.
        self.cpu = cpu = unicorn.Uc(unicorn.UC_ARCH_ARM, unicorn.UC_MODE_THUMB)
        cpu.ctl_set_cpu_model(CORES[core][0])
        cpu.mem_map(0, FLASH_BYTES)
        cpu.mem_map(RAM, RAM_BYTES)
        with program.open("rb") as file:
            elf = ELFFile(file)
            for segment in elf.iter_segments("PT_LOAD"):
                cpu.mem_write(segment["p_vaddr"], segment.data())
            self._entry, self.sizes = elf["e_entry"], section_sizes(elf)
        self._blocks, self._lengths = [], {}
        cpu.hook_add(unicorn.UC_HOOK_BLOCK, lambda _cpu, at, size, _data: self._blocks.append((at, size)))

    def call(self, *arguments):
        """What the function returns, and how many instructions it took."""
        cpu, blocks, lengths = self.cpu, self._blocks, self._lengths
        for register, value in zip((arm.UC_ARM_REG_R0, arm.UC_ARM_REG_R1), arguments, strict=False):
            cpu.reg_write(register, value)
        cpu.reg_write(arm.UC_ARM_REG_SP, RAM + RAM_BYTES)
        cpu.reg_write(arm.UC_ARM_REG_LR, RETURN | 1)
        blocks.clear()
        cpu.emu_start(self._entry | 1, RETURN)
        lengths.update({block: _instructions(cpu.mem_read(*block)) for block in set(blocks) - lengths.keys()})
        return cpu.reg_read(arm.UC_ARM_REG_R0), sum(lengths[block] for block in blocks)


def run_cortex(folder, core, rows, outputs, flags=()):
    """Run each row through `gas_predict`, or with no `outputs`, `gas_classify`."""
    entry = "gas_predict" if outputs else "gas_classify"
    chip = Cortex(compile_for_cortex(folder, core, entry, flags), core)
    classes, bits, costs = [], [], []
    for row in rows:
        chip.cpu.mem_write(ROW, row.tobytes())
        chip.cpu.mem_write(OUT, b"\xa5" * 4 * outputs)
        returned, cost = chip.call(ROW, OUT)
        classes.append(returned)
        costs.append(cost)
        bits.append(np.frombuffer(chip.cpu.mem_read(OUT, 4 * outputs), "<u4"))
    return Calls(np.array(classes), np.array(bits), np.array(costs), *chip.sizes)


def _instructions(code):
    """Thumb instructions in a block. One whose IT condition fails counts too: the core spends a cycle on it."""
    count = at = 0
    while at < len(code):
        at += 4 if code[at + 1] >= 0xE8 else 2
        count += 1
    return count
