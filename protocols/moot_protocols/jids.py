"""JIDs by the rules of RFC 6122, as slixmpp applies them. Rarer forms that it allows are refused.

Judging a record must not wait for slixmpp to load, so the rules are written again here.
"""

import re
import stringprep
import unicodedata
from ipaddress import IPv6Address

_PROHIBITED = (
    stringprep.in_table_a1,
    stringprep.in_table_c11_c12,
    stringprep.in_table_c21_c22,
    stringprep.in_table_c3,
    stringprep.in_table_c4,
    stringprep.in_table_c5,
    stringprep.in_table_c6,
    stringprep.in_table_c7,
    stringprep.in_table_c8,
    stringprep.in_table_c9,
)
_NOT_IN_DOMAINS = re.compile(r"[\u0660-\u0669\u115f\u1160\u200c\u200d]")
"""Arabic digits, Hangul fillers and joiners, which IDNA allows only in some places or none."""


def bare_jid(text: str) -> str:
    """An account's address as its server will give it."""
    name, _, domain = text.strip().partition("/")[0].partition("@")
    try:
        if not (0 < len(name) < 256 and 0 < len(domain) < 256):
            raise ValueError("it needs a name and a domain, each of at most 255 characters")
        return f"{_name(name)}@{_domain(domain)}"
    except ValueError as error:
        raise ValueError(f'"{text}" is not a JID, such as ann@example.org: {error}') from None


def _name(text: str) -> str:
    name = _prepared(text)
    if found := re.search("""["&'/:<>@]""", name):
        raise ValueError(f"a name cannot hold {found[0]}")
    if not 0 < len(name.encode()) < 1024:
        raise ValueError("its name is empty or too long")
    return name


def _domain(text: str) -> str:
    if re.fullmatch(r"(\[.*\]|[^:]*):[0-9]+", text):
        raise ValueError("a domain has no port; give that with --server when logging in")
    if text.endswith("."):
        raise ValueError("leave out the final dot")
    if re.fullmatch(r"\[[0-9a-f:.]+\]", text):
        IPv6Address(text[1:-1])
        return text
    domain = _prepared(text)
    try:
        encoded = domain.encode("idna")
        shown = encoded.decode("idna")
    except UnicodeError:
        raise ValueError("its domain is not a host name") from None
    # The parts are decoded for checking only: a server tells "xn--" names from what they encode.
    parts = shown.split(".")
    if (
        len(encoded) > 253
        or len(parts) != text.count(".") + 1
        or not all(map(_is_label, parts))
        or ("xn--" in domain and not text.isascii())
        or _NOT_IN_DOMAINS.search(text + shown)
    ):
        raise ValueError("its domain is not a host name")
    if any(map(_is_right_to_left, shown)) and not all(
        _is_right_to_left(part[0]) and _is_right_to_left(part[-1]) for part in parts
    ):
        raise ValueError("its domain mixes directions of writing")
    return domain


def _is_label(part: str) -> bool:
    kinds = [unicodedata.category(letter)[0] for letter in part if letter not in "-_"]
    return (
        bool(part)
        and "-" not in (part[0], part[-1])
        and part[2:4] != "--"
        and kinds[:1] != ["M"]
        and set(kinds) <= set("LMN")
        and part == part.lower()
    )


def _prepared(text: str) -> str:
    """Stringprep (RFC 3454): fold the case, then compose, then check."""
    if re.fullmatch("[!-~]*", text):
        return text.lower()
    prepared = unicodedata.normalize("NFKC", "".join(map(_folded, text)))
    for letter in (*filter(stringprep.in_table_a1, text), *prepared):
        if any(prohibits(letter) for prohibits in _PROHIBITED):
            raise ValueError(f"it cannot hold the character U+{ord(letter):04X}")
    if any(map(_is_right_to_left, prepared)) and (
        any(unicodedata.bidirectional(letter) == "L" for letter in prepared)
        or not (_is_right_to_left(prepared[0]) and _is_right_to_left(prepared[-1]))
    ):
        raise ValueError("it mixes directions of writing")
    return prepared


def _folded(letter: str) -> str:
    if stringprep.in_table_b1(letter):
        return ""
    # Python folds by today's Unicode, and so to some letters that stringprep's version lacks.
    folded = stringprep.map_table_b2(letter)
    return letter if any(map(stringprep.in_table_a1, folded)) else folded


def _is_right_to_left(letter: str) -> bool:
    return unicodedata.bidirectional(letter) in ("R", "AL")
