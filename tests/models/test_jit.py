"""Compiled code that is kept on disk."""

import sys
from importlib import import_module

LOOP = """
from cutline.models.jit import compiled
{imports}

@compiled
def {name}():
    return {body}
"""


def test_a_loop_is_compiled_again_when_code_that_it_calls_from_other_files_changes(
    tmp_path, monkeypatch
):
    def write(name, body, imports=""):
        (tmp_path / f"{name}.py").write_text(LOOP.format(name=name, body=body, imports=imports))

    def fresh():
        for name in ("outer", "middle", "inner"):
            monkeypatch.delitem(sys.modules, name, raising=False)
        return import_module("outer").outer

    monkeypatch.syspath_prepend(tmp_path)
    write("inner", "1")
    write("middle", "inner()", "from inner import inner")
    write("outer", "middle()", "from middle import middle")
    assert fresh()() == 1
    unchanged = fresh()
    assert unchanged() == 1 and unchanged.stats.cache_hits
    write("inner", "22")
    assert fresh()() == 22
