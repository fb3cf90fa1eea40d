# yaml-language-server: $schema=../schemas/rules.schema.json
# An unofficial encoding of HABA's game. Each `cite` is a heading of the English rulebook.
format: 1
name: "1, 2, 3: Hex Herbei!"
about: >
  Everyone shakes a magic ball at once. Call when it shows a picture from the next stretch of
  forest, and step on. The first to the archway wins.
players: 2..4

parameters:
  decoys:
    about: The tiles in a ball that are neither its 8 clues nor the 7 milestones.
    type: 0..99
    default: 19
    cite: Before the First Game
    assumed: The text gives 34 tiles to a ball, but not what all of them show.
  milestone_tiles:
    about: How many of a ball's tiles show each milestone. More take the place of decoys.
    type: 1..3
    default: 1
    cite: The Magic Mile
    assumed: The text does not say how often a milestone is in a ball.
    try: [2]
  spare_trays:
    about: Where the trays of absent players stand.
    type: [between, together]
    default: between
    cite: Preparation
    assumed: The text only asks that the spare trays be within reach.
    try: [together]
  sought_section:
    about: Whose silhouettes a player looks for.
    type: [next, current]
    default: next
    cite: Discover Clues
    ambiguous: The text says both the next section and the section that you stand on.
    try: [current]
  shake_after_wrong_call:
    about: Whether all balls must be shaken anew after a wrong call.
    type: bool
    default: true
    cite: Discover Clues
    ambiguous: The balls are put down and picked up again, which may leave their tiles showing.
    try: [false]
  clearings_to_archway:
    about: How many finds win.
    type: 7..9
    default: 8
    cite: End of the Game
    assumed: >
      The text gives no number. We count one find for each of the eight pieces, though the archway
      could lie just before the last clearing, or one step beyond it.
    try: [7, 9]
  magic_mile:
    about: Whether the Magic Mile is in play.
    type: bool
    default: true
    cite: The Magic Mile
  mile_follows_next_seat:
    about: Whether the Magic Mile leads to the player on your left, and not to the nearest ahead.
    type: bool
    default: false
    cite: The Magic Mile
    ambiguous: The "next player" may be the nearest one ahead on the path, or the next seat.
    try: [true]
  mile_lands:
    about: Where the Magic Mile takes a player, from the player whom it leads to.
    type: [behind, level]
    default: behind
    cite: The Magic Mile
    ambiguous: >
      The note for two players repeats the general rule, so one may be mistranslated: three or four
      players may be meant to draw level.
    try: [level]
  mile_of_no_steps:
    about: Whether a milestone may be called when the Mile gains no ground.
    type: bool
    default: true
    cite: The Magic Mile
    assumed: The text does not treat a player who is already just behind.
    try: [false]
  mile_ends_round:
    about: Whether the balls are passed on after a Magic Mile.
    type: bool
    default: true
    cite: The Magic Mile
    ambiguous: The search is said to go on as usual, which may mean the same round or a new one.
    try: [false]

