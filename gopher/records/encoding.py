"""From a record's bytes to its text, whatever it says of its encoding."""

import contextlib
import re

_SAMPLE = 2**20  # bytes that an encoding is guessed from

_DECLARED = re.compile(rb"(?<![A-Z])CA\s*\[\s*([\w-]{1,30})\s*\]")
# Windows programs name these encodings and write their supersets.
_SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "shift_jis": "cp932", "euc-kr": "cp949"}
EASTERN = ["utf_16", "gb18030", "cp932", "cp949"]
USUAL = ["cp1252", "cp1251", *EASTERN, "big5", "euc_jp"]
_PROPERTY = re.compile(r"\[(?:[^\\\[\]]++|\\.)*+\](?=\s*+(?:[;()\[]|[A-Z]++\[))", re.DOTALL)


def decode(data: bytes, likely: list[str] = USUAL) -> str:
    """Decoding comes before parsing, since a character's last byte may look like `\\` or `]`."""
    declared = match[1].decode().lower() if (match := _DECLARED.search(data)) else "utf-8"
    declared = _SUPERSETS.get(declared, declared)
    # Editors that save as UTF-8 often leave an old CA in place; but ISO 2022 is all 7-bit.
    for encoding in (declared if "2022" in declared else "utf-8-sig", declared):
        with contextlib.suppress(UnicodeError, LookupError):
            return data.decode(encoding)
    # Servers cut names and comments to a number of bytes, even in the middle of a character.
    text = data.decode("utf-8", "replace")
    if 3 * text.count("\ufffd") <= len(text) - len(text.encode("ascii", "ignore")):
        return text
    from charset_normalizer import from_bytes

    sample = data
    if len(data) > _SAMPLE:  # from the node of the first byte that is not ASCII
        start = max(data.rfind(b";", 0, len(data) - len(data.lstrip(bytes(range(128))))), 0)
        sample = data[start : start + _SAMPLE].rpartition(b";")[0]
    guesses = [guess.encoding for guess in from_bytes(sample, cp_isolation=likely, threshold=1)]
    # A wrong guess can swallow a bracket, and a move with it, so the grammar has the last word.
    values = {}
    for encoding in (*guesses, "latin-1", declared):
        with contextlib.suppress(UnicodeError, LookupError):
            values[encoding] = len(_PROPERTY.findall(sample.decode(encoding, "replace")))
    return data.decode(max(values, key=values.__getitem__), "replace")
