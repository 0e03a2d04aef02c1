from tests.support.model import ScriptedModel
from tests.support.pi import Pi


def test_the_real_pi_reports_to_the_data_directory_that_install_was_given(machine):
    data = machine.home / "my data"
    with ScriptedModel(["Hello."]) as model:
        pi = Pi(machine, model, extensions=())
        machine.out("foremand", "install", "pi", "--data-dir", data)
        done = pi.print(machine.repo(), "Say hello.")
    machine.env["FOREMAN_DATA_DIR"] = str(data)
    assert done.returncode == 0, done.stderr
    assert [session["client"] for session in machine.status()["sessions"]] == ["pi"]
