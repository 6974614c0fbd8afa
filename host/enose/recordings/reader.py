"""From files to recordings."""

from collections.abc import Sequence
from dataclasses import replace

from enose.base.errors import EnoseError
from enose.base.progress import Progress, silent
from enose.recordings.bosch import is_kit_file, read_kit
from enose.recordings.channels import listed, match_channels
from enose.recordings.cycles import end_to_end
from enose.recordings.files import Data, Page, Source, find_sources, read_pages
from enose.recordings.kits import NotChosenError, choose_copies, require_one_profile, split_copies
from enose.recordings.labels import Catalogue
from enose.recordings.libsvm import is_libsvm
from enose.recordings.options import DEFAULTS, ReadOptions
from enose.recordings.parsing import read_sheet
from enose.recordings.recording import Recording
from enose.recordings.rows import drop_cut_off_line
from enose.recordings.runs import read_runs
from enose.recordings.shape import TableError
from enose.recordings.sheet import Sheet
from enose.recordings.steady import steady_sensors, with_steady

MAX_VALUES = 250_000_000


def read_recordings(
    data: Data, options: ReadOptions = DEFAULTS, progress: Progress = silent
) -> list[Recording]:
    """Every recording in a file or folder, or several, with the channels in the first file's order."""
    sources, _ = find_sources(data)
    catalogue = Catalogue(options)
    recordings: list[Recording] = []
    size = 0
    for source in progress(sources, "Reading", len(sources)):
        try:
            whole, cycles = read_file(source, catalogue, options)
        except NotChosenError:
            if recordings or source is not sources[-1]:
                continue
            raise
        size += whole.values.size
        if size > MAX_VALUES:
            raise EnoseError(
                f"{source.path}: takes the data past the limit of {MAX_VALUES:,} values. Use fewer files."
            )
        recordings += cycles
    require_one_profile(recordings)
    recordings = align(recordings)
    steady = steady_sensors(recordings, options.steady)
    return [with_steady(each, steady) for each in recordings] if steady else recordings


def align(recordings: Sequence[Recording]) -> list[Recording]:
    """Give all recordings the same channels, refuse those that differ, and note the duplicates."""
    first = next((each for each in recordings if each.named), recordings[0])
    measured = next((each for each in recordings if each.units), first)
    originals: dict[str, Recording] = {}
    aligned = []
    for each in recordings:
        if len(each.channels) != len(first.channels):
            raise EnoseError(
                f"{each.name}: has {len(each.channels)} channels ({listed(each.channels)}), but {first.name} "
                f"has {len(first.channels)} ({listed(first.channels)}). "
                "Choose those in common with --channels, or leave the file out."
            )
        if each.units not in (None, measured.units):
            raise EnoseError(
                f"{each.name}: is in {each.units}, but {measured.name} is in {measured.units}. Convert one."
            )
        original = originals.setdefault(each.digest, each)
        if original is not each:
            each = replace(each, notes=(*each.notes, f"a duplicate of {original.name}"))
        aligned.append(match_channels(each, first.channels, first.named, first.name))
    return aligned


def read_file(
    source: Source, catalogue: Catalogue, options: ReadOptions
) -> tuple[Recording, list[Recording]]:
    """A file as one recording, and as the recordings that it holds."""
    pages = read_kit(source, options) if is_kit_file(source.path) else read_pages(source, options.encoding)
    sources = {sheet: page.source for page in pages for sheet in _sheets(page, options)}
    chosen = choose_copies(source.name, list(sources), options)
    runs = [run for sheet in chosen for run in read_runs(sources[sheet], sheet, catalogue, options)]
    if len(runs) == 1:
        return runs[0]
    whole = end_to_end(align([run for run, _ in runs]), source.name)
    return whole, [cycle for _, cycles in runs for cycle in cycles]


def _sheets(page: Page, options: ReadOptions) -> list[Sheet]:
    if is_libsvm(page.lines):
        raise TableError(
            f"{page.source.name}: libsvm rows are ready-made features, not a recording. Add --table."
        )
    sheet = read_sheet(page, options)
    drop_cut_off_line(sheet)
    return split_copies(sheet, options)
