"""A real Moodle on loopback, from the checkout that MOODLE names, with PHP and PostgreSQL from the system.

The checkout is not changed. Its installation is kept in the temporary folder, since making it takes minutes.
"""

import hashlib
import http.client
import json
import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

_CONFIG = """<?php
global $CFG;
$_SERVER['SERVER_PORT'] = parse_url(getenv('WWWROOT'), PHP_URL_PORT); // that of the server in front
$CFG = (object) [
    'dbtype' => 'pgsql', 'dblibrary' => 'native', 'dbhost' => 'localhost', 'dbname' => 'postgres',
    'dbuser' => 'moodle', 'dbpass' => '', 'prefix' => 'm_',
    'dboptions' => ['dbsocket' => dirname(__DIR__) . '/database'],
    'wwwroot' => getenv('WWWROOT'), 'dataroot' => dirname(__DIR__) . '/data', 'admin' => 'admin',
    'noemailever' => true, 'disableupdatenotifications' => true, 'passwordpolicy' => false,
    'curlsecurityblockedhosts' => "0.0.0.0/0\\n::/0",
];
require_once(__DIR__ . '/lib/setup.php');
"""
_PHP = ["php", "-d", "max_input_vars=5000", "-d", "memory_limit=512M"]


class RealMoodle:
    def __init__(self, home, url, port):
        self._home, self._url, self._port = home, url, port

    def answer(self, method, path, headers, body):
        connection = http.client.HTTPConnection("127.0.0.1", self._port, timeout=300)
        connection.request(method, path, body, headers)
        with connection.getresponse() as response:
            kept = [
                pair
                for pair in response.getheaders()
                if pair[0].lower() in ("location", "set-cookie", "content-type")
            ]
            return response.status, kept, response.read()

    def do(self, action, **values):
        """Does what a person would on the site's own pages. See `actions.php`."""
        script = Path(__file__).with_name("actions.php")
        printed = _php(self._home, self._url, script, self._home / "code", action, json.dumps(values))
        return json.loads(printed.splitlines()[-1])


@contextmanager
def real_moodle(checkout, url):
    """Yields it, ready to answer requests that were made to `url`."""
    name = hashlib.sha256(str(Path(checkout).resolve()).encode()).hexdigest()[:12]
    home = Path(tempfile.gettempdir(), f"grader-moodle-{name}")
    is_new = not (home / "installed").exists()
    if is_new:
        _copy(checkout, home)
    (home / "code/config.php").write_text(_CONFIG)
    with _database(home / "database", is_new):
        if is_new:
            options = ["--agree-license", "--adminpass=Admin-1", "--fullname=Tests", "--shortname=tests"]
            _php(
                home,
                url,
                home / "code/admin/cli/install_database.php",
                *options,
                "--adminemail=a@example.edu",
            )
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        moodle = RealMoodle(home, url, port)
        if is_new:
            moodle.do("open_the_service")
            (home / "installed").touch()
        command = [*_PHP, "-d", "opcache.enable_cli=1", "-S", f"127.0.0.1:{port}", "-t", home / "code"]
        # One worker, so that ending it ends them all.
        with subprocess.Popen(
            command, env=os.environ | {"WWWROOT": url}, stderr=subprocess.DEVNULL
        ) as server:
            try:
                _wait_for(port)
                yield moodle
            finally:
                server.terminate()


def _copy(checkout, home):
    shutil.rmtree(home, ignore_errors=True)

    def left_out(folder, names):
        return [".git", "config.php"] if Path(folder) == Path(checkout) else []

    shutil.copytree(checkout, home / "code", ignore=left_out)
    (home / "data").mkdir()


@contextmanager
def _database(folder, is_new):
    """PostgreSQL refuses to be root. It listens only on a socket in its own folder."""
    programs = max(Path("/usr/lib/postgresql").glob("*/bin"), default=Path())
    user = {"user": "postgres"} if os.geteuid() == 0 else {}

    def run(program, *arguments):
        subprocess.run(
            [programs / program, "-D", folder, *arguments],
            check=True,
            cwd="/",
            stdout=subprocess.DEVNULL,
            **user,
        )

    if is_new:
        folder.mkdir(mode=0o700)
        if user:
            shutil.chown(folder, "postgres")
        run("initdb", "-U", "moodle", "-E", "UTF8", "--locale=C.UTF-8", "-A", "trust")
    run("pg_ctl", "start", "-l", folder / "log", "-o", f"-k {folder} -h '' -F")
    try:
        yield
    finally:
        run("pg_ctl", "stop", "-m", "fast")


def _php(home, url, *arguments):
    done = subprocess.run(
        [*_PHP, *arguments], env=os.environ | {"WWWROOT": url}, cwd=home, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


def _wait_for(port):
    for _ in range(200):
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.05)
    raise TimeoutError("PHP's server did not start")
