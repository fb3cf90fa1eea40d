# Every text tries to steer the terminal, or to pass for markup.
format: 1
name: "Evil\e]0;owned\a [bold red]x[/] <b>*a*</b>"
about: "About\e[2J\x9b31m"
players: 1
components:
  Thing: {items: [one, two], about: "\e[5mblink", cite: "\e[5m", assumed: "\e[5m \x01x\x02"}
state: {held: optional Thing}
actions:
  hold:
    text: "\e[5m{player} holds {thing}\r\b"
    choose: {thing: Thing}
    require:
      first: {rule: thing == one, because: "No\e[5m!"}
    do: held = thing
flow: ask 1 to hold
words:
  en:
    names: {one: "uno\e[5m", two: "due\e[5m", held: "\e[5mheld", thing: "\e[5m"}
    phrases: {player: "\e[5mP{number}", hint_ask: "\e[5m", drawn: "\e[5mdrawn", sheet_sentence_end: "\e[5m"}
table:
  looks: {one: {glyph: "\e[5m"}}
