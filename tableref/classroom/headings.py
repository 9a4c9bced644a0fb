"""The words in a class list that are not names, in English and six other languages."""

import re
import unicodedata

FIRST = "first|given|forename|fname|prenom|vorname|voornaam|roepnaam"
LAST = (
    "last|family|surname|lname|apell?ido|(nach|familien)name|sobrenome|cognome|achternaam"
    "|tussenvoegsel"
)
NAME = "name|nombre|nome?|naam"
PUPIL = "student|pupil|child|children|learner|alum?n[oa]|estudiante|eleve|schuler(in)?|leerling"
SECOND_BEST = "preferred|known|nickname"
FILLER = "full|display|legal|completo?|of|and|as|mi|in|[aelsy]|et|d[eo]l?|primer|segundo|[pm]aterno"
OF_A_NAME = f"{FIRST}|{LAST}|{NAME}|{PUPIL}|{SECOND_BEST}|{FILLER}"
ADULT = "parent|guardian|mother|father|contact|relationship|teacher|staff|aide|administrator"
NOT_ENROLLED = f"{ADULT}|tobedeleted|withdrawn|inactive|left|transferred"
HEADING = f"{OF_A_NAME}|{ADULT}|id|number|email|phone|user|who|player|member|list|attendance|kid"
NOT_A_PUPIL = (
    r"(due )?dates?|(max(imum)? )?points( possible)?|(class |grand |sub ?)?(average|total)s?"
    rf"|total ({PUPIL})s|mean|median|sum|count|test student|student test|page( of)?|boys|girls"
    r"|(printed|generated|exported|mrs?|ms|miss) .*|(class|grade|year|room|group|table)( \w)?"
)
TITLE = "class|grade|year|period|room|roster|register|school|group|students|pupils"


def words(cell: str) -> str:
    """Small, and without accents or signs: "Élève_FirstName" is "eleve first name"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKD", cell[:300]))
    plain = "".join(c for c in spaced if not unicodedata.combining(c)).casefold()
    return " ".join(re.findall(r"[^\W\d_]+", plain))


def has(cell: str, kind: str) -> bool:
    return bool(re.search(rf"\b({kind})s?\b", words(cell)))


def only(cell: str, kind: str) -> bool:
    return bool(re.fullmatch(rf"(({kind})s? )+", f"{words(cell)} "))


def parts(cell: str) -> str:
    """What a heading puts in its column, in order: F a first name, L a surname, N a "name".

    It is empty unless every word is about a pupil's name, unlike "Parent name" or "Student #".
    """
    # In "last name" the word "name" adds nothing, but in "nombre y apellidos" it is a part.
    text = re.sub(r"(first|given|last|family) ?names?", r"\1", words(cell))
    text = text.replace("nom de famille", "surname")
    numbered = re.search(r"[\d#]", cell) and not has(text, LAST)  # "Pupil 1", not "Apellido 1".
    if numbered or not only(text, OF_A_NAME) or only(text, FILLER):
        return ""
    kinds = {"F": FIRST, "L": LAST, "N": NAME}
    found = "".join(part for word in text.split() for part in kinds if has(word, kinds[part]))
    return found.replace("N", "") if {"F", "L"} <= set(found) else found or "N"
