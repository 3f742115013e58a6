"""Mend the way people type and paste Sanskrit, leaving words, spaces and two kinds of stop."""

import unicodedata

import regex

from hf_kavya.text.scripts import ASCII_SCHEMES, ROMAN_SCHEMES, Scheme, from_slp1

# Tidy text uses these stops in every script.
DANDA, DOUBLE_DANDA = "।", "॥"

_LETTER = r"[\p{L}\p{M}]"
_INDIC = r"(?:(?!\p{Latin})[\p{L}\p{M}])"
_INVISIBLE = regex.compile(r"[\p{Cf}\u0951-\u0954\u1cd0-\u1ce8\ua8e0-\ua8f1]")
_ROMAN_ACCENT = regex.compile(r"(?<![sS])\u0301|\u0300")
_APOSTROPHES = str.maketrans("’‘ʼ`´", "'''''")
_QUOTE_NOT_AVAGRAHA = regex.compile(r"(?<!(?:[eoāēōA]|aa) ?'?)'|'(?!'?\p{L})")
_TYPED_AVAGRAHA = regex.compile(rf"(?<={_INDIC} ?)[sS](?={_INDIC}|[sS]{_INDIC})|(?<={_INDIC})['’](?={_INDIC})")
_TYPED_VISARGA = regex.compile(rf"(?<={_LETTER}):")
_STOP = r"[|/।॥]"
_FULL_STOP = {Scheme.Itrans: r"\.(?![anNmhD])", Scheme.Velthuis: r"\.(?![a-z])"}
_NUMBER = r"\d+(?:[-–.,:_]\d+)*(?:[a-f]{1,2}\b)?"
_CITATION = regex.compile(
    rf"[(\[{{][^(\[{{)\]}}]{{0,40}}\d[^)\]}}]{{0,40}}[)\]}}]|\b[\p{{L}}\p{{M}}]{{1,12}}_{_NUMBER}"
)
# What follows a verse's last stop, if it is short and has a number: ॥ ४७ ॥, // BhG 2.13 //, ॥ (Gītā 2.47)
_REFERENCE = regex.compile(r"॥[^।॥\d]{0,24}\d[^।॥\p{L}]{0,16}(?:[a-f]{1,2} ?)?(?:[।॥]|$)")
_CLOSING_NUMBER = regex.compile(rf"(?<={_LETTER}[ ।]{{0,4}}){_NUMBER}[ ।॥]*$|। ?{_NUMBER} ?[।॥]")
_ANY_NUMBER = regex.compile(_NUMBER)
_CAESURA = regex.compile(rf"(?<={_LETTER});(?={_LETTER})")
_STOPS = regex.compile(r" ?[।॥][ ।॥]*")


def _punctuation(kept: str) -> regex.Pattern[str]:
    return regex.compile(rf"[^\p{{L}}\p{{M}} ।॥\-{regex.escape(kept)}]|(?<!{_LETTER})-|-(?!{_LETTER}|\s*$)")


_PUNCTUATION = {
    Scheme.Itrans: _punctuation("'.~^"),
    Scheme.Velthuis: _punctuation("'.~\""),
    Scheme.Tamil: _punctuation("²³⁴꞉"),
}
_ROMAN_PUNCTUATION, _INDIC_PUNCTUATION = _punctuation("'~"), _punctuation("")


def tidy(line: str, script: Scheme) -> str:
    """One line without its numbers, references, accents and punctuation.

    A hyphen stays inside a word and at the end of the line. A verse number counts as a double stop.
    """
    line = " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", line)).split())
    roman = script in ROMAN_SCHEMES
    line = _CITATION.sub(" ", line)
    line = _mend_roman(line, script) if roman else _mend_indic(line, script)
    line = _mend_stops(line, script)
    punctuation = _PUNCTUATION.get(script, _ROMAN_PUNCTUATION if roman else _INDIC_PUNCTUATION)
    line = punctuation.sub(" ", _CAESURA.sub("", _ANY_NUMBER.sub(" ", line)))
    line = _STOPS.sub(lambda stops: " ॥ " if DOUBLE_DANDA in stops[0] else " । ", line)
    return " ".join(line.split())


def _mend_roman(line: str, script: Scheme) -> str:
    if script not in ASCII_SCHEMES:
        line = unicodedata.normalize("NFC", _ROMAN_ACCENT.sub("", unicodedata.normalize("NFD", line.lower())))
    elif script == Scheme.Itrans:
        line = line.replace(".h", "")
    return _QUOTE_NOT_AVAGRAHA.sub("", line.translate(_APOSTROPHES))


def _mend_indic(line: str, script: Scheme) -> str:
    visarga, avagraha = from_slp1("H", script), "ऽ" if script == Scheme.Tamil else from_slp1("'", script)
    for own, stop in zip(from_slp1(". ..", script).split(), (DANDA, DOUBLE_DANDA), strict=True):
        line = line.replace(own, stop) if own[0] != "." else line
    line = _TYPED_AVAGRAHA.sub(avagraha, line.replace("(அ)", avagraha))
    return _TYPED_VISARGA.sub(visarga, line).replace(visarga * 2, visarga)


def _mend_stops(line: str, script: Scheme) -> str:
    full_stop = _FULL_STOP.get(script, r"\.")
    line = regex.sub(rf"{_STOP}|(?<!\d){full_stop}", lambda stop: "।।" if stop[0] == "॥" else DANDA, line)
    line = regex.sub("।(?: ?।)+", DOUBLE_DANDA, line)
    return _CLOSING_NUMBER.sub(DOUBLE_DANDA, _REFERENCE.sub(DOUBLE_DANDA, line))
