extends: frogs.yaml
name: Froschrennen
language: de

words:
  de:
    names: {hop: hüpfen, leap: springen, pad: Blatt, pads: Blätter}
    texts:
      hop: "{player} hüpft {pads} weiter."
      leap: "{player} springt."
      rolled: Der Würfel zeigt {die}.
      splash: Platsch!
    because:
      free: Dort sitzt schon ein Frosch.

steps:
  fall_in(frog):
    cite: Springen
    do: |
      pad[frog] = max(pad[frog] - 1, 0)
      tell splash

scenarios:
  falling in:
    cite: Springen
    given: pad = [7, 3]
    play: [leap, chance 1]
    expect: pad[1] == 6
