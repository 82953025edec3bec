"""The compiled code of the modules that hooks use, in one file. Python takes twice as long to find and open each.

The file lies in `__pycache__`, so whoever can write it could write the code itself. A module that is not in it, or
whose source has changed, is imported in the usual way and packed for the next time. The file holds four bytes for the
length of its index, the index, and then each module's code.
"""

import marshal
import os
import sys
from _frozen_importlib import ModuleSpec  # `importlib` itself would load `warnings`
from _frozen_importlib_external import SourceFileLoader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, ModuleType

_PACKAGE = os.path.dirname(os.path.dirname(__file__))
_PATH = f"{_PACKAGE}/__pycache__/hooks.{sys.implementation.cache_tag}.pack"
_EDITION = [sys.version, *sys.path]  # code suits one Python, and on another path a name may be another module
_HEAD_BYTES = 4
_DAMAGE = (OSError, EOFError, ValueError, TypeError)


class CodePack:
    """A finder for `sys.meta_path`."""

    def __init__(self) -> None:
        # By module: the path of its source, the stamp of that, and the offset and the length of its code.
        self._index: dict[str, tuple[str, int, int, int]] = {}
        self._missed: set[str] = set()
        try:
            self._read_index()
        except _DAMAGE:
            pass  # `update` writes a new pack

    def find_spec(self, name: str, _path: object = None, _target: object = None) -> ModuleSpec | None:
        code = self._code_of(name)
        if code is None:
            self._missed.add(name)
            return None
        source = self._index[name][0]
        spec = ModuleSpec(name, _Loader(name, source), origin=source, loader_state=code)
        if source.endswith("/__init__.py"):
            spec.submodule_search_locations = [source.removesuffix("/__init__.py")]
        return spec

    def update(self) -> None:
        """Add the modules that had to be imported in the usual way. Of hooks that do so at once, the last one wins."""
        loaders = _source_loaders(self._missed)
        if not loaders or sys.dont_write_bytecode or not os.access(os.path.dirname(_PATH), os.W_OK):
            return
        modules = {name: (*entry[:2], code) for name, entry in self._index.items() if (code := self._code_of(name))}
        for loader in loaders:
            stamp = _stamp_of(loader.path)  # taken before the code, so that no edit is missed
            if code := loader.get_code(loader.name):
                modules[loader.name] = (loader.path, stamp, code)
        _write(modules)

    def _read_index(self) -> None:
        self._file = os.open(_PATH, os.O_RDONLY)
        length = int.from_bytes(os.read(self._file, _HEAD_BYTES))
        self._code_start = _HEAD_BYTES + length
        if self._code_start <= os.fstat(self._file).st_size:
            edition, index = marshal.loads(os.read(self._file, length))
            if edition == _EDITION:
                self._index = index

    def _code_of(self, name: str) -> "CodeType | None":
        """The module's code, if the pack holds that of its present source."""
        if name not in self._index:
            return None
        source, stamp, offset, length = self._index[name]
        try:
            if _stamp_of(source) != stamp:
                return None
            code: CodeType = marshal.loads(os.pread(self._file, length, self._code_start + offset))
        except _DAMAGE:
            return None
        return code


class _Loader(SourceFileLoader):
    """Runs the code that came with a module's spec."""

    def exec_module(self, module: "ModuleType") -> None:
        assert module.__spec__
        module.__file__ = self.path
        exec(module.__spec__.loader_state, module.__dict__)


def _source_loaders(names: set[str]) -> list[SourceFileLoader]:
    """The loaders of those of these modules that were imported from Python source."""
    loaders = [getattr(sys.modules.get(name), "__loader__", None) for name in names]
    return [loader for loader in loaders if isinstance(loader, SourceFileLoader) and loader.name in names]


def _stamp_of(source: str) -> int:
    status = os.stat(source)
    return hash((status.st_ctime_ns, status.st_mtime_ns, status.st_size))


def _write(modules: "dict[str, tuple[str, int, CodeType]]") -> None:
    from aios_hooks.machine import write_atomically

    index = {}
    body = bytearray()
    for name, (source, stamp, code) in modules.items():
        data = marshal.dumps(code)
        index[name] = (source, stamp, len(body), len(data))
        body += data
    head = marshal.dumps((_EDITION, index))
    write_atomically(_PATH, len(head).to_bytes(_HEAD_BYTES) + head + body, 0o644)
