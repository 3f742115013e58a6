"""Scripts by name, and conversion between them and SLP1, through `vidyut.lipi`."""

import re
from functools import cache

from vidyut.lipi import Scheme, transliterate

from hf_kavya.errors import KavyaError

SCRIPTS: dict[str, Scheme] = {scheme.name.lower(): scheme for scheme in Scheme.choices()}
_OTHER_NAMES = {"hk": "harvardkyoto", "iso": "iso15919", "oriya": "odia", "slp": "slp1"}

# In these a capital is another letter.
ASCII_SCHEMES = (Scheme.HarvardKyoto, Scheme.Itrans, Scheme.Slp1, Scheme.Velthuis, Scheme.Wx, Scheme.BarahaSouth)
ROMAN_SCHEMES = (Scheme.Iast, Scheme.Iso15919, *ASCII_SCHEMES)

# Letters that writers borrow from a sister scheme, and that lipi leaves alone.
BORROWED = {
    Scheme.Iast: str.maketrans({"ṁ": "ṃ", "ē": "e", "ō": "o"}),
    Scheme.Iso15919: str.maketrans({"ṃ": "ṁ", "ṛ": "r̥", "ṝ": "r̥̄"}),
    Scheme.Bengali: str.maketrans({"ৱ": "ব", "ৰ": "র"}),
    Scheme.Odia: str.maketrans({"ୱ": "ଵ"}),
}
# lipi's SLP1 has marks for sounds that Sanskrit lacks (short e and o, nukta) and a name for ॐ.
_PLAIN_SLP1 = {"AUM": "oM", "Y0": "y", "0": "", "è": "e", "ò": "o", "Z": "H", "V": "H", "ऽ": "'"}
_NOT_PLAIN = re.compile("|".join(_PLAIN_SLP1))


@cache
def script_named(name: str) -> Scheme:
    key = re.sub(r"[-_ ]", "", name.lower())
    try:
        return SCRIPTS[_OTHER_NAMES.get(key, key)]
    except KeyError:
        raise KavyaError(f"unknown script {name!r}; choose from {', '.join(SCRIPTS)}") from None


def to_slp1(text: str, script: Scheme) -> str:
    borrowed = BORROWED.get(script)
    slp1 = transliterate(text.translate(borrowed) if borrowed else text, script, Scheme.Slp1)
    return _NOT_PLAIN.sub(lambda match: _PLAIN_SLP1[match[0]], slp1)


def from_slp1(slp1: str, script: Scheme) -> str:
    return transliterate(slp1, Scheme.Slp1, script)


def convert(text: str, script: Scheme, to: Scheme | None) -> str:
    return text if to in (None, script) else from_slp1(to_slp1(text, script), to)
