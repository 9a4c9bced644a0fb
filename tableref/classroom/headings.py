"""What the words at the top of a class list mean, in English and six other languages."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Literal

Part = Literal["first", "last", "name", "whole", "whole, surname first"]


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


FIRST = _words("first firstname fname given forename prenom vorname rufname voornaam roepnaam")
LAST = _words(
    "last lastname lname family surname apellido apelido nachname familienname sobrenome cognome "
    "achternaam tussenvoegsel famille"
)
NAME = _words("name nombre nom nome naam full fullname display displayname completo complet")
PUPIL = _words(
    "student pupil child children learner alumno alumna estudiante eleve schuler schulerin aluno "
    "alunno studente leerling"
)
SECOND_BEST = ("legal", "preferred", "chosen", "known", "nickname")  # Beside a plain "First Name".
FILLERS = _words("of the and as s y e et und en de del do l primer segundo paterno materno mi")
OF_A_NAME = FIRST.union(LAST, NAME, PUPIL, SECOND_BEST, ("middle",))
KINSHIP = _words("relationship relation")
ADULTS = KINSHIP | _words("parent guardian carer mother father contact")
STATUS = _words("role status")
NOT_ENROLLED = ADULTS | _words(
    "teacher staff aide administrator relative tobedeleted withdrawn inactive left transferred"
)
VOCABULARY = OF_A_NAME.union(
    NOT_ENROLLED,
    _words("id no number email phone address gender age user username player member attendance"),
    _words("class grade year room roster register list school group table boy girl point total"),
)
# Matched against a line's `words`.
NOT_A_PUPIL = re.compile(
    r"(due )?dates?|(max(imum)? )?point( possible)?|(class |grand |sub ?)?(averages?|total)"
    r"|total (student|pupil)|mean|median|sum|count|test student|student test|page( of)?"
    r"|(printed|generated|exported)\b.*|boy|girl|(class|grade|year|room|group|table)( \w)?"
)
TITLE = re.compile(
    r"\b(class|grade|year|period|room|roster|register|school|group|(name|student|pupil) list)\b"
    r"|\b(students|pupils|children)\b|\d{4}|^\d+[a-z]{1,2}\b",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Heading:
    part: Part
    pupils: bool  # It says that the name is the pupil's.
    rank: int  # The lowest is preferred.


def words(cell: str) -> list[str]:
    """Small, singular and without accents: "Élèves' FirstNames" is eleve, first, name."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKD", cell[:200]))
    plain = "".join(c for c in spaced if not unicodedata.combining(c)).casefold()
    found = re.findall(r"[^\W\d_]+", plain)
    return [word[:-1] if word.endswith("s") and word[:-1] in VOCABULARY else word for word in found]


def only(cell: str, vocabulary: frozenset[str]) -> bool:
    found = set(words(cell)) - FILLERS
    return bool(found) and found <= vocabulary


def heading(cell: str) -> Heading | None:
    """None unless every word is about a pupil's name, unlike "Parent name" or "Student #"."""
    if "#" in cell or not only(cell, OF_A_NAME):
        return None
    found = words(cell)
    numbered = re.search(r"\d", cell) and LAST.isdisjoint(found)  # "Pupil 1", not "Apellido 1".
    if numbered or ("middle" in found and FIRST.isdisjoint(found)):
        return None
    # In "last name" the word "name" adds nothing, but in "nombre y apellidos" it is a part.
    text = re.sub(r"\b(first|given|last|family) name|nom de (famille)", r"\1\2", " ".join(found))
    parts: list[Part] = [
        "first" if word in FIRST else "last" if word in LAST else "name"
        for word in text.split()
        if word in FIRST | LAST | NAME
    ]
    if {"first", "last"} <= set(parts):
        parts = [part for part in parts if part != "name"]
    part: Part = parts[0] if parts else "name"
    if len(set(parts)) > 1:
        part = "whole, surname first" if part == "last" or parts[-1] == "first" else "whole"
    rank = max((n for n, word in enumerate(SECOND_BEST, 1) if word in found), default=0)
    return Heading(part, not PUPIL.isdisjoint(found), rank)
