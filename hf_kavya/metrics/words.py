"""Lines of output as the words that are scored."""

from hf_kavya.errors import KavyaError
from hf_kavya.text.detect import detect_script
from hf_kavya.text.prose import prose_words


def words_of(lines: list[str], members: bool = False) -> list[list[str]]:
    """Pausal SLP1 words, so that neither the script nor the spelling counts. An unreadable line has none."""
    script = detect_script(lines)

    def read(line: str) -> list[str]:
        try:
            return prose_words(line, script, members)
        except KavyaError:
            return []

    return list(map(read, lines))
