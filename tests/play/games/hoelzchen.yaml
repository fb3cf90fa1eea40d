extends: sticks.yaml
name: Hölzchen
set: {heap: 5}
