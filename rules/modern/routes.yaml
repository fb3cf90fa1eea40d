# yaml-language-server: $schema=../../schemas/rules.schema.json
format: 1
name: Highland Post
about: >
  Hire carriers, and pay with up to three to open a mail line by road, river or pass. A line scores
  its length. A secret letter pays its postage if your lines join its towns, half if you must borrow
  one line from a rival, and otherwise costs a fine. When the carriers run out, the longest route
  earns a prize.
players: 2..4

parameters:
  prize: {type: 0..20, default: 6, about: The points for the longest route.}
  fine: {type: 0..20, default: 4, about: The points lost for a letter that cannot be delivered.}

components:
  Way: [road, river, pass]
  Leagues: 1..3
  Carrier: {parts: {way: Way, leagues: Leagues}}
  Town:
    sheet: routes-towns.csv
    links: routes-lines.csv
    link: Line
  Letter: {sheet: routes-letters.csv}

state:
  owner: optional Player per Line
  inn: {type: pile of 4 Carrier, about: The carriers who can be hired.}
  deck:
    type: pile of Carrier
    start: carrier for carrier in Carrier for copy in 1..(5 if players < 4 else 6)
    seen_by: nobody
  mailbag: {type: pile of Letter, start: Letter, seen_by: nobody}
  hand: {type: pile of 54 Carrier per Player, seen_by: owner}
  letters: {type: pile of 5 Letter per Player, seen_by: owner}
  points: -100..250 per Player

define:
  lines_of(p): line for line in Line if owner[line] == p
  suited(line): carrier for carrier in hand[player] if carrier.way == line.way
  joined(letter, lines): letter.to in reachable(letter.from, lines)
  postage(letter):
    do: |
      if joined(letter, lines_of(player)):
        return letter.postage
      for borrowed in Line if owner[borrowed] != none:
        if joined(letter, lines_of(player) + [borrowed]):
          return letter.postage // 2
      return -fine
  route(p): longest(line for line in lines_of(p) by line.length)
  gap(letter): >
    distance(letter.from, letter.to, line for line in Line if owner[line] in [none, player]
    by line.length if owner[line] == none else 0)
  to_go:
    about: For the bot. The leagues that it must still open for the letters that it can deliver.
    value: sum(n for n in (gap(letter) for letter in letters[player]) if n != none)

setup:
  about: >
    The players start with 3, 4, 4 and 5 carriers, and keep two of three letters. The second of two
    players also starts with 2 points, since the first has the pick of the lines.
  do: |
    deal 4 from deck to inn
    for p in Player:
      deal 3 + p.number // 2 from deck to hand[p]
      deal 3 from mailbag to letters[p]
    if players == 2:
      points[2] = 2
    ask everyone at once to hand_back

actions:
  hand_back:
    text: "{player} hands back {letter}."
    choose:
      letter: {from: "letters[player]", seen_by: owner}
    do: move letter from letters[player] to mailbag
  hire:
    text: "{player} hires {carriers}."
    choose: {carriers: "subsets(inn, 2)"}
    do: |
      move carriers from inn to hand[player]
      deal up to 2 from deck to inn
  open:
    text: "{player} opens the line from {line.from} to {line.to} with {carriers}."
    choose:
      line: Line
      carriers: subsets(suited(line), 1..3)
    require:
      unopened: {rule: "owner[line] == none", because: That line has an owner already.}
      far_enough:
        rule: sum(carrier.leagues for carrier in carriers) >= line.length
        because: The carriers' leagues must add up to the line's length, or more.
      none_idle:
        rule: sum(c.leagues for c in carriers) - min(c.leagues for c in carriers) < line.length
        because: Fewer of those carriers would do.
    do: |
      remove carriers from hand[player]
      owner[line] = player
      points[player] += line.length
  collect:
    text: "{player} collects two letters, and must hand one back."
    require:
      satchel: {rule: "count(letters[player]) < 4", because: Your satchel takes only four letters.}
    do: |
      deal 2 from mailbag to letters[player]
      ask player to hand_back

