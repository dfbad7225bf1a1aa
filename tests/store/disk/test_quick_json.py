import json
import subprocess
import sys

import pytest

from proposals_tui.store.disk import quick_json

VALUE = {"a": [1, -2.5e30, 10**30, True, None, float("inf"), (), {}], 'é"\n': "慢\0\ud800😀", 3: ""}


def test_it_writes_what_the_package_writes():
    for ensure_ascii in (True, False):
        written = json.dumps(VALUE, separators=(",", ":"), ensure_ascii=ensure_ascii)
        assert quick_json.dumps(VALUE, ensure_ascii=ensure_ascii) == written.encode(errors="replace")
    with pytest.raises(TypeError):
        quick_json.dumps({1})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_it_reads_what_the_package_reads(encoding):
    data = f" {json.dumps(VALUE, indent=1)}\r\n".encode(encoding)
    assert quick_json.loads(data) == json.loads(data)


def test_only_damaged_json_loads_the_package_and_gets_its_error():
    script = """if True:
        import sys
        from proposals_tui.store.disk.quick_json import dumps, loads
        print(loads(dumps([1.5]) + b"\\n"), "json" in sys.modules)
        for damaged in (b'{"a": 1', b"", b"{} {}", b"\\xff"):
            try:
                print(loads(damaged))
            except ValueError:
                print("refused")
    """
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert printed.stdout.split() == ["[1.5]", "False", *["refused"] * 4]
