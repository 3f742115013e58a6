"""Cut a line of the DCS into its annotated pieces, and find the sandhi rule at each cut.

A program rebuilt most of the corpus's unsandhied forms, and many are wrong. So they only guide the
choice among the rules that fit; the letters always come from the line itself.
"""

from dataclasses import dataclass
from itertools import accumulate

from rapidfuzz.distance.Levenshtein import distance

from hf_kavya.text.alphabet import BREAK, SPACE, VOWELS, gaps_of, letters_of
from hf_kavya.text.sandhi import PLAIN, Rule, fitting_rules, restore

_LOOKAHEAD = 3
_PAUSAL_FINALS = VOWELS + "kwtpNRnmlH"


@dataclass(frozen=True)
class Piece:
    surface: str
    rule: Rule
    gap: str


def cut_line(line: str, tokens: list[list[tuple[str, ...]]]) -> list[Piece] | None:
    """One piece for each annotated word, or None if they do not fit the line.

    `tokens` has an entry for each stretch between spaces: its words, each with the forms it may take.
    """
    marked = " ".join(line.split()).replace(" '", "'")
    letters, gaps = letters_of(marked), gaps_of(marked)
    gaps[-1] = BREAK
    forms = [word for token in tokens for word in token]
    token_ends = list(accumulate(len(letters_of(token)) for token in line.split()))
    if len(token_ends) != len(tokens):
        return None
    pieces: list[Piece] = []
    start, previous = 0, PLAIN
    for token, token_end in zip(tokens, token_ends, strict=True):
        for place, word in enumerate(token, 1):
            if word == ("a",) and previous.initial == "a" and place < len(token):
                # Sandhi has swallowed a privative a-, so it stays part of the next piece.
                pieces.append(Piece("", previous, ""))
                continue
            shortest, longest = len(word[0]), max(map(len, word))
            ends = range(start + max(1, shortest - 3), min(token_end, start + longest + 3))
            following = forms[len(pieces) + 1][0][:_LOOKAHEAD] if len(pieces) + 1 < len(forms) else ""
            options = [
                (_cost(form, word, rule, letters[end : end + _LOOKAHEAD + 1], following), end, rule)
                for end in ([token_end] if place == len(token) else ends)
                for rule in _rules_after(letters, gaps, end)
                if (form := restore(letters[start:end], previous, rule))
            ]
            if not options:
                return None
            cost, end, previous = min(options, key=lambda option: option[0])
            if len(token) > 1 and cost > 2 + len(word[0]) / 3:
                return None
            pieces.append(Piece(letters[start:end], previous, gaps[end - 1]))
            start = end
    return pieces


def _rules_after(letters: str, gaps: list[str], end: int) -> tuple[Rule, ...]:
    behind, gap, ahead = letters[max(0, end - 2) : end], gaps[end - 1], letters[end : end + 1]
    rules = fitting_rules(behind, gap, ahead)
    # Two words that share a vowel are never printed apart.
    return tuple(rule for rule in rules if rule.opening or not rule.initial) if gap == SPACE else rules


def _cost(form: str, wanted: tuple[str, ...], rule: Rule, ahead: str, following: str) -> float:
    next_form = (rule.initial + ahead[len(rule.opening) :])[: len(following)]
    own = min(distance(form, option) for option in wanted) + 1.5 * (form[-1] not in _PAUSAL_FINALS)
    return own + 0.6 * (next_form[:1] != following[:1]) + 0.3 * distance(next_form, following)
