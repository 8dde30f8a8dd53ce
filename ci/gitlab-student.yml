# Save as .gitlab-ci.yml in a student's repository, with kit.pyz at its root.
variables:
  PROGRAM: "." # the student's file or folder
  MIN_SCORE: "10" # a lower mark fails the job

check:
  image: python:3.12
  timeout: 10m
  script:
    - python kit.pyz "$PROGRAM" --min-score "$MIN_SCORE" --junit junit.xml --page feedback.html
  artifacts:
    when: always
    paths: [feedback.html]
    reports:
      junit: junit.xml
