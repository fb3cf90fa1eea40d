# yaml-language-server: $schema=../schemas/rules.schema.json
# An unofficial encoding of HABA's game. Each `cite` is a heading of the English rulebook.
format: 1
name: Kleine Magier
about: >
  Nine animals hide under nine hats on three turning cogwheels. Lift the hat of the animal that
  Merlin points to, and earn a star.
players: 2..4

parameters:
  stars:
    about: The stars that can be won.
    type: 1..99
    default: 26
    cite: Contents
  tiles:
    about: The nine animal tiles.
    type: list of Animal
    default: [raven, dragon, rabbit, frog, owl, cat, bat, mouse, spider]
    cite: Contents
    assumed: The text names six animals for nine tiles. We take nine different ones.
    try:
      - [raven, dragon, rabbit, frog, owl, cat, raven, dragon, rabbit]
  track_length:
    about: The steps from Merlin's start to his target.
    type: 3..120
    default: 30
    cite: Preparation of the Game
    assumed: The text does not say how long Merlin's track is.
    try: [20, 52]
  track_order:
    about: Which of the nine tiles each square of the track shows. It starts over if need be.
    type: list of 1..9
    default: [1, 4, 7, 2, 5, 8, 3, 6, 9, 5, 1, 8, 6, 2, 9, 4, 3, 7, 8, 1, 6, 7, 5, 3, 9, 2, 4]
    cite: How to Play
    assumed: The text does not give the animals on the track.
    try:
      - [1, 2, 3, 4, 5, 6, 7, 8, 9]
  die:
    about: The faces of the die.
    type: list of Face
    default: [two, two, three, three, symbol, symbol]
    cite: How to Play
    assumed: The text names the faces, but not how often each appears.
    try:
      - [two, two, two, three, three, symbol]
      - [two, three, symbol, symbol, symbol, symbol]
  gear_train:
    about: How many thirds of a turn each cogwheel goes clockwise for one mark.
    type: list of -2..2
    default: [1, -1, 1]
    cite: How to Play
    assumed: One mark is a third of a turn, and the middle wheel runs the other way.
    try:
      - [1, 1, 1]
  guess_on_target:
    about: Whether a hat is lifted when Merlin reaches the target.
    type: bool
    default: false
    cite: End of the Game
    ambiguous: The text can be read to allow one last guess on the target square.
    try: [true]
  first_player:
    about: Who hides the first tile, and rolls first.
    type: Player
    default: 1
    cite: How to Play
    assumed: The text picks the starter by dreams and by age. We take seat 1.

components:
  Animal:
    items: [raven, dragon, rabbit, frog, owl, cat, bat, mouse, spider]
    cite: How to Play
    assumed: The last three are our own.
  Colour:
    items: [red, yellow, green]
    cite: How to Play
  Wheel:
    items: [left, middle, right]
    cite: Contents
  Spot:
    about: The three places on a cogwheel, clockwise from the top, as they stand on the table.
    ring: 3
    cite: How to Play
  Square:
    parts: {wheel: Wheel, spot: Spot}
    cite: How to Play
  Face:
    items:
      two: {advance: 2}
      three: {advance: 3}
      symbol: {advance: 1}
    cite: How to Play

state:
  unplaced: {type: pile of 9 Animal, start: tiles, cite: Contents}
  tile: {type: optional Animal per Square, seen_by: nobody, cite: How to Play}
  hat: {type: optional Colour per Square, cite: How to Play}
  merlin: {type: 0..track_length, cite: Preparation of the Game}
  won: {type: 0..stars per Player, cite: How to Play}

define:
  track:
    about: The animal on each square of Merlin's track.
    value: tiles[track_order[(n - 1) % count(track_order) + 1]] for n in 1..track_length
    cite: How to Play
  sought:
    about: The animal on Merlin's square.
    value: track[merlin] if merlin > 0 else none
    cite: How to Play
  squares(w):
    about: The three squares of a cogwheel.
    value: s for s in Square if s.wheel == w
    cite: How to Play

view:
  sought: sought
  track: track
  stars_left: stars - sum(won)

