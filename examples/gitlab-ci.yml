review:
  image: golang:1.26
  before_script:
    - go install github.com/streamq/streamq/cmd/streamq@latest
    # Install the agent here.
  script:
    - streamq run --tee run.jsonl --junit gate.xml --idle-timeout 5m -- qwen "Review this change"
  after_script:
    - streamq report run.jsonl > report.html
  retry:
    max: 2
    exit_codes: 75
  artifacts:
    when: always
    paths: [report.html]
    reports:
      junit: gate.xml
