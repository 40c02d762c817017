# Set OPENAI_API_KEY, OPENAI_BASE_URL and OPENAI_MODEL for Qwen Code as masked CI/CD variables.
workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"

streamq:
  stage: build
  image: golang:1.26
  script:
    - CGO_ENABLED=0 GOBIN="$PWD/.bin" go install github.com/streamq/streamq/cmd/streamq@latest
  artifacts:
    paths: [.bin/streamq]

review:
  image: node:22
  variables:
    # Without this, runners before 19.1 turn exit 75 into 1, and the job is not retried.
    FF_USE_NEW_BASH_EVAL_STRATEGY: "true"
    GIT_DEPTH: "0"
  before_script:
    - npm install -g @qwen-code/qwen-code
    - git diff "$CI_MERGE_REQUEST_DIFF_BASE_SHA" > change.diff
  script:
    - .bin/streamq run --log run.jsonl --junit gate.xml --idle-timeout 5m -- qwen "Review this change" < change.diff
  after_script:
    - .bin/streamq report run.jsonl > report.html
  retry:
    max: 2
    exit_codes: 75
  artifacts:
    when: always
    paths: [report.html]
    reports:
      junit: gate.xml