components:
  Piece:
    about: The jigsaw pieces. The gateway has the start and the archway.
    items: [gateway, meadow, pond, thicket, cave, ruin, marsh, hill]
    cite: Preparation
    assumed: The pieces' names are our own.
  Place:
    about: Where a piece lies in the circle, clockwise from the gateway.
    ring: 8
    cite: Preparation
  Ball: {items: [amber, jade, ruby, sapphire], cite: Contents}
  Tray:
    about: The trays round the table. The next one is to the left.
    ring: 4
    cite: Contents
  Kind: {items: [clue, milestone, decoy], cite: Preparation}
  Picture:
    about: Four silhouettes on each piece, a milestone on all but the gateway, and the decoys.
    cite: Preparation
    assumed: All but the first four pictures are our own.
    items:
      stag: {kind: clue, piece: gateway}
      dwarf: {kind: clue, piece: gateway}
      dragon: {kind: clue, piece: gateway}
      scarecrow: {kind: clue, piece: gateway}
      rabbit: {kind: clue, piece: meadow}
      snail: {kind: clue, piece: meadow}
      bee: {kind: clue, piece: meadow}
      tulip: {kind: clue, piece: meadow}
      sun: {kind: milestone, piece: meadow}
      frog: {kind: clue, piece: pond}
      duck: {kind: clue, piece: pond}
      fish: {kind: clue, piece: pond}
      swan: {kind: clue, piece: pond}
      moon: {kind: milestone, piece: pond}
      fox: {kind: clue, piece: thicket}
      boar: {kind: clue, piece: thicket}
      hedgehog: {kind: clue, piece: thicket}
      mushroom: {kind: clue, piece: thicket}
      star: {kind: milestone, piece: thicket}
      bat: {kind: clue, piece: cave}
      bear: {kind: clue, piece: cave}
      spider: {kind: clue, piece: cave}
      candle: {kind: clue, piece: cave}
      diamond: {kind: milestone, piece: cave}
      ghost: {kind: clue, piece: ruin}
      owl: {kind: clue, piece: ruin}
      key: {kind: clue, piece: ruin}
      crown: {kind: clue, piece: ruin}
      bolt: {kind: milestone, piece: ruin}
      snake: {kind: clue, piece: marsh}
      turtle: {kind: clue, piece: marsh}
      lizard: {kind: clue, piece: marsh}
      lantern: {kind: clue, piece: marsh}
      spiral: {kind: milestone, piece: marsh}
      wolf: {kind: clue, piece: hill}
      eagle: {kind: clue, piece: hill}
      unicorn: {kind: clue, piece: hill}
      broom: {kind: clue, piece: hill}
      heart: {kind: milestone, piece: hill}
      mist: {kind: decoy}

state:
  forest: {type: Piece per Place, cite: Preparation}
  home: {type: optional Ball per Picture, seen_by: nobody, cite: Preparation}
  inside:
    type: pile of 15 + decoys Picture per Ball
    seen_by: nobody
    cite: Before the First Game
  ball_on: {type: Ball per Tray, start: Ball, cite: Preparation}
  showing: {type: optional Picture per Player, seen_by: owner, cite: Discover Clues}
  position: {type: 0..clearings_to_archway per Player, cite: Preparation}
  found: {type: bool, cite: Discover Clues}

define:
  tray(p):
    about: The tray in front of a player.
    value: Tray(2 * p.number - 1 if players == 2 and spare_trays == between else p.number)
    cite: Preparation
  next_piece(p):
    about: The piece that a player enters next.
    value: forest[next(Place.first, position[p] + 1)]
    cite: Discover Clues
  sought_piece(p):
    about: The piece whose silhouettes a player looks for.
    value: next_piece(p) if sought_section == next else forest[next(Place.first, position[p])]
    cite: Discover Clues
  straggler(p):
    about: Alone in last place.
    value: all(position[q] > position[p] for q in Player if q != p)
    cite: The Magic Mile
  mile_target(p):
    about: The clearing to which the Magic Mile leads.
    value: >
      min(position[q] for q in Player if (q == next(p) if mile_follows_next_seat else q != p))
      - (0 if mile_lands == level and players > 2 else 1)
    cite: The Magic Mile
  mile_open(p):
    about: The player may take the Magic Mile.
    value: magic_mile and straggler(p) and (mile_of_no_steps or mile_target(p) > position[p])
    cite: The Magic Mile
  is_clue(picture, p):
    about: A silhouette from the piece that the player seeks.
    value: picture.kind == clue and picture.piece == sought_piece(p)
    cite: Discover Clues
  is_milestone(picture, p):
    about: The next piece's milestone, for a player who may take the Mile.
    value: picture.kind == milestone and picture.piece == next_piece(p) and mile_open(p)
    cite: The Magic Mile
  worth_calling(picture, p):
    about: A clue, or a milestone that gains ground.
    value: is_clue(picture, p) or is_milestone(picture, p) and mile_target(p) > position[p]
    cite: The Magic Mile

view:
  look_for: x for x in Picture if is_clue(x, player) or is_milestone(x, player)
  your_ball: ball_on[tray(player)]

