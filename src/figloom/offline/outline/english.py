"""The word lists of english.toml."""

import re
import tomllib
from importlib.resources import files

_LISTS: dict[str, dict[str, str]] = tomllib.loads(
    files(__package__).joinpath("english.toml").read_text(encoding="utf-8")
)


def _words(name: str) -> frozenset[str]:
    return frozenset(_LISTS["words"][name].split())


def _classes(table: str) -> dict[str, str]:
    """Each word with the first list of the table that holds it."""
    return {word: name for name, words in reversed(_LISTS[table].items()) for word in words.split()}


def _third_person(verb: str) -> str:
    return re.sub(r"(?<=[^aeiou])y$", "ie", verb) + ("es" if verb.endswith("s") else "s")


def _participle(verb: str) -> str:
    regular = re.sub(r"(?<=[^aeiou])y$", "i", verb).removesuffix("e") + "ed"
    return _LISTS["participles"].get(verb, regular)


DETERMINERS = _words("determiners")
ADVERBS = _words("adverbs")
SMALL = DETERMINERS | ADVERBS | _words("small")
DOUBTS = _words("doubts")
ASIDES = _words("asides")
COLLECTIVES = _words("collectives")
PLAIN = _words("plain")
FILLERS = _words("fillers")
ABSTRACT = _words("abstract")
VAGUE = _words("vague")
BACKGROUND = _words("background")
UNTITLED = _words("untitled")
ROLES = _classes("roles")
ACTING_ROLES = frozenset({"encoder", "decoder", "model", "module", "gate"})
SENSES = _classes("verbs")
"""What each verb says about flow."""
THIRD_PERSONS = {_third_person(verb): verb for verb in SENSES}
PARTICIPLES = {_participle(verb): verb for verb in SENSES}


def singular(word: str) -> str:
    """In lower case."""
    if re.fullmatch(r"\w*[A-Z]s", word):
        return word[:-1].lower()
    if word.isupper() or word.lower() in PLAIN:
        return word.lower()
    word = re.sub(r"(?<=[^aeiou])ies$", "y", word.lower())
    word = {"matrices": "matrix", "caches": "cache"}.get(word, word)
    return re.sub(r"(?:(?<=ss|ch|sh)|(?<=x))es$|(?<=\w[^sui])s$", "", word)


def is_plural(word: str) -> bool:
    return singular(word) != word.lower()


def acting_role(words: str) -> str | None:
    """The role of the last word, if it is that of a component."""
    role = ROLES.get(singular("".join(words.split()[-1:])))
    return role if role in ACTING_ROLES else None


def any_of(words: frozenset[str] | dict[str, str]) -> str:
    """A pattern for one whole word of them."""
    return rf"(?:{'|'.join(map(re.escape, sorted(words)))})(?![\w-])"
