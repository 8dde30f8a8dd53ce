# Save as .github/workflows/grade.yml in a private repository whose grader.toml names the assignment.
# Set a seed there too: each job starts a new folder, which would draw its own.
# Set the repository variable GRADER_SOURCE to the grader's git URL (git+https://...) or path.
name: Grade
on: [push, workflow_dispatch]
permissions:
  contents: read
env:
  GRADER_SOURCE: ${{ vars.GRADER_SOURCE }}
  SUBMISSIONS: submissions # a folder or zip
jobs:
  grade:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - run: python -m pip install "${GRADER_SOURCE:?set it to the git URL or path of the grader}"
      - run: grader verify
      - run: grader grade "$SUBMISSIONS" -o report
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: report
          # The store has every student's files.
          path: |
            report
            !report/**/grader.db*
