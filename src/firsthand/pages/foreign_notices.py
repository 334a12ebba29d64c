"""How publishers say, in languages besides English, that a work is retracted or in doubt.

`notices.py` decides where on a page such words count. A notice in a language that is not here is missed,
unless the paper has a record at Crossref, PubMed or arXiv.
"""

import re
from typing import NamedTuple


class _Wording(NamedTuple):
    this_work: str
    was_retracted: str  # what follows it
    retracted: str  # the bare word of a stamp or a title
    concern: str


_LANGUAGES = (
    _Wording(
        r"diese[rs]? (?:artikel|beitrag|aufsatz|studie|arbeit|publikation|veröffentlichung|bericht|text)",
        r"(?:wurde|ist){gap}(?:zurückgezogen|widerrufen)",
        r"zurückgezogen(?:er (?:artikel|beitrag))?|widerrufen",
        "ausdruck der besorgnis",
    ),
    _Wording(
        r"(?:ce|cet|cette) (?:article|étude|publication|chapitre|rapport|travail|texte)",
        r"(?:a été|est){gap}(?:rétracté|retiré)e?|a fait l[’']objet d[’']une rétractation",
        r"(?:article )?(?:rétracté|retiré)e?",
        "(?:expression|avis) de (?:préoccupation|réserves?)",
    ),
    _Wording(
        r"(?:est[ea]|el presente) (?:artículo|estudio|trabajo|publicación|capítulo|informe|manuscrito)",
        r"(?:ha sido|fue|está){gap}(?:retract|retir)ad[oa]",
        r"(?:artículo )?(?:retract|retir)ado",
        "expresión de preocupación",
    ),
    _Wording(
        r"(?:es[ts][ea]|o presente) (?:artigo|estudo|trabalho|publicação|capítulo|relatório|manuscrito)",
        r"(?:foi|está){gap}(?:retrac?t|retir)ad[oa]",
        r"(?:artigo )?(?:retrac?t|retir)ado",
        "(?:expressão|manifestação) de preocupação",
    ),
    _Wording(
        r"quest(?:[oa] |[’'])(?:articolo|studio|lavoro|pubblicazione|capitolo|rapporto)",
        r"è stat[oa]{gap}(?:ritratt|ritir)at[oa]",
        r"(?:articolo )?(?:ritratt|ritir)ato",
        "espressione di preoccupazione",
    ),
    _Wording(
        r"(?:dit|deze) (?:artikel|studie|onderzoek|publicatie|rapport)",
        r"(?:is|werd){gap}(?:ingetrokken|teruggetrokken)",
        "ingetrokken|teruggetrokken",
        "uiting van bezorgdheid",
    ),
    _Wording(
        r"(?:denna|denne|den här) (?:artik\w+|studie\w?|rapport\w*)",
        r"(?:har|är|er){gap}(?:dragits tillbaka|tillbakadragen|trukket tilba[kg]e)",
        "tillbakadragen|trukket tilba[kg]e",
        "",
    ),
    _Wording(
        r"(?:(?:ten|ta|niniejsz[ya]) )?(?:artykuł|praca|publikacja)",
        r"został[a]?{gap}wycofan[ya]",
        "(?:artykuł )?wycofany",
        "",
    ),
    _Wording(
        r"(?:(?:эта|данная|настоящая|ця) )?(?:статья|публикация|работа|стаття)",
        r"(?:(?:была|була){gap})?(?:отозвана|ретрагирована|відкликана)",
        "(?:статья )?(?:отозван|ретрагирован)[ао]|відкликано",
        "выражение обеспокоенности",
    ),
    _Wording(
        r"bu (?:makale|çalışma|yayın)",
        r"(?:{gap})?geri çekil(?:miştir|di)",
        r"geri çekil(?:di|en makale)",
        "",
    ),
    _Wording(r"(?:artikel|makalah) ini", r"(?:telah|sudah){gap}(?:ditarik|dicabut)", "ditarik|dicabut", ""),
    _Wording(
        r"[本该該此这這]篇?(?:[论論]文|文章|文|研究|稿件)",
        r"[^。“”]{0,40}?(?:已|被|予以)[^。“”]{0,12}?撤[稿回销銷]",
        "已?撤稿|已撤回",
        "[关關]注[声聲]明",
    ),
    _Wording(
        r"(?:本|この)(?:論文|記事|研究|稿)",
        r"は[^。「」]{0,40}?(?:撤回され|撤回(?:いた)?し|取り下げられ)(?:ました|た|ています)",
        "撤回(?:論文|済み)?|論文撤回",
        "懸念表明",
    ),
    _Wording(
        r"(?:이|본) (?:논문|기사|연구)",
        r"[은는][^.“”]{0,40}?철회(?:되었|됐)\w+",
        "철회됨?|(?:논문|게재) ?철회",
        "우려 표명",
    ),
)
_NOT = (
    r"\b(?:nicht|nie|kein\w*|ne|pas|jamais|nunca|não|non|niet|nooit|inte|ikke|не|tidak)\b"
    r"|[未没沒不]"
)
_GAP = r" (?:[\w.’'()-]{1,30} ){0,10}?"  # such as "am 3. Mai von den Autoren"
_LABEL = r"\W{0,3}(?:[\w’' ]{2,30}[:：.!】–—-] ?)?"
_STATEMENT = re.compile(
    _LABEL
    + "(?P<said>"
    + "|".join(f"{each.this_work} ?(?:{each.was_retracted.replace('{gap}', _GAP)})" for each in _LANGUAGES)
    + r")(?![a-zа-я]|[^.。!]{0,200}[?？])",
    re.IGNORECASE,
)

RETRACTED = "|".join(each.retracted for each in _LANGUAGES)
CONCERN = "|".join(each.concern for each in _LANGUAGES if each.concern)
_STAMPED = re.compile(rf"([\[【])?({RETRACTED})(?(1)[\]】]|\s?[:：])", re.IGNORECASE)


def is_stamped(title: str) -> bool:
    """A headline may open with the same word, so it must be bracketed, in capitals, or name the article."""
    found = _STAMPED.match(title)
    return found is not None and bool(found[1] or found[2].isupper() or " " in found[2])


def says_retracted(line: str) -> bool:
    """Whether the line opens by saying that this very work was retracted or withdrawn."""
    found = _STATEMENT.match(line)
    return found is not None and not re.search(_NOT, found["said"], re.IGNORECASE)