setup:
  about: In turn, each player names a tile, lays it on a free square and covers it with a hat.
  cite: How to Play
  constraints:
    hat_supply:
      rule: all(count(s for s in Square if hat[s] == c) == 3 for c in Colour)
      because: There are three hats of each colour.
      cite: Contents
    hat_colours:
      rule: all(distinct(hat[s] for s in squares(w)) for w in Wheel)
      because: Every cogwheel needs one hat of each colour.
      cite: How to Play
  do: |
    turns from first_player until empty(unplaced):
      ask player to hide

actions:
  hide:
    about: Name an animal, put its tile on a square, and cover it with a hat.
    cite: How to Play
    text: "{player} hides {animal.the} on {square}, under {colour.hat}."
    fleeting: true
    choose:
      animal: unplaced
      square: Square
      colour: Colour
    require:
      free:
        rule: hat[square] == none
        because: A hat already stands there.
      allowed: fits(hat[square], colour)
    do: |
      remove animal from unplaced
      tile[square] = animal
      hat[square] = colour
  lift:
    about: Lift a hat for all to see, and put it back. The sought animal earns a star.
    cite: How to Play
    text: "{player} lifts the hat on {square}."
    fleeting: true
    choose:
      square: Square
    do: |
      tell shown(square, tile[square])
      if tile[square] == sought:
        won[player] += 1
        tell star(player)

steps:
  turn_wheels(things):
    about: Whatever stands on a cogwheel rides round with it.
    cite: How to Play
    do: |
      for w in Wheel:
        rotate things over squares(w) by gear_train[w.number]

flow:
  about: >
    Roll the die and move Merlin. The magic symbol first turns the cogwheels. Then lift the hat
    under which you expect the animal on Merlin's square.
  cite: How to Play
  do: |
    turns from first_player until merlin == track_length or sum(won) == stars:
      let face = chance die
      tell rolled(player, face)
      if face == symbol:
        turn_wheels(tile)
        turn_wheels(hat)
        tell turned
      merlin = min(merlin + face.advance, track_length)
      if merlin < track_length or guess_on_target:
        tell wanted(sought)
        ask player to lift
  ambiguous: >
    The Game Idea turns the cogwheels on a "magic hat", and this section on the "magic symbol". We
    take them for one face of the die. The hat could be a further face, which is then rolled again.
  try:
    - |
      turns from first_player until merlin == track_length or sum(won) == stars:
        while (chance 0..count(die)) == 0:  # the magic hat
          turn_wheels(tile)
          turn_wheels(hat)
          tell turned
        let face = chance die
        tell rolled(player, face)
        if face == symbol:
          turn_wheels(tile)
          turn_wheels(hat)
          tell turned
        merlin = min(merlin + face.advance, track_length)
        if merlin < track_length or guess_on_target:
          tell wanted(sought)
          ask player to lift

result:
  about: The most stars win, and equal piles share the win.
  score: won[player]
  cite: End of the Game

events:
  rolled:
    with: {player: Player, face: Face}
    text: "{player} rolls {face}."
  turned: The cogwheels turn.
  wanted:
    with: {animal: Animal}
    text: Merlin asks for {animal.the}.
    fleeting: true
  shown:
    with: {square: Square, animal: Animal}
    text: Under it sits {animal.the}.
    fleeting: true
  star:
    with: {player: Player}
    text: "{player} earns a star."

measures:
  guesses: times(lift)
  stars_won: sum(won)
  percent_found:
    about: Of 100 lifted hats, how many showed the sought animal, rounded.
    value: (200 * sum(won) + times(lift)) // max(1, 2 * times(lift))

invariants:
  no_spare_stars: sum(won) <= stars
  every_tile_is_covered: none not in tile and none not in hat

