"""Grammar and confidence in a student's words."""

from hf_kavya.text.scripts import Scheme, from_slp1

# In SLP1.
_SANSKRIT = {
    "nominative": "praTamA",
    "accusative": "dvitIyA",
    "instrumental": "tftIyA",
    "dative": "caturTI",
    "ablative": "paYcamI",
    "genitive": "zazWI",
    "locative": "saptamI",
    "vocative": "samboDanam",
    "singular": "ekavacanam",
    "dual": "dvivacanam",
    "plural": "bahuvacanam",
    "masculine": "puMliNgam",
    "feminine": "strIliNgam",
    "neuter": "napuMsakam",
    "first": "uttamapuruzaH",
    "second": "maDyamapuruzaH",
    "third": "praTamapuruzaH",
    "present": "law",
    "imperfect": "laN",
    "past": "liw/luN",
    "future": "lfw",
    "imperative": "low",
    "optative": "liN",
    "participle": "kfdantam",
    "gerundive": "kftyam",
    "absolutive": "ktvA/lyap",
    "infinitive": "tumun",
}
_CONFIDENCE = ((0.93, "Very likely right"), (0.86, "Mostly right"), (0.78, "Partly uncertain"), (0.0, "Uncertain"))


def grammar_labels(grammar: dict[str, str], script: Scheme) -> tuple[str, str]:
    """A word's grammar in Sanskrit terms, in the given script, and in English."""
    inflection = [grammar[name] for name in ("case", "person", "number", "gender") if name in grammar]
    form, kind = grammar.get("verb_form"), grammar.get("pos", "")
    terms = [_SANSKRIT[value] for value in filter(None, (form, *inflection))]
    if not terms and kind not in ("", "noun", "adjective", "pronoun", "verb"):
        terms = ["avyayam"]
    sanskrit = " ".join("/".join(from_slp1(name, script) for name in term.split("/")) for term in terms)
    if form:
        kind = f"verb, {form}" if "person" in grammar else form
    english = " ".join(f"{value} person" if value == grammar.get("person") else value for value in inflection)
    return sanskrit, ", ".join(filter(None, (kind, english)))


def confidence_in_words(confidence: float) -> str:
    verdict = next(words for least, words in _CONFIDENCE if confidence >= least)
    return f"{verdict}: about {round(100 * confidence)} in 100 word pairs should be in the right order."
