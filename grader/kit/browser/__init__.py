"""The kit as one page. `service` and the scripts in `assets` run in the browser; the rest builds it."""
