"""Real Jupyter kernels. test_reach.py shows that they are confined."""

import json
import sys

import pytest

from autograder.sandbox import Limits, SandboxError
from tests.sandbox.cells import printed, run, succeed

SHELL_KERNEL = """
import subprocess
from ipykernel.kernelapp import IPKernelApp
from ipykernel.kernelbase import Kernel

class ShellKernel(Kernel):
    implementation = implementation_version = banner = "sh"
    language_info = {"name": "sh"}

    async def do_execute(self, code, silent, *arguments, **options):
        done = subprocess.run(code, shell=True, capture_output=True, text=True)
        self.send_response(self.iopub_socket, "stream", {"name": "stdout", "text": done.stdout})
        return {"status": "error" if done.returncode else "ok", "ename": "Exit", "evalue": done.stderr}

IPKernelApp.launch_instance(kernel_class=ShellKernel)
"""


@pytest.fixture
def install_kernel(tmp_path, monkeypatch):
    def install(*argv, **spec):
        folder = tmp_path / "kernels/other"
        folder.mkdir(parents=True)
        (folder / "kernel.py").write_text(SHELL_KERNEL)
        (folder / "kernel.json").write_text(json.dumps({"argv": argv, "display_name": "Other", **spec}))
        monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
        return "other"

    return install


def test_a_python_kernel_runs_shows_fails_and_is_interrupted(sandbox):
    with sandbox.child({"data.txt": b"6"}, Limits(), {"FACTOR": "7"}, "python3") as child:
        assert succeed(child, "print(type(get_ipython()).__name__)") == "ZMQInteractiveShell"
        cell = run(child, "import os\nx = int(open('data.txt').read())\nx * int(os.environ['FACTOR'])")
        assert cell.outputs[0]["data"] == {"text/plain": "42"}
        assert succeed(child, "!echo {x} | tee made.txt") == "6"
        assert succeed(child, "import multiprocessing as m\nprint(m.Pool(1).map(abs, [-1]))") == "[1]"
        assert "cannot be installed" in succeed(child, "%pip install seaborn")
        shown = run(child, "display('old', display_id=True).update('new')").outputs
        assert [output["data"] for output in shown] == [{"text/plain": "'new'"}]
        assert run(child, "input()").failure.type == "StdinNotImplementedError"
        assert "was cut" in printed(run(child, "print('x' * 2**21)"))
        assert run(child, "import time; time.sleep(30)", seconds=0.3).ending == "timeout"
        assert succeed(child, "print(x)") == "6"
        with pytest.raises(SandboxError, match="cells only"):
            child.call("f", [], 1)
        assert "status 3" in run(child, "os._exit(3)").reason
        assert child.files() == {"data.txt": b"6", "made.txt": b"6\n"}


def test_a_kernel_of_another_language_is_confined(sandbox, install_kernel, tmp_path):
    secret = tmp_path / "secret"
    secret.write_text("secret")
    argv = [sys.executable, "{resource_dir}/kernel.py", "-f", "{connection_file}"]
    with sandbox.child({"own": b"mine"}, Limits(), kernel=install_kernel(*argv, env={"WORD": "hi"})) as child:
        assert succeed(child, "echo $WORD; cat own") == "hi\nmine"
        assert "Permission denied" in run(child, f"cat {secret}").failure.message


@pytest.mark.parametrize(
    ("argv", "name", "cause"),
    [
        (["sh"], "absent", "No usable Jupyter kernel is named 'absent'"),
        (["no-such-program"], "other", "'no-such-program', which is not installed"),
        (["sh", "-c", "echo no licence; exit 1"], "other", "ended as it started .no licence"),
    ],
)
def test_a_kernel_that_cannot_start_is_our_fault_and_says_why(sandbox, install_kernel, argv, name, cause):
    install_kernel(*argv)
    with pytest.raises(SandboxError, match=cause), sandbox.child({}, Limits(), kernel=name):
        pass
