"""Compiles the sources in one ZIP to bytecode in another. Runs in Pyodide, whose bytecode is not the host's."""

import importlib.util
import marshal
import sys
import zipfile

with zipfile.ZipFile(sys.argv[1]) as sources, zipfile.ZipFile(sys.argv[2], "w") as compiled:
    for name in sources.namelist():
        code = compile(sources.read(name), name, "exec", dont_inherit=True, optimize=2)
        compiled.writestr(name, importlib.util.MAGIC_NUMBER + bytes(12) + marshal.dumps(code))