variants:
  master-magician-de:
    about: Each colour's three hats share a cogwheel.
    cite: "Variation: Master Magician"
    setup:
      constraints:
        hat_colours:
          rule: all(same(s.wheel for s in Square if hat[s] == c) for c in Colour)
          because: Hats of one colour stand together on one cogwheel.
          cite: "Variation: Master Magician, German edition"
          assumed: >
            We know the German rule only through the English translation's note, and not from the
            German page. We take the note to speak of every colour, and not of just one.
          try:
            - any(same(s.wheel for s in Square if hat[s] == c) for c in Colour)
    words:
      de:
        because: {hat_colours: Hüte derselben Farbe gehören auf dasselbe Zahnrad.}
        notes:
          hat_colours:
            assumed: >
              Wir kennen die deutsche Regel nur aus der Anmerkung zur englischen Übersetzung, nicht
              von der deutschen Seite. Wir beziehen sie auf jede Farbe, nicht bloß auf eine.
  master-magician-en:
    about: At least one cogwheel has a single colour.
    cite: "Variation: Master Magician"
    setup:
      constraints:
        hat_colours:
          rule: any(same(hat[s] for s in squares(w)) for w in Wheel)
          because: One cogwheel needs three hats of one colour.
          cite: "Variation: Master Magician, English edition"
          ambiguous: The English "one cogwheel" may mean some cogwheel, exactly one, or each.
          try:
            - count(w for w in Wheel if same(hat[s] for s in squares(w))) == 1
            - all(same(hat[s] for s in squares(w)) for w in Wheel)
    words:
      de:
        because: {hat_colours: Ein Zahnrad braucht drei Hüte derselben Farbe.}
        notes:
          hat_colours:
            ambiguous: Das Englische kann irgendein Zahnrad meinen, genau eines oder jedes.
  master-magician-en-strict:
    about: Exactly one cogwheel has a single colour.
    cite: "Variation: Master Magician"
    setup:
      constraints:
        hat_colours:
          rule: count(w for w in Wheel if same(hat[s] for s in squares(w))) == 1
          because: Exactly one cogwheel has three hats of one colour.
          cite: "Variation: Master Magician, English edition"
    words:
      de:
        because: {hat_colours: Genau ein Zahnrad hat drei Hüte derselben Farbe.}

bots:
  perfect:
    about: Remembers every tile, and follows every turn of the wheels.
    memory:
      known: optional Animal per Square
    notices:
      hide: known[square] = animal
      turned: turn_wheels(known)
    prefers:
      lift: 1 if known[square] == sought else 0
  by_colour:
    about: Remembers only each animal's cogwheel and the colour of its hat.
    memory:
      seen: bool per Colour per Wheel per Animal
    notices:
      hide: seen[animal][square.wheel][colour] = true
    prefers:
      lift: 1 if seen[sought][square.wheel][hat[square]] else 0
  child:
    about: Forgets, mixes up neighbours, and loses track when the wheels turn.
    default: true
    parameters:
      forgets: {type: 0..100, default: 4, about: The chance in 100 that a tile fades on a roll.}
      mixes_up: {type: 0..100, default: 12, about: The chance in 100 of noting the next spot.}
      loses_track: {type: 0..100, default: 30, about: The chance in 100 of missing a turning.}
    memory:
      known: optional Animal per Square
    notices:
      hide: |
        let spot = next(square.spot) if sometimes(mixes_up) else square.spot
        known[Square(square.wheel, spot)] = animal
      shown: |
        for s in Square if known[s] == animal:
          clear known[s]
        let spot = next(square.spot) if sometimes(mixes_up) else square.spot
        known[Square(square.wheel, spot)] = animal
      rolled: |
        for s in Square if sometimes(forgets):
          clear known[s]
      turned: |
        if not sometimes(loses_track):
          turn_wheels(known)
    prefers:
      lift: 2 if known[square] == sought else 1 if known[square] == none else 0

