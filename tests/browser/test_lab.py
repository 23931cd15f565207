"""A chapter in a real JupyterLab, opened by `logitbook lab`."""

import os
import re
import secrets
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.browser.reader import work_every_control


@pytest.fixture
def lab(tmp_path):
    token = secrets.token_hex()
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port=0",
        "--expose-app-in-browser",
    ]
    quiet = ["--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
    quiet += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    folders = ("JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR")
    settings = tmp_path / "lab" / "user-settings" / "@jupyterlab" / "notebook-extension"
    settings.mkdir(parents=True)
    (settings / "tracker.jupyterlab-settings").write_text('{"windowingMode": "none"}')
    with subprocess.Popen(
        [sys.executable, "-m", "logitbook", "lab", "--", *options, *quiet],
        cwd=tmp_path,
        env=os.environ | {"JUPYTER_TOKEN": token} | dict.fromkeys(folders, str(tmp_path)),
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        found = (re.search(r"http://127\.0\.0\.1:[1-9]\d*/", line) for line in process.stderr)
        yield next(filter(None, found))[0], token
        process.terminate()
        process.communicate(timeout=60)  # The pipe closes only once JupyterLab has gone too.


def test_a_whole_chapter_reads_cleanly_and_its_figure_works(visit, lab):
    address, token = lab
    page = visit(f"{address}lab/tree/06-descent.ipynb?token={token}")
    expect(page.get_by_text("Python 3 (ipykernel) | Idle")).to_be_visible(timeout=90_000)
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
    expect(page.locator(".lb-exercise")).to_have_count(5, timeout=120_000)

    expect(page.locator('[data-mime-type="application/vnd.jupyter.stderr"]')).to_have_count(0)
    expect(page.locator("mjx-container").first).to_be_attached()
    expect(page.locator("mjx-merror")).to_have_count(0)
    prose = "".join(page.locator(".jp-RenderedMarkdown").all_inner_texts())
    assert "(6.1)" in prose and "(descent-rule)" not in prose
    assert not re.search(r"\$|\\[a-z]+|:::|<details", prose)
    expect(page.locator(".jp-RenderedMarkdown details:not([open])")).to_have_count(10)
    assert work_every_control(page.locator(".lb-board").first) == 5
    page.evaluate("void jupyterapp.commands.execute('docmanager:open', { path: 'b-revision.md' })")
    expect(page.locator(".jp-MarkdownViewer h2").first).to_contain_text("The book on one page")
