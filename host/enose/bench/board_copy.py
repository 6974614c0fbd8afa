"""The copy of a board file that goes with a folder of recordings."""

from pathlib import Path

from enose.base.errors import EnoseError
from enose.board import load_board
from enose.link import Hello
from enose_codegen.folder import write_file


def keep_board_file(board_file: Path, hello: Hello, folder: Path) -> None:
    """Put a user's own board file beside the recordings, where `train` finds it by its name."""
    board = load_board(board_file)
    if (board.name, board.names) != (hello.board, hello.sensors):
        raise EnoseError(f"{board_file}: the device was flashed for another board, {hello.board}.")
    copy = folder / f"{Path(board.name).name}.toml"
    if not copy.exists():
        write_file(copy, board_file.read_bytes())
    elif load_board(copy) != board:
        raise EnoseError(f"{copy}: this folder was recorded with other board settings. Choose another -o.")
