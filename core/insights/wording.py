"""Reducing a target's wording to what it names."""

import re

_DETERMINERS = """
the a an my our your their his her its this that these those all some any
el la los las un una unos unas mi mis nuestro nuestra su sus este esta els le les une des du mon ma
mes notre nos votre leur ce cet cette der die das dem den ein eine einen unser unsere mein meine
il lo gli uno o os as um uma de het een en et ei ett det denne dette min mitt vår vårt vores
"""
_PRONOUNS = """
i me you he him she her it we us they them this that these those which who one ones everything
something anything nothing everyone everybody all thing things 's
jeg du han hun hon den det vi dere de dem denne dette disse alt allt man noe jag detta
ich er sie es wir ihr das dies alles yo tú él ella ellos ellas esto eso todo lo tot
je tu il elle nous vous ils elles ce cela ça tout ele ela isso tudo tutto het hij zij
我 你 他 她 它 我们 他们 这 那 这个 一切 これ それ 彼 هو هي هذا هذه он она оно они это всё
"""
_LEADING = re.compile(rf"(?:(?:{'|'.join(_DETERMINERS.split())}) |[ld]['’] ?)+(?=\w)")
_NO_TOPIC = frozenset(_PRONOUNS.split())


def bare(term: str) -> str | None:
    """The term without articles, or None if it names no topic, as a pronoun does not."""
    if leading := _LEADING.match(term):
        term = term[leading.end() :]
    term = term.strip(" .,;:!?\"'“”«»")
    return None if term in _NO_TOPIC or not re.search(r"[^\W\d]", term) else term


def spelling(term: str) -> str:
    """The same for "leg room", "leg-room" and "legroom", and for "seat" and "seats"."""
    letters = re.sub(r"[\s\-_'’]", "", term)
    return re.sub(r"(?<=\w{2}[^\Ws])s$", "", letters)