setup:
  about: The pieces form a circle in any order. Nobody knows which silhouette is in which ball.
  cite: Preparation
  constraints:
    whole_ring:
      rule: distinct(forest)
      because: The circle has each of the eight pieces once.
      cite: Preparation
    start_first:
      rule: forest[Place.first] == gateway
      because: Places are counted from the gateway.
      cite: Preparation
    clues_have_a_home:
      rule: all((home[x] != none) == (x.kind == clue) for x in Picture)
      because: Each silhouette is in one ball. Milestones and decoys are in all of them.
      cite: Preparation
    one_clue_of_each_piece:
      rule: all(distinct(home[x] for x in Picture if x.piece == p and x.kind == clue) for p in Piece)
      because: A ball holds one silhouette of each piece.
      cite: Preparation
  do: |
    arrange forest, home
    fill_balls()

actions:
  shake:
    about: Shake your ball, so that it shows one of its tiles.
    cite: Discover Clues
    assumed: A shake shows one tile, each as likely as the others, and calling is one further act.
    key: s
    text: "{player} shakes."
    seen_by: owner
    fleeting: true
    do: showing[player] = chance inside[ball_on[tray(player)]]
  call:
    about: >
      Stop everyone, and have your tile checked in the open. A wrong call costs nothing. A player who
      is alone in last place may also call the milestone of the next piece, and then takes the Magic
      Mile, up to the clearing just behind the player ahead.
    cite: Discover Clues
    key: c
    text: "{player} calls a halt."
    require:
      something_shows:
        rule: showing[player] != none
        because: Shake first; your ball shows nothing yet.
    do: |
      let picture = showing[player]
      if shake_after_wrong_call or is_clue(picture, player) or is_milestone(picture, player):
        clear showing
      if is_clue(picture, player):
        position[player] += 1
        tell advanced(player, picture, position[player])
        found = true
        if position[player] == clearings_to_archway:
          win player
      elif is_milestone(picture, player):
        position[player] = mile_target(player)
        tell caught_up(player, picture, position[player])
        found = mile_ends_round
      else:
        tell false_call(player, picture)

steps:
  fill_balls:
    about: Each ball gets its eight silhouettes, the milestones and the decoys.
    cite: Before the First Game
    do: |
      for ball in Ball:
        add (x for x in Picture if home[x] == ball) to inside[ball]
        repeat milestone_tiles:
          add (x for x in Picture if x.kind == milestone) to inside[ball]
        repeat decoys - 7 * (milestone_tiles - 1):
          add mist to inside[ball]
  pass_balls:
    about: Every ball goes one tray to the left, through the spare trays too.
    cite: Exchange Magic Balls
    do: |
      rotate ball_on by 1
      tell passed

flow:
  about: >
    Each round the balls are passed on. Then everyone shakes at once, until somebody calls a right
    picture. The path leads round the forest to the archway.
  cite: End of the Game
  do: |
    repeat:
      pass_balls()
      found = false
      race everyone to shake or call until found

events:
  passed: The balls move on, and a new round begins.
  advanced:
    with: {player: Player, picture: Picture, clearing: 0..clearings_to_archway}
    text: "The {picture} is right: {player} steps on to clearing {clearing}."
  caught_up:
    with: {player: Player, picture: Picture, clearing: 0..clearings_to_archway}
    text: "The {picture} milestone! {player} takes the Magic Mile to clearing {clearing}."
  false_call:
    with: {player: Player, picture: Picture}
    text: The {picture} does not count. The search goes on.

measures:
  rounds: times(pass_balls)
  false_calls: times(false_call)

invariants:
  balls_stay_apart: distinct(ball_on)

bots:
  perfect:
    about: Never errs, and calls a milestone only when it gains ground.
    prefers:
      call: 1 if worth_calling(showing[player], player) else -1
  child:
    about: Overlooks some right tiles, and calls some wrong ones.
    default: true
    parameters:
      pace: {type: 1..1000, default: 14, about: How fast it acts; 10 is about once a second.}
      misses: {type: 0..100, default: 25, about: The chance in 100 of overlooking a right tile.}
      false_calls: {type: 0..100, default: 1, about: The chance in 100 of calling a wrong tile.}
    pace: pace
    prefers:
      call: >
        1 if sometimes(100 - misses if worth_calling(showing[player], player) else false_calls)
        else -1