words:
  en:
    names:
      raven: {word: raven, the: the raven}
      dragon: {word: dragon, the: the dragon}
      rabbit: {word: rabbit, the: the rabbit}
      frog: {word: frog, the: the frog}
      owl: {word: owl, the: the owl}
      cat: {word: cat, the: the cat}
      bat: {word: bat, the: the bat}
      mouse: {word: mouse, the: the mouse}
      spider: {word: spider, the: the spider}
      red: {word: red, hat: a red hat}
      yellow: {word: yellow, hat: a yellow hat}
      green: {word: green, hat: a green hat}
      two: a two
      three: a three
      symbol: the magic symbol
      merlin: Merlin
      won: stars
      stars: star supply
      face: face rolled
      sought: sought animal
      unplaced: {word: tiles to hide, gender: plural}
      Wheel: cogwheel
      hat: {word: hat, plural: hats}
      turn_wheels: turn cogwheels
      master-magician-de: Master Magician, German edition
      master-magician-en: Master Magician, English edition
      master-magician-en-strict: Master Magician, English edition read strictly
  de:
    name: Kleine Magier
    about: >
      Neun Tiere stecken unter neun Hüten auf drei Zahnrädern, die sich drehen. Wer den Hut des
      Tieres hebt, auf das Merlin zeigt, bekommt einen Stern.
    names:
      raven: {word: Rabe, the: der Rabe, den: den Raben}
      dragon: {word: Drache, the: der Drache, den: den Drachen}
      rabbit: {word: Hase, the: der Hase, den: den Hasen}
      frog: {word: Frosch, the: der Frosch, den: den Frosch}
      owl: {word: Eule, the: die Eule, den: die Eule}
      cat: {word: Katze, the: die Katze, den: die Katze}
      bat: {word: Fledermaus, the: die Fledermaus, den: die Fledermaus}
      mouse: {word: Maus, the: die Maus, den: die Maus}
      spider: {word: Spinne, the: die Spinne, den: die Spinne}
      red: {word: rot, hat: einem roten Hut}
      yellow: {word: gelb, hat: einem gelben Hut}
      green: {word: grün, hat: einem grünen Hut}
      left: links
      middle: Mitte
      right: rechts
      two: eine Zwei
      three: eine Drei
      symbol: das Zaubersymbol
      hide: verstecken
      lift: Hut heben
      animal: Tier
      square: Feld
      colour: Farbe
      tile: {word: Plättchen, gender: n}
      hat: {word: Hut, plural: Hüte, gender: m}
      merlin: {word: Merlin, gender: name}
      won: {word: Sterne, gender: plural}
      unplaced: {word: noch zu verstecken, gender: none}
      sought: {word: gesucht, gender: none}
      track: {word: Merlins Weg, gender: name}
      stars_left: Sterne im Vorrat
      stars: {word: Sternenvorrat, gender: m}
      tiles: {word: Tierplättchen, gender: plural}
      track_length: {word: Weglänge, gender: f}
      track_order: {word: Folge auf dem Weg, gender: f}
      die: {word: Würfel, gender: m}
      gear_train: {word: Getriebe, gender: n}
      guess_on_target: Raten am Ziel
      first_player: {word: Startspieler, gender: m}
      Animal: {word: Tier, plural: Tiere, gender: n}
      Colour: {word: Farbe, plural: Farben, gender: f}
      Wheel: {word: Zahnrad, plural: Zahnräder, gender: n}
      Spot: {word: Platz, plural: Plätze, gender: m}
      Square: {word: Feld, plural: Felder, gender: n, each: "{wheel} {spot}"}
      Face: {word: Würfelseite, plural: Würfelseiten, gender: f}
      wheel: Zahnrad
      spot: Platz
      face: {word: Wurf, gender: m}
      advance: {word: Schritte, gender: plural}
      squares: Felder
      turn_wheels: Zahnräder drehen
      things: {word: Dinge, gender: plural}
      hat_supply: Hutvorrat
      hat_colours: Hutfarben
      allowed: erlaubt
      rolled: gewürfelt
      turned: gedreht
      wanted: gesucht
      shown: aufgedeckt
      star: Stern
      guesses: Rateversuche
      stars_won: gewonnene Sterne
      percent_found: Treffer in Prozent
      perfect: fehlerlos
      by_colour: nach Farbe
      child: Kind
      forgets: vergisst
      mixes_up: verwechselt
      loses_track: verliert den Faden
      master-magician-de: Meistermagier, deutsche Ausgabe
      master-magician-en: Meistermagier, englische Ausgabe
      master-magician-en-strict: Meistermagier, englische Ausgabe streng gelesen
    texts:
      hide: "{player} versteckt {animal.den} auf {square}, unter {colour.hat}."
      lift: "{player} hebt den Hut auf {square}."
      rolled: "{player} würfelt {face}."
      turned: Die Zahnräder drehen sich.
      wanted: Merlin sucht {animal.den}.
      shown: Darunter sitzt {animal.the}.
      star: "{player} bekommt einen Stern."
    headings:
      Contents: Spielinhalt
      Preparation of the Game: Spielvorbereitung
      How to Play: Spielablauf
      End of the Game: Spielende
      "Variation: Master Magician": "Variante: Meistermagier"
      "Variation: Master Magician, German edition": "Variante: Meistermagier, deutsche Ausgabe"
      "Variation: Master Magician, English edition": "Variante: Meistermagier, englische Ausgabe"
    because:
      hat_supply: Von jeder Farbe gibt es drei Hüte.
      hat_colours: Jedes Zahnrad braucht einen Hut von jeder Farbe.
      free: Dort steht schon ein Hut.
    notes:
      stars: So viele Sterne gibt es zu gewinnen.
      tiles:
        about: Die neun Plättchen mit den Tieren.
        assumed: Der Text nennt sechs Tiere für neun Plättchen. Wir nehmen neun verschiedene.
      track_length:
        about: Die Schritte von Merlins Start bis zu seinem Ziel.
        assumed: Der Text sagt nicht, wie lang Merlins Weg ist.
      track_order:
        about: Welches der neun Plättchen jedes Feld des Wegs zeigt. Notfalls geht es von vorn los.
        assumed: Der Text nennt die Tiere auf dem Weg nicht.
      die:
        about: Die Seiten des Würfels.
        assumed: Der Text nennt die Seiten, aber nicht, wie oft jede vorkommt.
      gear_train:
        about: Um wie viele Drittel sich jedes Zahnrad je Markierung im Uhrzeigersinn dreht.
        assumed: Eine Markierung ist eine Dritteldrehung, und das mittlere Rad läuft andersherum.
      guess_on_target:
        about: Ob noch ein Hut gehoben wird, wenn Merlin das Ziel erreicht.
        ambiguous: Man kann den Text so lesen, dass auf dem Zielfeld noch einmal geraten wird.
      first_player:
        about: Wer das erste Plättchen versteckt und zuerst würfelt.
        assumed: Im Text entscheiden Träume und Alter, wer beginnt. Wir nehmen Platz 1.
      Animal: {assumed: Die letzten drei stammen von uns.}
      Spot: Die drei Plätze eines Zahnrads, von oben im Uhrzeigersinn, wie sie gerade stehen.
      track: Das Tier auf jedem Feld von Merlins Weg.
      squares: Die drei Felder eines Zahnrads.
      sought: Das Tier auf Merlins Feld.
      setup: Reihum nennt jeder ein Plättchen, legt es auf ein freies Feld und setzt einen Hut darauf.
      hide: Nenne ein Tier, lege sein Plättchen auf ein Feld und setze einen Hut darauf.
      lift: Hebe einen Hut so, dass es alle sehen, und setze ihn zurück. Ein Treffer bringt einen Stern.
      turn_wheels: Was auf einem Zahnrad steht, fährt mit.
      flow:
        about: >
          Würfle und ziehe Merlin weiter. Beim Zaubersymbol drehen sich zuerst die Zahnräder. Hebe
          dann den Hut, unter dem du das Tier von Merlins Feld vermutest.
        ambiguous: >
          Die Spielidee dreht die Zahnräder beim „Zauberhut“, dieser Abschnitt beim „Zaubersymbol“.
          Wir halten beide für dieselbe Würfelseite. Der Hut könnte auch eine weitere sein, nach der
          neu gewürfelt wird.
      result: Wer die meisten Sterne hat, gewinnt; bei Gleichstand gewinnen mehrere.
      percent_found: Wie viele von 100 gehobenen Hüten das gesuchte Tier zeigten, gerundet.
      perfect: Merkt sich jedes Plättchen und folgt jeder Drehung der Räder.
      by_colour: Merkt sich von jedem Tier nur das Zahnrad und die Farbe seines Huts.
      child: Vergisst, verwechselt Nachbarn und verliert den Faden, wenn sich die Räder drehen.
      forgets: In wie vielen von 100 Fällen ein Plättchen bei einem Wurf vergessen wird.
      mixes_up: In wie vielen von 100 Fällen der nächste Platz gemerkt wird.
      loses_track: In wie vielen von 100 Fällen eine Drehung verpasst wird.
      master-magician-de: Die drei Hüte jeder Farbe stehen auf demselben Zahnrad.
      master-magician-en: Mindestens ein Zahnrad ist einfarbig.
      master-magician-en-strict: Genau ein Zahnrad ist einfarbig.

