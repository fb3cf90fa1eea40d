- id: rulesrun-check
  name: rulesrun check
  description: Finds the mistakes in each game whose rules, sheets or catalogues have changed.
  entry: python -P -m interpreter.cli.hook check
  language: python
  files: (?i)\.(ya?ml|po|csv|tsv|txt|xlsx|ods)$
  require_serial: true

- id: rulesrun-test
  name: rulesrun test
  description: Tests each game whose rules or sheets have changed.
  entry: python -P -m interpreter.cli.hook test
  language: python
  files: (?i)\.(ya?ml|csv|tsv|txt|xlsx|ods)$
  require_serial: true
