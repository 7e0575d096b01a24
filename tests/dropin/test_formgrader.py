"""The real formgrader, in Chromium, on a course that we graded."""

import socket
import subprocess
import time
from contextlib import contextmanager

from playwright.sync_api import expect

from tests.courses import ACTIVATED, BIN, marks, put, run, solved


@contextmanager
def _jupyter(root, home):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [BIN / "jupyter-server", "--allow-root", "--no-browser", "--ip=127.0.0.1", f"--port={port}"]
    command += ["--ServerApp.port_retries=0", "--IdentityProvider.token=secret"]
    with subprocess.Popen(command, cwd=root, env=ACTIVATED | {"HOME": str(home)}) as server:
        try:
            for _ in range(600):
                with socket.socket() as client:
                    if client.connect_ex(("127.0.0.1", port)) == 0 or server.poll() is not None:
                        break
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


def test_a_manual_mark_reaches_the_export_and_the_button_is_confined(ours, browser, tmp_path):
    solved(ours, "hw4").hand_in(ours, "ada", "hw4")
    put(ours / "submitted/cut/hw4/hw4.ipynb", solved(ours, "hw4").content()[:500])
    run(ours, "grade", "hw4")
    outside = tmp_path / "left-behind"
    solved(ours, "hw4").add(f"open({str(outside)!r}, 'w')", above="setup").hand_in(ours, "ben", "hw4")
    question = list(marks(ours, "hw4")["ada"])[-1]

    with _jupyter(ours, tmp_path) as address, browser.new_context() as context:
        context.route(lambda url: not url.startswith(address), lambda route: route.abort())
        context.set_default_timeout(90_000)
        page = context.new_page()
        context.set_extra_http_headers({"Authorization": "token secret"})
        page.goto(f"{address}/formgrader/manage_submissions/hw4")
        page.locator("tr", has_text="ben").locator("td.autograde a").click()
        expect(page.locator("#success-modal")).to_contain_text("hw4: 1 graded", timeout=90_000)
        listed = context.request.get(f"{address}/formgrader/api/submitted_notebooks/hw4/hw4").json()
        for submission in (one for one in listed if one["student"] != "ben"):
            with page.expect_response(lambda response: "/api/grades?" in response.url):
                page.goto(f"{address}/formgrader/submissions/{submission['id']}/")
            page.wait_for_function("window.formgrader?.grades?.loaded")
            box = page.locator(f"input#{question}")
            with page.expect_response(lambda response: response.request.method == "PUT"):
                box.fill("1.5")
                box.blur()
            page.screenshot(path=tmp_path / f"{submission['student']}.png")

    graded = marks(ours, "hw4")
    assert [graded[student][question]["score"] for student in ("ada", "cut")] == [1.5, 1.5]
    assert graded["ben"]["softmax_probs"]["status"] == "correct"
    assert not outside.exists()
