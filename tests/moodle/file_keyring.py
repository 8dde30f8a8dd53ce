"""A keyring for tests, in the file that KEYRING_FILE names."""

import json
import os
from pathlib import Path

from keyring.backend import KeyringBackend


class Keyring(KeyringBackend):
    priority = 1

    def _all(self):
        file = Path(os.environ["KEYRING_FILE"])
        return json.loads(file.read_text()) if file.exists() else {}

    def get_password(self, service, username):
        return self._all().get(f"{service} {username}")

    def set_password(self, service, username, password):
        Path(os.environ["KEYRING_FILE"]).write_text(
            json.dumps(self._all() | {f"{service} {username}": password})
        )

    def delete_password(self, service, username):
        self.set_password(service, username, None)
