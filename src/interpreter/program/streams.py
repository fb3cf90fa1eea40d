"""The one random generator: SplitMix64, with unbiased bounded draws by Lemire's method."""

MASK = 2**64 - 1
GAMMA = 0x9E3779B97F4A7C15
CHANCE_STREAM = 0  # seat s draws from stream s + 1


def mix(z: int) -> int:
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9 & MASK
    z = (z ^ (z >> 27)) * 0x94D049BB133111EB & MASK
    return z ^ (z >> 31)


def stream(seed: int, game: int, number: int) -> int:
    """The first state of one stream of one game. Games count from 0."""
    return mix((mix((seed + GAMMA) & MASK) + (game * 128 + number) * GAMMA) & MASK)


def below(state: int, bound: int) -> tuple[int, int]:
    """The next state, and a number from 0 to `bound - 1`, each equally likely."""
    while True:
        state = (state + GAMMA) & MASK
        product = mix(state) * bound
        low = product & MASK
        if low >= bound or low >= (MASK + 1) % bound:
            return state, product >> 64