words:
  en:
    names:
      position: {word: clearing, gender: n}
      clearings_to_archway: {word: clearings to the archway, gender: plural}
      showing: ball shows
      ball_on: ball on tray
      inside: contents
      home: home ball
  de:
    name: "1, 2, 3: Hex Herbei!"
    about: >
      Alle schütteln zugleich eine Zauberkugel. Wer darin ein Bild vom nächsten Waldstück sieht, ruft
      und zieht weiter. Wer zuerst am Torbogen ist, gewinnt.
    names:
      shake: schütteln
      call: rufen
      forest: {word: Wald, gender: m}
      position: {word: Lichtung, gender: f}
      showing: {word: Kugel zeigt, gender: none}
      ball_on: {word: Kugel auf Schale, gender: none}
      inside: {word: Inhalt, gender: m}
      home: {word: Stammkugel, gender: f}
      found: gefunden
      look_for: gesucht
      your_ball: deine Kugel
      decoys: {word: Nieten, gender: plural}
      milestone_tiles: {word: Meilenstein-Plättchen, gender: plural}
      spare_trays: freie Schalen
      between: dazwischen
      together: beieinander
      sought_section: gesuchter Abschnitt
      next: nächster
      current: eigener
      shake_after_wrong_call: nach falschem Ruf neu schütteln
      clearings_to_archway: {word: Lichtungen bis zum Torbogen, gender: none}
      magic_mile: Zaubermeile
      mile_follows_next_seat: Meile zum linken Nachbarn
      mile_lands: Ende der Meile
      behind: dahinter
      level: gleichauf
      mile_of_no_steps: Meile ohne Schritt
      mile_ends_round: Meile beendet Runde
      Piece: {word: Waldteil, plural: Waldteile, gender: n}
      Place: {word: Stelle, plural: Stellen, gender: f}
      Ball: {word: Kugel, plural: Kugeln, gender: f}
      Tray: {word: Schale, plural: Schalen, gender: f}
      Kind: {word: Art, plural: Arten, gender: f}
      Picture: {word: Bild, plural: Bilder, gender: n}
      piece: Waldteil
      ball: Kugel
      kind: Art
      picture: Bild
      clue: Umriss
      milestone: Meilenstein
      decoy: Niete
      tray: {word: Schale, gender: f}
      next_piece: {word: nächstes Teil, gender: none}
      sought_piece: {word: gesuchtes Teil, gender: none}
      straggler: Nachzügler
      mile_target: {word: Ziel der Meile, gender: n}
      mile_open: Meile offen
      is_clue: passender Umriss
      is_milestone: passender Meilenstein
      worth_calling: Ruf lohnt sich
      whole_ring: ganzer Kreis
      start_first: Start zuerst
      clues_have_a_home: Kugel je Umriss
      one_clue_of_each_piece: Umriss je Teil
      fill_balls: Kugeln füllen
      pass_balls: Kugeln weitergeben
      passed: weitergegeben
      advanced: vorgerückt
      caught_up: aufgeholt
      false_call: falscher Ruf
      rounds: Runden
      false_calls: falsche Rufe
      perfect: fehlerlos
      child: Kind
      pace: Tempo
      misses: übersieht
      amber: Bernstein
      jade: Jade
      ruby: Rubin
      sapphire: Saphir
      mist: Nebel
      gateway: Torbogen
      stag: Hirsch
      dwarf: Zwerg
      dragon: Drache
      scarecrow: Vogelscheuche
      meadow: Wiese
      rabbit: Hase
      snail: Schnecke
      bee: Biene
      tulip: Tulpe
      sun: Sonne
      pond: Teich
      frog: Frosch
      duck: Ente
      fish: Fisch
      swan: Schwan
      moon: Mond
      thicket: Dickicht
      fox: Fuchs
      boar: Keiler
      hedgehog: Igel
      mushroom: Pilz
      star: Stern
      cave: Höhle
      bat: Fledermaus
      bear: Bär
      spider: Spinne
      candle: Kerze
      diamond: Raute
      ruin: Ruine
      ghost: Gespenst
      owl: Eule
      key: Schlüssel
      crown: Krone
      bolt: Blitz
      marsh: Moor
      snake: Schlange
      turtle: Schildkröte
      lizard: Eidechse
      lantern: Laterne
      spiral: Spirale
      hill: Hügel
      wolf: Wolf
      eagle: Adler
      unicorn: Einhorn
      broom: Besen
      heart: Herz
    texts:
      shake: "{player} schüttelt."
      call: "{player} ruft Halt."
      passed: Die Kugeln wandern weiter, eine neue Runde beginnt.
      advanced: "{picture} stimmt: {player} zieht auf Lichtung {clearing}."
      caught_up: "Meilenstein {picture}! {player} holt bis Lichtung {clearing} auf."
      false_call: "{picture} zählt nicht. Die Suche geht weiter."
    headings:
      Contents: Spielinhalt
      Before the First Game: Vor dem ersten Spiel
      Preparation: Spielvorbereitung
      Exchange Magic Balls: Zauberkugeln tauschen
      Discover Clues: Hinweise entdecken
      The Magic Mile: Die Zaubermeile
      End of the Game: Spielende
    because:
      something_shows: Erst schütteln; deine Kugel zeigt noch nichts.
      whole_ring: Der Kreis enthält jedes der acht Teile einmal.
      start_first: Gezählt wird ab dem Torbogen.
      clues_have_a_home: Jeder Umriss liegt in einer Kugel, Meilensteine und Nieten in allen.
      one_clue_of_each_piece: Eine Kugel enthält von jedem Teil einen Umriss.
    notes:
      perfect: Irrt nie und ruft einen Meilenstein nur, wenn das etwas einbringt.
      child: Übersieht manche richtigen Plättchen und ruft bei manchen falschen.
      pace: Wie schnell er handelt; 10 ist etwa einmal pro Sekunde.
      misses: In wie vielen von 100 Fällen ein richtiges Plättchen übersehen wird.
      false_calls: In wie vielen von 100 Fällen bei einem falschen Plättchen gerufen wird.
      decoys:
        about: Die Plättchen einer Kugel, die weder ihre 8 Umrisse noch die 7 Meilensteine sind.
        assumed: Der Text nennt 34 Plättchen je Kugel, aber nicht, was sie alle zeigen.
      milestone_tiles:
        about: Wie viele Plättchen einer Kugel jeden Meilenstein zeigen. Weitere ersetzen Nieten.
        assumed: Der Text sagt nicht, wie oft ein Meilenstein in einer Kugel liegt.
      spare_trays:
        about: Wo die Schalen stehen, die niemandem gehören.
        assumed: Der Text verlangt nur, dass man die freien Schalen erreichen kann.
      sought_section:
        about: Wessen Umrisse man sucht.
        ambiguous: Der Text nennt einmal den nächsten Abschnitt und einmal den, auf dem man steht.
      magic_mile: Ob mit der Zaubermeile gespielt wird.
      shake_after_wrong_call:
        about: Ob nach einem falschen Ruf alle Kugeln neu geschüttelt werden müssen.
        ambiguous: Die Kugeln werden abgelegt und wieder aufgenommen; ihr Bild kann dabei bleiben.
      clearings_to_archway:
        about: So viele Funde gewinnen.
        assumed: >
          Der Text nennt keine Zahl. Wir zählen einen Fund je Teil, also acht; der Torbogen könnte
          aber auch kurz vor der letzten Lichtung liegen oder einen Schritt dahinter.
      mile_follows_next_seat:
        about: Ob die Zaubermeile zum linken Nachbarn führt statt zum nächsten Spieler voraus.
        ambiguous: Der „nächste Spieler“ kann der nächste auf dem Weg sein oder der nächste am Tisch.
      mile_lands:
        about: Wohin die Zaubermeile führt, gemessen an dem Spieler, zu dem sie führt.
        ambiguous: >
          Der Hinweis für zwei Spieler wiederholt die allgemeine Regel, also ist vielleicht eines falsch
          übersetzt: Zu dritt oder viert soll man womöglich gleichziehen.
      mile_of_no_steps:
        about: Ob man einen Meilenstein rufen darf, wenn die Meile nichts einbringt.
        assumed: Der Text sagt nichts zu jemandem, der schon direkt dahinter steht.
      mile_ends_round:
        about: Ob die Kugeln nach einer Zaubermeile weitergegeben werden.
        ambiguous: Die Suche soll wie gewohnt weitergehen; das kann dieselbe Runde sein oder eine neue.
      Piece:
        about: Die Puzzleteile. Auf dem Teil mit dem Torbogen liegt auch der Start.
        assumed: Die Namen der Teile stammen von uns.
      Place: Wo ein Teil im Kreis liegt, vom Torbogen aus im Uhrzeigersinn.
      Tray: Die Schalen rund um den Tisch. Die nächste steht links.
      Picture:
        about: Vier Umrisse je Teil, ein Meilenstein auf jedem außer dem Torbogen, und die Nieten.
        assumed: Bis auf die ersten vier stammen die Bilder von uns.
      tray: Die Schale, die vor einem Spieler steht.
      next_piece: Das Teil, das ein Spieler als Nächstes betritt.
      sought_piece: Das Teil, dessen Umrisse ein Spieler sucht.
      mile_target: Die Lichtung, zu der die Zaubermeile führt.
      mile_open: Der Spieler darf die Zaubermeile nehmen.
      is_clue: Ein Umriss von dem Teil, das der Spieler sucht.
      is_milestone: Der Meilenstein des nächsten Teils, wenn der Spieler die Meile nehmen darf.
      fill_balls: In jede Kugel kommen ihre acht Umrisse, die Meilensteine und die Nieten.
      straggler: Allein auf dem letzten Platz.
      worth_calling: Ein Umriss, oder ein Meilenstein, der etwas einbringt.
      setup: Die Teile bilden in beliebiger Folge einen Kreis. Keiner weiß, welcher Umriss wo steckt.
      shake:
        about: Schüttle deine Kugel, damit sie eines ihrer Plättchen zeigt.
        assumed: Schütteln zeigt ein Plättchen, jedes gleich oft, und Rufen ist ein eigener Handgriff.
      call: >
        Halte alle an und lass dein Plättchen offen prüfen. Ein falscher Ruf kostet nichts. Wer allein
        ganz hinten steht, darf auch beim Meilenstein des nächsten Waldteils rufen und nimmt dann die
        Zaubermeile bis zur Lichtung gleich hinter dem Vordermann.
      pass_balls: Jede Kugel wandert eine Schale nach links, auch durch die freien Schalen.
      flow: >
        In jeder Runde wandern die Kugeln weiter. Dann schütteln alle zugleich, bis jemand ein
        richtiges Bild ruft. Der Weg führt rund um den Wald zum Torbogen.

