"""The library's MicroPython form, which is the same for every model."""

from modulefinder import ModuleFinder

from enose.build.micropython import SOURCES, viper_loops

_INTERFACE = ("library.py", "model_file.py")


def library_files() -> dict[str, bytes]:
    """By relative path: the interface, the part of the runtime that it imports, and an example."""
    own, finder = SOURCES / "library", ModuleFinder([str(SOURCES)])
    files = {"example.py": (own / "example.py").read_bytes(), **viper_loops()}
    for file in _INTERFACE:
        files[f"enose/{file}"] = (own / file).read_bytes()
        finder.run_script(str(own / file))
    for module in sorted(finder.modules):
        if module.partition(".")[0] == "enose":
            file = f"{module.partition('.')[2] or '__init__'}.py"
            files[f"enose/{file}"] = (SOURCES / "enose" / file).read_bytes()
    return {f"micropython/{path}": data for path, data in files.items()}