steps:
  deliver: |
    for letter in letters[player]:
      points[player] += postage(letter)
      tell delivered(player, letter, postage(letter))

flow: |
  turns until empty(deck):
    ask player to hire or open or collect
  tell last_call
  for player in Player:
    player may open
  let record = max(route(p) for p in Player)
  for player in Player:
    deliver()
    if route(player) == record:
      points[player] += prize
      tell longest_route(player, record)

result:
  score: points[player]
  ties: route(player)

events:
  last_call: The carriers have run out. Everyone may open one last line.
  delivered:
    with: {player: Player, letter: Letter, postage: -20..20}
    text: "{player} scores {postage} for the letter from {letter}."
  longest_route:
    with: {player: Player, leagues: 0..200}
    text: "{player} has the longest route, of {leagues, plural, one {# league} other {# leagues}}."

measures:
  lines_opened: times(open)
  letters_collected: times(collect)
  wins_with: any(letter in letters[p] for p in winners) for letter in Letter if letter not in mailbag

bots:
  postmaster:
    about: Opens the lines that its letters need, then any others, and hires the strongest carriers.
    default: true
    prefers:
      hand_back: -after(to_go)
      hire: 10 + sum(carrier.leagues for carrier in carriers)
      open: >
        2 * line.length - sum(c.leagues for c in carriers)
        + (20 if count(deck) < 8 or after(to_go) < max(1, to_go) else 1)
      collect: 40 if count(deck) > 12 and to_go == 0 else 0

words:
  en:
    names:
      Carrier: {word: carrier, each: "{way} {leagues}"}

scenarios:
  carriers of the line's way pay for it, with none to spare:
    about: Birk to Crag is a pass of 4 leagues.
    given: hand[1] = [pass.1, pass.2, pass.3, road.2]
    play:
      - legal: open birk_crag pass.1+pass.3
      - illegal:
          - open birk_crag pass.1+pass.2
          - open birk_crag pass.2+road.2
          - open birk_crag pass.1+pass.2+pass.3
      - open birk_crag pass.2+pass.3
    expect: owner[birk_crag] == 1 and points[1] == 4 and hand[1] == [pass.1, road.2]
  a line has one owner:
    given: |
      hand[1] = [road.3]
      owner[alder_birk] = 2
    legal: open elm_ford road.3
    illegal: open alder_birk road.3
  letters are secret, and a satchel takes four:
    given: deal 2 from mailbag to letters[1]
    cannot_see: {2: "letters[1]"}
    illegal: collect
  a letter pays in full, by half with one borrowed line, or is fined:
    about: >
      Alder to Juniper pays 8. Dun to Kiln borrows from Garth to Kiln, and pays half of 7. Alder to
      Garth would need two borrowed lines. The first route is 3 + 2 + 3 leagues long, and the second 5.
    given: |
      clear deck
      letters[1] = [alder_to_juniper, alder_to_garth]
      letters[2] = [dun_to_kiln]
      for line in [alder_birk, birk_ford, ford_juniper]:
        owner[line] = 1
      owner[dun_garth] = 2
      owner[garth_kiln] = 3
      owner[ford_kiln] = 3
      clear letters[3]
    players: 3
    play: [decline, decline, decline]
    scores: [10, 3, 0]
  a route uses no line twice, and equal routes share the prize:
    about: From Crag by Birk, Elm and Ford to Juniper is 4 + 4 + 3 + 3, and the other route 5 + 4 + 5.
    given: |
      clear deck, letters, points
      for line in [birk_elm, elm_ford, birk_ford, birk_crag, ford_juniper]:
        owner[line] = 1
      for line in [dun_garth, dun_holm, holm_kiln]:
        owner[line] = 2
    play: [decline, decline]
    told: {everyone: [longest_route 1 14, longest_route 2 14]}
    scores: [6, 6]

table:
  colour: "#2f4a3c"
  show:
    owner: {as: map, with: [length, way]}
  looks:
    road: {glyph: 🐎}
    river: {glyph: ⛵}
    pass: {glyph: 🗻}
