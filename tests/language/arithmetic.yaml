format: 1
name: Arithmetic rounds down, and comparisons chain
players: 1
state:
  seven: {type: -9..9, start: 7}
  two: {type: -9..9, start: 2}
  zero: -9..9
flow: seven = -(chance -7..-7)
measures:
  precedence: seven + two * 3 == 13
  division_rounds_down: -seven // two == -4 and seven // -two == -4 and seven // two == 3
  remainder_follows_divisor: -seven % two == 1 and seven % -two == -1
  chained: 1 <= two < seven <= 7 and not (1 <= seven < two)
  extremes: min(seven, two, 5) == 2 and max(-seven, zero) == 0 and abs(two - seven) == 5
  or_stops_early: zero == 0 or seven // zero == 1
  and_stops_early: not (zero != 0 and seven // zero == 1)
  one_branch_only: (seven // zero if zero != 0 else two) == 2
  large: seven * 1000000000000000000 == 7000000000000000000
  ranges: sum(two..seven) == 27 and count(seven..two) == 0 and 7 in two..seven and 1 not in two..seven
  nth_of_range: (two..seven)[3] == 4
