"""The teacher's desk: a local web application on one output folder. The overrides files hold all that it decides."""