table:
  colour: "#25225e"
  show:
    hat: {as: wheels, piece: hat, covers: tile, turns: {when: turned, by: gear_train}}
    track: {as: track, pawns: merlin}
    sought: {piece: ball}
    rolled: {piece: die}
    unplaced: {piece: disc}
    stars_left: {piece: counters}
    won: {piece: counters}
  looks:
    raven: {glyph: 🐦}
    dragon: {glyph: 🐉}
    rabbit: {glyph: 🐇}
    frog: {glyph: 🐸}
    owl: {glyph: 🦉}
    cat: {glyph: 🐈}
    bat: {glyph: 🦇}
    mouse: {glyph: 🐁}
    spider: {glyph: 🕷️}
    red: {glyph: ▲, colour: "#e0453a"}
    yellow: {glyph: ●, colour: "#f5c431"}
    green: {glyph: ■, colour: "#35a566"}
    two: {glyph: 2}
    three: {glyph: 3}
    symbol: {glyph: 🌀}
    merlin: {glyph: 🧙}
    won: {glyph: ⭐}
    stars_left: {glyph: ⭐}

# `tile = tiles` lays the animals out in order: the raven, dragon and rabbit on the left wheel, and
# so on. Merlin's track begins raven, frog, bat, dragon, owl.
scenarios:
  nine tiles go on three cogwheels, and 26 stars wait:
    cite: Contents
    expect:
      - count(unplaced) == 9 and distinct(unplaced)
      - count(Wheel) == 3 and all(count(squares(w)) == 3 for w in Wheel)
      - stars - sum(won) == 26
  Merlin starts 30 steps from his target, on a track of all nine animals:
    cite: Preparation of the Game
    expect:
      - merlin == 0
      - count(track) == 30
      - count(unique(track)) == 9
  players take turns to name, place and cover a tile:
    cite: How to Play
    players: 3
    play:
      - to_move: 1
      - hide raven left.1 red
      - told: {everyone: hide raven left.1 red}
        to_move: 2
      - hide owl middle.1 red
      - to_move: 3
      - hide cat left.2 green
    expect:
      - tile[left.1] == raven
      - hat[left.1] == red
    sees: {everyone: hat}
    cannot_see: {everyone: tile}
    to_move: 1
  a tile is placed once, and a square takes one:
    cite: How to Play
    play: hide raven left.1 red
    illegal: [hide raven middle.1 yellow, hide owl left.1 yellow, hide owl left.1 red]
  two hats of one colour cannot share a cogwheel:
    cite: How to Play
    play: hide raven left.1 red
    legal: [hide owl left.2 green, hide owl middle.1 red]
    illegal: [hide owl left.2 red, hide owl left.3 red]
  the starting player also rolls first, whoever hid the last tile:
    cite: How to Play
    players: 4
    set: {first_player: 2}
    play:
      - to_move: 2
      - given: unplaced = [raven]
      - given: hat = [none, yellow, green, red, yellow, green, red, yellow, green]
      - hide raven left.1 red
      - chance two
    told: {everyone: rolled 2 two}
    to_move: 2
  the die has two dots, three dots and the symbol, twice each:
    cite: How to Play
    given:
    odds: {chance two: 1/3, chance three: 1/3, chance symbol: 1/3}
  dots move Merlin, and leave the cogwheels alone:
    cite: How to Play
    given: tile = tiles
    play:
      - chance two
      - expect: merlin == 2
      - lift left.1
      - chance three
    expect:
      - merlin == 5
      - tile[left.1] == raven
    not_told: {everyone: turned}
    to_move: 2
  the symbol turns the cogwheels with their tiles and hats, and moves Merlin one square:
    cite: How to Play
    given: |
      tile = tiles
      hat = [red, yellow, green, red, yellow, green, red, yellow, green]
    play: chance symbol
    expect:
      - merlin == 1
      - tile[left.2] == raven and hat[left.2] == red
      - tile[middle.3] == frog and hat[middle.3] == red
      - tile[right.2] == bat and hat[right.2] == red
    told: {everyone: [turned, wanted raven]}
  finding the animal on Merlin's square earns a star:
    cite: How to Play
    given: tile = tiles
    play:
      - chance two
      - told: {everyone: wanted frog}
      - lift middle.1
    expect: won[1] == 1 and won[2] == 0
    told: {everyone: star 1}
    to_move: 2
  a wrong tile earns nothing, is seen by all, and is covered again:
    cite: How to Play
    given: tile = tiles
    play: [chance two, lift right.3]
    expect:
      - sum(won) == 0
      - tile[right.3] == spider and hat[right.3] != none
    told: {everyone: shown right.3 spider}
    cannot_see: {everyone: tile}
    to_move: 2
  the game ends at the target, spare dots lapse, and the most stars win:
    cite: End of the Game
    given: |
      merlin = 29
      won = [3, 5]
    play: chance three
    expect: merlin == 30
    winners: [2]
    scores: [3, 5]
  one square short of the target, the game goes on:
    cite: End of the Game
    given: merlin = 27
    play: chance two
    to_move: 1
  read the other way, the target square has a last guess:
    cite: End of the Game
    set: {guess_on_target: true}
    given: |
      tile = tiles
      merlin = 28
    play: [chance two, lift right.1]
    scores: [1, 0]
  the game ends with the last star, and a tie shares the win:
    cite: End of the Game
    players: 3
    given: |
      tile = tiles
      won = [9, 10, 6]
    play: [chance two, lift middle.1]
    winners: [1, 2]
  in German, each colour keeps to one cogwheel:
    cite: "Variation: Master Magician, German edition"
    variants: master-magician-de
    play:
      - hide raven left.1 red
      - illegal: [hide owl left.2 green, hide owl middle.1 red]
      - hide dragon left.2 red
      - hide rabbit left.3 red
      - hide frog middle.1 yellow
      - hide owl middle.2 yellow
    legal: [hide cat middle.3 yellow, hide cat right.1 green]
    illegal: [hide cat right.1 yellow, hide cat middle.3 green]
  in English, one cogwheel of one colour is enough, but a colour has only three hats:
    cite: "Variation: Master Magician, English edition"
    variants: master-magician-en
    play:
      - hide raven left.1 red
      - hide dragon left.2 red
      - hide rabbit left.3 red
      - hide frog middle.1 yellow
      - hide owl middle.2 yellow
    legal: [hide cat right.1 yellow, hide cat middle.3 green, hide cat middle.3 yellow]
    illegal: hide cat middle.3 red
  in English, the last cogwheel that can still have one colour must:
    cite: "Variation: Master Magician, English edition"
    variants: master-magician-en
    play:
      - hide raven left.1 red
      - hide dragon left.2 yellow
      - hide frog middle.1 red
      - hide owl middle.2 yellow
    legal: hide bat right.1 green
    illegal: [hide bat right.1 red, hide bat left.3 green]
  read strictly, a second cogwheel of one colour is one too many:
    cite: "Variation: Master Magician"
    variants: master-magician-en-strict
    play:
      - hide raven left.1 red
      - hide dragon left.2 red
      - hide rabbit left.3 red
      - hide frog middle.1 yellow
      - hide owl middle.2 yellow
    legal: hide cat middle.3 green
    illegal: hide cat middle.3 yellow
