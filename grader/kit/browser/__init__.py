"""The kit as one page. `page` and `runtime` build it; `service` and the scripts in `assets` run in the browser."""
