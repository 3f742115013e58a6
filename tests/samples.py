"""Public-domain verses, and miniature corpora in the layouts of the real ones."""

import json

GITA = "धर्मक्षेत्रे कुरुक्षेत्रे समवेता युयुत्सवः । मामकाः पाण्डवाश्चैव किमकुर्वत सञ्जय ॥"
KARMA = "कर्मण्येवाधिकारस्ते मा फलेषु कदाचन । मा कर्मफलहेतुर्भूर्मा ते सङ्गोऽस्त्वकर्मणि ॥"
TAPAS = "तपःस्वाध्यायनिरतं तपस्वी वाग्विदां वरम् । नारदं परिपप्रच्छ वाल्मीकिर्मुनिपुङ्गवम् ॥"
UDYAMA = "उद्यमेन हि सिध्यन्ति कार्याणि न मनोरथैः । न हि सुप्तस्य सिंहस्य प्रविशन्ति मुखे मृगाः ॥"
NISHADA = "मा निषाद प्रतिष्ठां त्वमगमः शाश्वतीः समाः । यत्क्रौञ्चमिथुनादेकमवधीः काममोहितम् ॥"
VAGARTHA = "वागर्थाविव सम्पृक्तौ वागर्थप्रतिपत्तये । जगतः पितरौ वन्दे पार्वतीपरमेश्वरौ ॥"

ANVAYAS = {
    GITA: "सञ्जय धर्मक्षेत्रे कुरुक्षेत्रे समवेताः युयुत्सवः मामकाः पाण्डवाः च एव किम् अकुर्वत",
    KARMA: "ते अधिकारः कर्मणि एव फलेषु कदाचन मा कर्मफलहेतुः मा भूः ते सङ्गः अकर्मणि मा अस्तु",
    TAPAS: "तपस्वी वाल्मीकिः तपःस्वाध्यायनिरतम् वाग्विदाम् वरम् मुनिपुङ्गवम् नारदम् परिपप्रच्छ",
    UDYAMA: "कार्याणि उद्यमेन हि सिध्यन्ति मनोरथैः न सुप्तस्य सिंहस्य मुखे मृगाः न हि प्रविशन्ति",
    NISHADA: "निषाद त्वम् शाश्वतीः समाः प्रतिष्ठाम् मा अगमः यत् क्रौञ्चमिथुनात् काममोहितम् एकम् अवधीः",
    VAGARTHA: "वागर्थौ इव सम्पृक्तौ जगतः पितरौ पार्वतीपरमेश्वरौ वागर्थप्रतिपत्तये वन्दे",
}

# Each line's text, then its tokens: the members of each as form/lemma/part of speech/features/head.
_DCS_LINES = {
    "āryaputra vanaṃ gaccha": [
        ["ārya/ārya/NOUN/Case=Cpd/2", "putraiḥ/putra/NOUN/Case=Voc|Gender=Masc|Number=Sing/4"],
        ["vanam/vana/NOUN/Case=Acc|Gender=Neut|Number=Sing/4"],
        ["gaccha/gam/VERB/Tense=Pres|Mood=Imp|Person=2|Number=Sing/0"],
    ],
    "tacchrutvā so 'bravīn me suvākyam": [
        ["tat/tad/PRON/Case=Acc|Gender=Neut|Number=Sing/2", "śrutvā/śru/VERB/VerbForm=Conv/4"],
        ["saḥ/tad/PRON/Case=Nom|Gender=Masc|Number=Sing/4"],
        ["abravīt/brū/VERB/Tense=Impf|Mood=Ind|Person=3|Number=Sing/0"],
        ["mama/mad/PRON/Case=Gen|Number=Sing/4"],
        ["su/su/ADV//7", "vākyam/vākya/NOUN/Case=Acc|Gender=Neut|Number=Sing/4"],
    ],
}


def write_pairs(path, pairs=None):
    rows = [json.dumps({"verse": verse, "anvaya": anvaya}) for verse, anvaya in (pairs or ANVAYAS).items()]
    path.write_text("\n".join(rows), encoding="utf-8")
    return path


def write_corpora(root):
    chapters = {1: [TAPAS, NISHADA, GITA], 5: [GITA], 7: [UDYAMA], 20: [KARMA]}
    book = root / "ramayana/data/slokas/Slokas/BalaKanda"
    book.mkdir(parents=True)
    for sarga, verses in chapters.items():
        slokas = [f"1::{sarga}::{n}::[A summary.]{verse[:-2]}।।1.{sarga}.{n}।।" for n, verse in enumerate(verses, 1)]
        glosses = [
            f"1::{sarga}::{n}::" + ", ".join(f"{word.replace('ः', ':')} gloss" for word in ANVAYAS[verse].split())
            for n, verse in enumerate(verses, 1)
        ]
        for kind, lines in ("sloka", slokas), ("meaning", glosses):
            (book / f"BalaKanda_sarga_{sarga}_{kind}.txt").write_text("\n".join(lines), encoding="utf-8")

    works = {
        "kavyam": [
            {"c": "1", "n": "1", "v": VAGARTHA, "anv": "(अहम्) " + ANVAYAS[VAGARTHA].replace("तीपर", "ती-पर") + "।"},
            {"c": "1", "n": "2", "v": UDYAMA.replace("सिध्यन्ति", "सिद्ध्यंति"), "anv": ANVAYAS[UDYAMA]},
            {"c": "1", "n": "3", "v": TAPAS},
            {"c": "1", "n": "4", "v": NISHADA, "anv": ANVAYAS[GITA]},
        ],
        "raghuvansham": [{"c": "1", "n": "1", "v": VAGARTHA, "anv": ANVAYAS[VAGARTHA]}],
    }
    for work, entries in works.items():
        (root / "sahitya" / work).mkdir(parents=True)
        (root / "sahitya" / work / f"{work}.json").write_text(json.dumps({"data": entries}), encoding="utf-8")

    epic = root / "dcs/files/Mahābhārata"
    epic.mkdir(parents=True)
    for name in ("Mahābhārata-0001-MBh, 1, 1-1", "Mahābhārata-0883-MBh, 6, BhaGī 1-2"):
        for ending in ("conllu", "conllu_parsed"):
            (epic / f"{name}.{ending}").write_text(_conllu(), encoding="utf-8")
    return root


def _conllu():
    rows = []
    for number, (text, tokens) in enumerate(_DCS_LINES.items()):
        rows += [f"# text = {text}", f"# sent_id = {number}", "# sent_counter = 1"]
        count = 0
        for surface, members in zip(text.split(), tokens, strict=True):
            if len(members) > 1:
                rows.append(f"{count + 1}-{count + len(members)}\t{surface}" + "\t_" * 8)
            for member in members:
                count += 1
                form, lemma, upos, features, head = member.split("/")
                rows.append(f"{count}\t{form}\t{lemma}\t{upos}\t_\t{features}\t{head}\t_\t_\tUnsandhied={form}")
        rows.append("")
    return "\n".join(rows)
