# Save as .gitlab-ci.yml in a private repository whose grader.toml names the assignment.
# Set a seed there too: each job starts a new folder, which would draw its own.
# Set the CI/CD variable GRADER_SOURCE to the grader's git URL (git+https://...) or path.
variables:
  SUBMISSIONS: submissions # a folder or zip

grade:
  image: python:3.12
  timeout: 60m
  script:
    - python -m pip install "${GRADER_SOURCE:?set it to the git URL or path of the grader}"
    - grader verify
    - grader grade "$SUBMISSIONS" -o report
  artifacts:
    when: always
    paths: [report]
    exclude: ["report/**/grader.db*"] # the store has every student's files
    reports:
      junit: report/junit.xml
