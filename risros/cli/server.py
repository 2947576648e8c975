"""Starting the app, and who may use it."""

import socket
from typing import Annotated

from typer import Option, Typer

from core.errors import UserError
from risros import APP
from risros.cli.shared import ProjectName, project_named

commands = Typer()

_OWN = "127.0.0.1"


@commands.command()
def serve(
    port: Annotated[int, Option(min=1, max=65535, help="The port to use.")] = 8501,
    host: Annotated[str, Option(help="The address to listen on. Others need sign-in.")] = _OWN,
) -> None:
    """Start the app, by default for this machine only."""
    from risros import home, sharing

    sharing.check_address(host)
    with socket.socket() as probe:
        if probe.connect_ex((_OWN, port)) == 0:
            raise UserError(f"Port {port} is in use. Choose another with --port.")
    from streamlit.web import cli

    home.database()  # Any fault in it is best told here, in one line.
    flags = [f"--server.port={port}", f"--server.address={host}"]
    if sign_in := sharing.sign_in():
        flags += [f"--server.allowedHosts={name}" for name in (sign_in.host, "localhost", _OWN)]
        flags += [f"--browser.serverAddress={sign_in.host}", "--server.headless=true"]
    cli.main(["run", str(APP / "streamlit_app.py"), *flags], "streamlit")


@commands.command()
def members(
    project: ProjectName,
    owner: Annotated[list[str] | None, Option(help="Make this address an owner.")] = None,
    annotator: Annotated[list[str] | None, Option(help="Make it an annotator.")] = None,
    viewer: Annotated[list[str] | None, Option(help="Make it a viewer.")] = None,
    remove: Annotated[list[str] | None, Option(help="Take it out of the project.")] = None,
) -> None:
    """Give roles in a project on a server with sign-in, and list them."""
    from core.projects import Role
    from risros import members

    found = project_named(project)
    changes = {Role.OWNER: owner, Role.ANNOTATOR: annotator, Role.VIEWER: viewer, None: remove}
    for role, emails in changes.items():
        for email in emails or ():
            members.give(found, email, role)
    for email, role in members.every(found).items():
        print(f"{email}\t{role}")


@commands.command()
def tokens(
    create: Annotated[str | None, Option(help="Make a token with this name, and print it.")] = None,
    project: Annotated[str | None, Option("--project", "-p", help="Confine it to this.")] = None,
    read_only: Annotated[bool, Option("--read-only", help="No importing or retraining.")] = False,
    revoke: Annotated[str | None, Option(help="Revoke the token with this name.")] = None,
) -> None:
    """Make, revoke or list the HTTP API's tokens."""
    from risros import tokens

    if revoke is not None:
        tokens.revoke(revoke)
    if create is not None:
        confined = None if project is None else project_named(project)
        print(tokens.create(create, confined, writes=not read_only))
        return
    for token in tokens.every():
        rights = "reads and writes" if token.writes else "reads"
        print(f"{token.name}\t{rights}\t{token.project or 'every project'}")