table:
  colour: "#12352f"
  show:
    forest: {as: ring, scenery: Picture, pawns: position, centre: ball_on}
    ball_on: {piece: ball}
    showing: {piece: ball, with: your_ball, click: shake}
    look_for: {piece: disc}
    found: {as: nothing}
  looks:
    amber: {glyph: ▲, colour: "#e8a020"}
    jade: {glyph: ●, colour: "#2fb582"}
    ruby: {glyph: ■, colour: "#dc3558"}
    sapphire: {glyph: ◆, colour: "#4478ee"}
    gateway: {colour: "#e9cf8f"}
    meadow: {colour: "#b5d96f"}
    pond: {colour: "#8fd0dc"}
    thicket: {colour: "#79bd7c"}
    cave: {colour: "#b3a5d4"}
    ruin: {colour: "#dcae96"}
    marsh: {colour: "#86c4ab"}
    hill: {colour: "#d5d67c"}
    stag: {glyph: 🦌}
    dwarf: {glyph: 🧙}
    dragon: {glyph: 🐉}
    scarecrow: {glyph: 🎃}
    rabbit: {glyph: 🐇}
    snail: {glyph: 🐌}
    bee: {glyph: 🐝}
    tulip: {glyph: 🌷}
    frog: {glyph: 🐸}
    duck: {glyph: 🦆}
    fish: {glyph: 🐟}
    swan: {glyph: 🦢}
    fox: {glyph: 🦊}
    boar: {glyph: 🐗}
    hedgehog: {glyph: 🦔}
    mushroom: {glyph: 🍄}
    bat: {glyph: 🦇}
    bear: {glyph: 🐻}
    spider: {glyph: 🕷️}
    candle: {glyph: 🕯️}
    ghost: {glyph: 👻}
    owl: {glyph: 🦉}
    key: {glyph: 🔑}
    crown: {glyph: 👑}
    snake: {glyph: 🐍}
    turtle: {glyph: 🐢}
    lizard: {glyph: 🦎}
    lantern: {glyph: 🏮}
    wolf: {glyph: 🐺}
    eagle: {glyph: 🦅}
    unicorn: {glyph: 🦄}
    broom: {glyph: 🧹}
    mist: {glyph: 💨}
    sun: {glyph: 🌞, colour: silver}
    moon: {glyph: 🌙, colour: silver}
    star: {glyph: ⭐, colour: silver}
    diamond: {glyph: 🔷, colour: silver}
    bolt: {glyph: ⚡, colour: silver}
    spiral: {glyph: 🌀, colour: silver}
    heart: {glyph: 💜, colour: silver}

