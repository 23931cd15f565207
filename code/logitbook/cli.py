"""The `logitbook` command."""

import argparse
import contextlib
import io
import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from logitbook.paths import BOOK, PACKAGE
from logitbook.site.notebooks import for_jupyter
from logitbook.site.programs import BuildError, find_chromium, say
from logitbook.tables import TableError
from logitbook.tables import command as fit_command
from logitbook.tables.messages import as_command


def _build(options: argparse.Namespace) -> int:
    # Imported here, so that `logitbook fit` starts without the site's tools.
    from logitbook.site.building import build, link_to
    from logitbook.site.offline import write_offline
    from logitbook.site.printing import write_pdf

    browser = find_chromium() if options.pdf else None  # before the wait, if it is missing
    say("Running the chapters and building the site. This takes a few minutes.")
    build(options.out)
    say(f"The site is in {options.out}.")
    if browser:
        say("Printing the book.")
        link_to(pdf := write_pdf(options.out, browser), "The book as a PDF")
        say(f"The book to print is {pdf}.")
    if options.offline:
        link_to(archive := write_offline(options.out), "The book as a zip, for use offline")
        say(f"The book to carry is {archive}. Unzip it, and open index.html.")
    return 0


def _serve(options: argparse.Namespace) -> int:
    from logitbook.site.building import is_site
    from logitbook.site.serving import server

    if not is_site(options.out):
        _build(options)
    try:
        site = server(options.out, options.port or 8000)
    except (OSError, OverflowError) as fault:
        if options.port:
            raise BuildError(f"Cannot serve on port {options.port}: {fault}") from fault
        site = server(options.out)
    with site, contextlib.suppress(KeyboardInterrupt):
        say(f"Read the book at http://127.0.0.1:{site.server_port}/ (Ctrl-C stops).")
        site.serve_forever()
    return 0


def copy_chapters(folder: Path) -> None:
    """Copy the chapters that the folder lacks. One that is there may hold a reader's edits."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in for_jupyter(BOOK / "chapters").items():
        if not (folder / name).exists():
            (folder / name).write_text(text, encoding="utf-8")


def _lab(options: argparse.Namespace) -> int:
    copy_chapters(options.dir)
    say(f"Your copy is in {options.dir}. Delete a chapter there to get it afresh.")
    # Its defaults have the appendices open as pages, and not as raw Markdown.
    defaults = f"--LabApp.app_settings_dir={PACKAGE / 'site' / 'lab'}"
    command = [sys.executable, "-m", "jupyterlab", defaults, *options.jupyter]
    with subprocess.Popen(command, cwd=options.dir) as lab:
        signal.signal(signal.SIGTERM, lambda *_: lab.terminate())  # or it would outlive us
        while lab.poll() is None:
            # Ctrl-C reaches JupyterLab too, which asks before it stops.
            with contextlib.suppress(KeyboardInterrupt):
                lab.wait()
    return lab.returncode


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("logitbook", description="Logistic Regression, Step by Step")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    site = argparse.ArgumentParser(add_help=False)
    site.add_argument(
        "--out", type=Path, default="_build/html", help="the site's folder (default: %(default)s)"
    )
    command = commands.add_parser("build", parents=[site], help="build the website")
    command.add_argument("--pdf", action="store_true", help="also write logitbook.pdf there")
    command.add_argument(
        "--offline", action="store_true", help="also write a zip that needs no server there"
    )
    command.set_defaults(act=_build)

    command = commands.add_parser("serve", parents=[site], help="serve it, building it if need be")
    command.add_argument("--port", type=int, help="default: 8000, or any free one")
    command.set_defaults(act=_serve, pdf=False, offline=False)

    command = commands.add_parser("lab", help="open a copy of the chapters in JupyterLab")
    command.add_argument(
        "--dir", type=Path, default="logitbook-chapters", help="its folder (default: %(default)s)"
    )
    command.add_argument("jupyter", nargs="*", help="options for JupyterLab, after --")
    command.set_defaults(act=_lab)

    command = commands.add_parser("fit", help="fit a table of your own, and report on it")
    fit_command.add_arguments(command)
    command.set_defaults(act=fit_command.run)

    command = commands.add_parser("predict", help="apply a saved model to the rows of a table")
    fit_command.add_predict_arguments(command)
    command.set_defaults(act=fit_command.run_predict)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit status."""
    options = _parser().parse_args(arguments)
    _prepare_streams()
    try:
        return options.act(options)
    except KeyboardInterrupt:
        return 130  # These two are what a shell reports for SIGINT and SIGPIPE.
    except BrokenPipeError:
        _abandon_output()
        return 141
    except (BuildError, OSError, TableError) as fault:
        message = fault.spelt(as_command) if isinstance(fault, TableError) else fault
        print(f"logitbook: {message}", file=sys.stderr)
        _abandon_output()
        return 1


def _prepare_streams() -> None:
    # Unbuffered, a write that a full disk cuts short would pass for a whole one.
    raw, encoding = getattr(sys.stdout, "buffer", None), getattr(sys.stdout, "encoding", None)
    if sys.stdout is sys.__stdout__ and isinstance(raw, io.RawIOBase):
        sys.stdout = io.TextIOWrapper(io.BufferedWriter(raw), encoding, line_buffering=True)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def _abandon_output() -> None:
    """Python would try a failed write again as it exits, and complain."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
