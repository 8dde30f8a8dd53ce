# Save as .github/workflows/check.yml in a student's repository, with kit.pyz at its root.
name: Check
on: [push, workflow_dispatch]
permissions:
  contents: read
env:
  PROGRAM: "." # the student's file or folder
  MIN_SCORE: "10" # a lower mark fails the job
jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - run: python kit.pyz "$PROGRAM" --min-score "$MIN_SCORE" --junit junit.xml --page feedback.html
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: feedback
          path: |
            feedback.html
            junit.xml
