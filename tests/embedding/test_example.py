from tests.embedding.support import USERS, python
from tests.runtime.support import ROOT


def test_the_database_decides_what_is_done_about_each_alert(server, tmp_path):
    (tmp_path / "broker").mkdir()
    for user in USERS:
        (tmp_path / "broker" / f"{user}.password").write_text(server.password(user))
    result = python(ROOT / "examples/service/on_call.py", server.address[1], folder=tmp_path)
    assert (result.returncode, result.stderr) == (0, "")
    assert sorted(result.stdout.splitlines()) == ["billing: restart", "search: roll_back"]
