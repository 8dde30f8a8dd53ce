from __future__ import annotations

import os

import click

from grader.cli.console import show, tell
from grader.core.texts import LANGUAGES
from grader.moodle import tokens
from grader.moodle.address import say, site_of
from grader.moodle.site import Site
from grader.reports.visible import visible


@click.command()
@click.argument("site")
@click.option("--user", metavar="NAME", help="Your user name there. [default: it asks]")
@click.option("--browser/--password", default=None, help="How to sign in. [default: as the site's app does]")
@click.option("--forget", is_flag=True, help="Take the site's token out of the keyring.")
@click.option("--lang", type=click.Choice(LANGUAGES), default="en", help="[default: en]")
def login(site: str, user: str | None, browser: bool | None, forget: bool, lang: str) -> None:
    """Sign in to Moodle, once for a few months.

    SITE is the address of any of its pages. The token that Moodle gives is kept in the system's keyring, and your
    password nowhere. Where there is no keyring, set GRADER_MOODLE_TOKEN.

    \b
    Example:
      grader login moodle.example.edu
    """
    root = site_of(site)
    tokens.require_keyring()
    if forget:
        tokens.forget(root)
        tell(say("login.forgotten", site=root).get(lang))
        return
    if browser or (browser is None and not user and tokens.has_single_sign_on(root)):
        sign_on = tokens.SingleSignOn(root)
        tell(say("login.browser").get(lang))
        show(sign_on.address)
        token = sign_on.token_in(click.prompt(say("login.link").get(lang), hide_input=True))
    else:
        tell(say("login.password-at", site=root).get(lang))
        user = user or click.prompt(say("login.user").get(lang))
        token = tokens.token_by_password(
            root, user, click.prompt(say("login.password").get(lang), hide_input=True)
        )
    name = Site(root, token).call("core_webservice_get_site_info")["fullname"]
    tokens.keep(root, token)
    tell(visible(say("login.done", name=name, site=root).get(lang)))
    if os.environ.get(tokens.VARIABLE):
        tell(say("login.variable").get(lang), err=True)