# `forest = Piece` lays the pieces out in order: the gateway, the meadow, the pond, and so on.
scenarios:
  the pieces go in any order after the gateway:
    cite: Preparation
    play:
      - expect: all(fits(forest[p], x) for p in Place for x in Piece if p != 1 and x != gateway)
      - chance
    expect:
      - count(forest) == 8 and distinct(forest)
      - forest[Place.first] == gateway
      - all(position[p] == 0 for p in Player)
    sees: {everyone: forest}
  each piece has four silhouettes, and all but the gateway a milestone:
    cite: Preparation
    expect:
      - all(count(x for x in Picture if x.piece == p and x.kind == clue) == 4 for p in Piece)
      - count(unique(x.piece for x in Picture if x.kind == milestone and x.piece != gateway)) == 7
      - count(x for x in Picture if x.kind == milestone) == 7
  a ball has 34 tiles, with one silhouette of each piece, and nobody knows which:
    cite: Before the First Game
    given:
    expect:
      - all(count(inside[b]) == 34 for b in Ball)
      - all(count(x for x in inside[b] if x.kind == clue) == 8 for b in Ball)
      - all(distinct(x.piece for x in inside[b] if x.kind == clue) for b in Ball)
      - all(any(x in inside[b] for b in Ball) for x in Picture)
    cannot_see: {everyone: [inside, home]}
  two players use all four balls and trays, with a spare tray between them:
    cite: Contents
    given:
    expect:
      - count(unique(ball_on)) == 4
      - tray(Player(1)) == 1 and tray(Player(2)) == 3
  the balls pass one tray to the left each round, through the spare trays too:
    cite: Exchange Magic Balls
    given: forest = Piece
    play:
      - expect: ball_on[1] == sapphire and ball_on[2] == amber and ball_on[3] == jade
      - given: showing[1] = rabbit
      - seat 1
      - call
    expect: ball_on[1] == ruby and ball_on[2] == sapphire and ball_on[3] == amber
    told: {everyone: passed}
  everyone searches at once:
    cite: Discover Clues
    players: 4
    given:
    play:
      - odds: {seat 1: 1/4, seat 2: 1/4, seat 3: 1/4, seat 4: 1/4}
      - seat 3
      - shake
      - seat 3
    to_move: 3
  a shake shows one tile, to its player alone, and only then can they call:
    cite: Discover Clues
    given:
    play:
      - seat 1
      - illegal: call
      - shake
      - odds: {chance sun: 1/34, chance mist: 19/34}
      - chance sun
    expect: showing[1] == sun
    sees:
      1: showing[1]
    cannot_see:
      2: showing[1]
    not_told: {2: shake}
  a player shakes the ball on their own tray:
    cite: Discover Clues
    given: |
      inside[sapphire] = [bat]
      inside[jade] = [owl]
    play:
      - seat 1
      - shake
      - odds: {chance bat: 1}
      - seat 2
      - shake
      - odds: {chance owl: 1}
  a right call stops everyone, moves one clearing and ends the round:
    cite: Discover Clues
    given: |
      forest = Piece
      showing = [bee, snail]
    play: [seat 2, call]
    expect:
      - position[1] == 0 and position[2] == 1
      - showing[1] == none and showing[2] == none
      - times(pass_balls) == 2
    told: {everyone: [call, advanced 2 snail 1]}
  a wrong call costs nothing, and the round goes on with the same balls, shaken anew:
    cite: Discover Clues
    given: |
      forest = Piece
      position = [2, 2]
      showing = [rabbit, fox]
    play: [seat 1, call, seat 2]
    expect:
      - position[1] == 2 and position[2] == 2
      - times(pass_balls) == 1
    told: {everyone: false_call 1 rabbit}
    illegal: call
  the pictures sought are those of the next piece, wherever it lies:
    cite: Discover Clues
    given: |
      forest = [gateway, hill, marsh, ruin, cave, thicket, pond, meadow]
      position = [2, 2]
      showing[1] = snake
    play:
      - seat 1
      - call
      - expect: position[1] == 2
      - given: showing[1] = ghost
      - seat 1
      - call
    expect: position[1] == 3
  read the other way, they are those of the piece that you stand on:
    cite: Discover Clues
    set: {sought_section: current}
    given: |
      forest = Piece
      showing[1] = stag
    play: [seat 1, call]
    expect: position[1] == 1
  alone in last place, the next milestone takes you to just behind the nearest player:
    cite: The Magic Mile
    players: 3
    given: |
      forest = Piece
      position = [1, 6, 4]
      showing[1] = moon
    play: [seat 1, call]
    expect: position[1] == 3
    told: {everyone: [caught_up 1 moon 3, passed]}
  any other milestone is a wrong call:
    cite: The Magic Mile
    given: |
      forest = Piece
      position = [1, 6]
      showing[1] = star
    play: [seat 1, call]
    told: {everyone: false_call 1 star}
  there is no Magic Mile for a shared last place, nor for a player further on:
    cite: The Magic Mile
    players: 4
    given: |
      forest = Piece
      position = [1, 1, 3, 6]
      showing[1] = moon
    play:
      - seat 1
      - call
      - told: {everyone: false_call 1 moon}
      - given: showing[3] = diamond
      - seat 3
      - call
    told: {everyone: false_call 3 diamond}
  from one step behind, the Magic Mile is a move of no steps:
    cite: The Magic Mile
    given: |
      forest = Piece
      position = [1, 2]
      showing[1] = moon
    play: [seat 1, call]
    told: {everyone: [caught_up 1 moon 1, passed]}
  read the other way, three players draw level, and the round goes on:
    cite: The Magic Mile
    players: 3
    set: {mile_lands: level, mile_ends_round: false}
    given: |
      forest = Piece
      position = [1, 6, 4]
      showing[1] = moon
    play: [seat 1, call]
    expect: position[1] == 4
    not_told: {everyone: passed}
  two players never draw level:
    cite: The Magic Mile
    set: {mile_lands: level}
    given: |
      forest = Piece
      position = [1, 6]
      showing[1] = moon
    play: [seat 1, call]
    expect: position[1] == 5
  the Magic Mile can be left out:
    cite: The Magic Mile
    set: {magic_mile: false}
    given: |
      forest = Piece
      position = [1, 6]
      showing[1] = moon
    play: [seat 1, call]
    told: {everyone: false_call 1 moon}
  the eighth find is on the gateway, and wins:
    cite: End of the Game
    given: |
      forest = Piece
      position = [7, 6]
      showing[2] = wolf
    play:
      - seat 2
      - call
      - over: false
      - given: showing[2] = dragon
      - seat 2
      - call
    winners: [2]
