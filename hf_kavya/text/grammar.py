"""The grammar that the model gives each word, in the terms of the Digital Corpus of Sanskrit."""

# Every feature may also be absent. A model's config keeps the lists that it was trained with.
FEATURES: dict[str, list[str]] = {
    "pos": [
        "noun",
        "adjective",
        "pronoun",
        "numeral",
        "verb",
        "adverb",
        "particle",
        "conjunction",
        "preposition",
        "interjection",
    ],
    "case": [
        "nominative",
        "accusative",
        "instrumental",
        "dative",
        "ablative",
        "genitive",
        "locative",
        "vocative",
    ],
    "number": ["singular", "dual", "plural"],
    "gender": ["masculine", "feminine", "neuter"],
    "person": ["first", "second", "third"],
    "verb_form": [
        "present",
        "imperfect",
        "past",
        "future",
        "imperative",
        "optative",
        "participle",
        "gerundive",
        "absolutive",
        "infinitive",
    ],
}

_DECLINED = ("pos", "case", "number", "gender")
_OF_VERB_FORM = {
    "participle": (*_DECLINED, "verb_form"),
    "gerundive": (*_DECLINED, "verb_form"),
    "absolutive": ("pos", "verb_form"),
    "infinitive": ("pos", "verb_form"),
}


def coherent(grammar: dict[str, str]) -> dict[str, str]:
    """Only the features that such a word can have. Each is predicted alone, so they may disagree."""
    if grammar.get("pos") == "verb":
        possible = _OF_VERB_FORM.get(grammar.get("verb_form", ""), ("pos", "verb_form", "person", "number"))
    else:
        possible = _DECLINED if "case" in grammar else ("pos",)
    return {name: value for name, value in grammar.items() if name in possible}
