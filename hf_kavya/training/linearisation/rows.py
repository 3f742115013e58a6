"""The rows of the paper's Table 1, as systems, with the figures that it reports."""

from dataclasses import dataclass

from hf_kavya.training.linearisation.recipe import System


@dataclass(frozen=True)
class TableRow:
    label: str
    system: System
    # BLEU, τ and perfect match.
    published: tuple[float | None, float | None, float | None]


def table_1a(full: System) -> list[list[TableRow]]:
    """For each model, rows that each add one thing to the row above."""
    plain = full.changed(prose=False, dme=False, source="random", self_attention=False)
    additions: list[tuple[str, dict[str, object]]] = [
        ("+ prose", {"prose": True}),
        ("+ DME", {"dme": True}),
        ("+ SAWO", {"source": "sawo"}),
        ("+ self-attention", {"self_attention": True}),
    ]

    def ladder(name: str, system: System, *published: tuple[float, float, float]) -> list[TableRow]:
        rows = [TableRow(name, system, published[0])]
        for (label, change), figures in zip(additions, published[1:], strict=False):
            rows.append(TableRow(f"{name} {label}", rows[-1].system.changed(**change), figures))
        return rows

    return [
        ladder("LinLSTM", plain.changed(model="lin-lstm", hypotheses=1), (35.51, 61.47, 8.22), (31.39, 58.86, 7.14)),
        ladder(
            "BSO",
            plain.changed(model="bso"),
            (29.16, 58.62, 7.61),
            (41.22, 65.38, 12.97),
            (44.29, 68.45, 19.69),
            (52.37, 72.89, 24.56),
        ),
        ladder(
            "kāvya guru",
            plain.changed(model="convs2s"),
            (31.55, 59.27, 8.62),
            (42.91, 66.82, 13.52),
            (48.33, 70.8, 20.21),
            (54.49, 74.32, 25.72),
            (55.26, 75.58, 26.08),
        ),
    ]


def table_1b(full: System) -> list[TableRow]:
    published = {1: (48.26, 71.14, 20.15), 5: (53.74, 74.15, 25.02), 10: (55.26, 75.58, 26.08)}
    return [TableRow(f"k = {k}", full.changed(hypotheses=k), figures) for k, figures in published.items()]


def table_1c(full: System) -> list[TableRow]:
    published = {"IAST": (53.46, 73.64, 23.73), "SLP1": (53.91, 73.79, 24.16), "syllable": (55.26, 75.58, 26.08)}
    return [TableRow(name, full.changed(encoding=name.lower()), figures) for name, figures in published.items()]


def sawo_alone(full: System) -> TableRow:
    return TableRow("DME and SAWO alone", full.changed(model="sawo"), (33.8, None, None))


def all_systems(full: System) -> list[System]:
    """Each system that the tables need, once."""
    rows = [sawo_alone(full), *(row for ladder in table_1a(full) for row in ladder), *table_1b(full), *table_1c(full)]
    return list({row.system.name: row.system for row in rows}.values())
