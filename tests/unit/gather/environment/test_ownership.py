import pytest

from tfdoctor.gather.environment.ownership import read_record
from tfdoctor.records.packages import Distribution


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_record_is_read_whatever_ends_its_lines(tmp_path, ending):
    lines = ["keras/a.py,sha256=a,1", "keras/notes.txt,sha256=b,2", '"keras/c,d.so",sha256=c,3', ""]
    (tmp_path / "keras.dist-info").mkdir()
    (tmp_path / "keras.dist-info" / "RECORD").write_bytes(ending.join(lines).encode())
    record = read_record(Distribution("keras", "3.0", str(tmp_path), "keras.dist-info"))
    assert record == {"keras/a.py": ("sha256=a", 1), "keras/c,d.so": ("sha256=c", 3)}
