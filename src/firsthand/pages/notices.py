"""What a page says of its own state: missing, parked, walled off, only an abstract, or retracted.

Words decide only on a page with little else to read, so that an article about any of these is not one.

A story about a retraction uses the same words, so they count only where a publisher would put them.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from lxml.html import HtmlElement

from firsthand.pages import foreign_notices
from firsthand.pages.metadata import MetaTags, url_date
from firsthand.pages.page import Fetch, Page
from firsthand.pages.paragraphs import Paragraph

_ONE_SENTENCE_LENGTH = 200
_NOTICE_LENGTH = 700
_TEASER_LENGTH = 1800
_ABSTRACT_LENGTH = 6000


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


# A whole heading, or a whole part of a title.
_MISSING_HEADING = _any(
    r"(?:(?:oops|sorry|error|fehler|erreur|errore|erro|http|404)\W*)*"
    r"(?:404(?: error| page)?|(?:(?:the|this|that) )?(?:(?:page|file|article|content|post|doi) )?"
    r"(?:not found|(?:can[’']?t|cannot|could not) be found|does(?: not|n[’']t) exist)|nothing found"
    r"|(?:seite )?nicht gefunden|page (?:non trouvée|introuvable)|página (?:no|não) encontrada"
    r"|pagina (?:non trovata|niet gevonden)|sidan (?:hittades inte|kunde inte hittas)|nie znaleziono strony"
    r"|страница не найдена|页面(?:不存在|未找到)|找不到(?:页面|網頁)|ページが見つかりません(?:でした)?"
    r"|페이지를 찾을 수 없습니다)(?:\W*(?:error )?404)?\W*"
)
_DOCUMENT = (
    "(?:web ?)?page|article|story|post|content|report|document|publication|file|resource|item|link|url|video"
    "|release|record|entry|listing|posting|dataset|paper|notice|information"
)
# What the visitor came for, and then that it is gone.
_SOUGHT = (
    r"(?:\b(?:the|what) (?:[\w-]+ ){0,3}you(?:[’']re|[’']ve| are| were| have)? "
    r"(?:requested|asked for|followed|wanted|(?:look|search)(?:ing|ed) for|tr(?:ying|ied) to \w+)"
    rf"|\b(?:this|that|the requested) (?:\w+ )?(?:{_DOCUMENT})|\bthe (?:page|content|link|url))"
)
_GONE = (
    r"(?:(?:is|are) )?no longer (?:available|exists?|online|here|accessible|published|active|hosted)"
    r"|(?:has|have|was|is)(?: \w+){0,2} (?:removed|deleted|taken (?:down|offline)|unpublished|retired|expired"
    r"|moved|gone|unavailable)|has expired|(?:is not|isn[’']t) (?:available|here)|does(?: not|n[’']t) exist"
    r"|(?:can ?not|can[’']t|could not|couldn[’']t|can no longer) be (?:found|located|accessed)|was not found"
)
_MISSING_SENTENCE = _any(
    rf"{_SOUGHT} (?:{_GONE})",
    r"you (?:requested|asked for|(?:are|were) looking for) (?:has been|was) (?:withdrawn|archived)",
    rf"we(?: have|[’']ve)? (?:removed|deleted|taken down|no longer (?:host|publish)) this (?:{_DOCUMENT})",
    r"(?:seite|artikel|beitrag|inhalt|dokument) (?:\w+ ){1,3}nicht mehr (?:verfügbar|vorhanden|abrufbar)",
    r"(?:page|article|contenu|document) (?:\w+ )?n[’'](?:est plus disponible|existe plus)",
    r"(?:página|artículo|contenido|documento) (?:\w+ )?ya no (?:está disponible|existe)",
    r"(?:page|article|url) (?:that )?you(?:[’']re| are| were| have)? (?:looking for|requested|trying to \w+)"
    r".{0,30}(?:not|n[’']t|no longer|removed|moved)",
    r"(?:can[’']?t|cannot|could(?: not|n[’']t)) (?:seem to )?find th(?:e|at|is) (?:page|article|story|post)",
    r"requested (?:url|page) .{0,200}(?:not (?:be )?found|does not exist)",
    "the page may have been (?:removed|moved|deleted)",
    r"seite (?:\w+ ){1,3}nicht gefunden|seite existiert (?:leider )?nicht",
    r"page (?:que vous \w+|demandée) (?:n[’']existe|est introuvable)|página que buscas? no existe",
    "お探しのページ.{0,10}見つかり|访问的页面不存在",
)
_QUOTED = re.compile(r'["“][^"“”\n]{1,200}["”]')
_EXPLAINS = _any(
    r"\b(?:404|410|error|message|status|code)\b[^.\n]{0,60}"
    r"\b(?:means|indicates|occurs|appears|happens|is (?:returned|sent|shown|an? (?:HTTP|status|standard)))\b"
)
_APOLOGY = _any(r"sorry|oops|home ?page|go back|search|leider|startseite|désolé|accueil|lo sentimos")
# What the vendors' challenge pages load, and the pages behind them do not.
_CHALLENGE = _any(
    r"anubis_challenge|/\.within\.website/x/cmd/anubis/|window\.gokuProps|_cf_chl_opt|cf-browser-verification",
    r"captcha-delivery\.com|^px-captcha$|/recaptcha/challengepage|ddos-guard/js-challenge|/_fs-ch-|bm-verify",
)
_ROBOT_CHECK = "a check for robots stands in front of the page"
_PARKED = _any(
    r"(?:this|the) domain(?: name)?(?: \S+)? (?:(?:is|may be) (?:for sale|parked)|has expired)",
    "buy this domain|diese domain (?:steht zum verkauf|kaufen)|domaine est à vendre|dominio está en venta",
)
_WALLS = {
    _ROBOT_CHECK: _any(
        r"^(?:just a moment|attention required|access denied|(?:403 )?forbidden|client challenge)\W*(?:\||$)",
        "^(?:pardon our interruption|too many requests|access to this page has been denied)",
        "the requested url was rejected|security checkpoint$|verifying your browser",
        r"checking (?:your browser|if the site connection)|are"
        r" you a (?:robot|human)|you[’']re not a (?:ro)?bot",
        r"(?:verify(?:ing)?|confirm|prove) (?:that )?you(?: are|[’']re) (?:a )?(?:human|not a robot)",
        "unusual (?:traffic|activity) from your|incapsula incident|complete the (?:security check|captcha)",
        r"^(?:human|bot|browser|security) (?:verification|check)\W*$|(?:you are|you[’']re) not a (?:ro)?bot",
        "you have been blocked|disable any ad ?blocker|kein roboter",
    ),
    "the page asks for JavaScript or cookies before it shows anything": _any(
        r"(?:please|must|need to) (?:enable|turn on) (?:javascript|js|cookies)|enable javascript and cookies",
        r"(?:javascript|cookies) (?:is|are|must be) (?:required|disabled|enabled|not"
        r" available) ?(?:\.|in|to|$)",
        "^before you continue|accept (?:all )?cookies to"
        " continue|bitte aktivieren sie (?:javascript|cookies)",
    ),
}
_SIGN_IN_HEADING = _any(r"(?:please )?(?:sign|log)[ -]?in(?: to [\w ]{3,30}| required)?\W*")
_MAINTENANCE = _any(r"site is (?:currently )?(?:down for|under(?:going)?) (?:\w+ )?maintenance")
_PAYWALL = _any(
    r"\b(?:subscribe|sign in|log ?in|register)(?: now)? to continue\b",
    r"(?:subscribe|sign in|log ?in|register|account)(?: \w+){0,4} to (?:continue|keep) reading",
    r"(?:subscribe|sign in|log ?in)(?: now)? to (?:read|unlock|view)"
    r" (?:the|this) (?:full|rest|article|story)",
    r"to (?:continue|keep) reading(?: this \w+)?,? (?:please )?(?:subscribe|sign in|log ?in|register)",
    r"(?:article|story|post|content) is (?:only )?(?:for|available"
    r" to|reserved for) (?:\w+ )?(?:subscr|members)",
    "you(?: have|[’']ve) reached your (?:free |monthly )*(?:article )?limit",
    "réservée? aux abonnés|(?:nur|exklusiv) für abonnenten|exclusivo para suscriptores",
)
_ABSTRACT_SITE = _any(
    r"//(?:\w+\.)?arxiv\.org/abs/|//pubmed\.ncbi\.nlm\.nih\.gov/\d|ncbi\.nlm\.nih\.gov/pubmed/\d"
)
_ABSTRACT_HEADING = re.compile(r"^(?:abstract|summary)\b", re.IGNORECASE | re.MULTILINE)
_BODY_HEADING = re.compile(r"^(?:\d\.? ?)?(?:introduction|discussion|main)$", re.IGNORECASE | re.MULTILINE)


def is_abstract_only(page: Page, declared: MetaTags) -> bool:
    if _ABSTRACT_SITE.search(page.url):
        return True
    if not (page.doi or declared.meta("citation_title")):
        return False
    has_abstract = declared.meta("citation_abstract") or _ABSTRACT_HEADING.search(
        f"{page.text}\n{page.other_text}"
    )
    limit = _ABSTRACT_LENGTH // 2 if _BODY_HEADING.search(page.text) else _ABSTRACT_LENGTH
    return bool(has_abstract) and len(page.text) < limit


def has_challenge(tree: HtmlElement) -> bool:
    """Only scripts and ids are searched, since an article may print the same names."""
    return any(map(_CHALLENGE.search, tree.xpath("//script/text() | //script/@src | //iframe/@src | //@id")))


def with_state(page: Page, markup: str, declared: MetaTags, *, is_challenge: bool) -> Page:
    """A notice's words are dropped, so that no claim is judged against them. A paywall's teaser is kept."""
    if page.abstract_only and page.text and (page.doi or declared.meta("citation_title")):
        return page
    if is_challenge and len(page.text) < _TEASER_LENGTH and not declared.works:
        return Page(page.url, Fetch.BLOCKED, _ROBOT_CHECK)
    # A date in the address says nothing of what was served there.
    is_article = bool(page.published) and (page.published != url_date(page.url) or bool(declared.works))
    is_shell = "<script" in markup.lower() and len(page.text + page.other_text) < 150
    if notice := notice_in(page, is_article=is_article):
        if (
            is_shell
            and "JavaScript" in notice[1]
            and re.search("(?i)to run this app", page.text + page.other_text)
        ):
            return Page(page.url, Fetch.OK, "the page has no text without JavaScript", title=page.title)
        return Page(page.url, *notice, retracted=page.retracted)
    is_paid = [value.lower() for value in declared.linked("isAccessibleForFree")] == ["false"]
    has_gate = len(page.text) < _TEASER_LENGTH and _PAYWALL.search(f"{page.text}\n{page.other_text}")
    if has_gate or (is_paid and len(page.text) < _NOTICE_LENGTH):
        return replace(page, fetch=Fetch.BLOCKED, reason="a paywall or login shows only the beginning")
    if is_shell and (not page.text or re.search(r"(?i)\b(?:loading|redirecting)\b", page.text)):
        return replace(page, text="", links=(), reason="the page has no text without JavaScript")
    return page if page.text else replace(page, reason=page.reason or "the page has no main text")


def _is_about_errors(page: Page) -> bool:
    """A help article has the error for its title too, but explains it, or goes on without an apology."""
    prose = [line for line in page.text.splitlines() if line.endswith(".")]
    goes_on = sum(map(len, prose)) > _NOTICE_LENGTH // 2 and not _APOLOGY.search(" ".join(prose[:2]))
    return goes_on or _EXPLAINS.search(page.text) is not None


def notice_in(page: Page, *, is_article: bool = False) -> tuple[Fetch, str] | None:
    """The state and reason of a page that is only a notice."""
    is_short = len(page.text) < _NOTICE_LENGTH
    headings = re.split(r" [-|–—·»] |(?<=[Ff]ound): ", page.title)
    if is_short:
        headings += page.text.splitlines()[:2]
    is_missing = any(_MISSING_HEADING.fullmatch(heading) for heading in headings if len(heading) < 80)
    # Beside a short text, the rest may be a footer's or a banner's words.
    words = f"{page.title}\n{page.text}\n{page.other_text[:2000] if len(page.text) < 100 else ''}"
    is_brief = len(page.text) < (_NOTICE_LENGTH // 2 if is_article else _TEASER_LENGTH)
    says_gone = is_brief and _MISSING_SENTENCE.search(_QUOTED.sub("", words))
    if (is_missing and is_brief and (says_gone or not _is_about_errors(page))) or (
        says_gone and is_short and not (is_article and len(page.text) > _ONE_SENTENCE_LENGTH)
    ):
        return Fetch.SOFT_404, "the page says that it was not found"
    if not is_short or is_article:
        return None
    if _PARKED.search(words):
        return Fetch.SOFT_404, "the domain is parked or for sale"
    if _MAINTENANCE.search(words):
        return Fetch.UNREACHABLE, "the site is down for maintenance"
    if _SIGN_IN_HEADING.fullmatch(headings[0]):
        return Fetch.BLOCKED, "a login form stands in front of the page"
    lines = words.splitlines()
    return next(((Fetch.BLOCKED, why) for why, wall in _WALLS.items() if any(map(wall.search, lines))), None)


_TITLED = re.compile(r"\[?(?:retracted|withdrawn)(?: article| paper| chapter)?(?: ?:|\])", re.IGNORECASE)
_NOTICE_TITLE = re.compile(
    r"(?:editorial |notice of |statement of )?(?:retraction|withdrawal|expression of concern)"
    r"(?: note| notice| statement)?(?: ?[:.–—-]|$| (?:to|for|regarding)\b)",
    re.IGNORECASE,
)
_WORK = (
    r"this (?:\w+ )?(?:article|paper|manuscript|preprint|submission|chapter|publication|study|work|report"
    r"|review|story|post)"
)
_LABEL = r"\W{0,3}(?:[\w’' ]{3,30}[:.!–—-] ?)?(?:\d{1,2} \w+ \d{4}\W{1,3})?"  # such as "Editor's note: "
_SENTENCE = r"[^.“\"]{0,200}?"
_UNDONE = r"(?:retracted|withdrawn)\b"
_CONCERN = r"(?:editorial )?expression of concern"
_RETRACTED = re.compile(
    rf"{_LABEL}(?:(?:a newer version of )?{_WORK}(?:,[^.]{{0,300}}?,)?"
    rf" (?:has (?:\w+ )?been|was|is) (?:\w+ )?{_UNDONE}"
    rf"|{_SENTENCE}(?<!not )(?<!to )\b(?:retract(?:s|ed|ing)?|withdraw[sn]?|withdrew)"
    rf" (?:{_WORK}|their manuscript)"
    rf"|an? retraction(?: note| notice)? (?:to|of|for) {_WORK} (?:was|has been))",
    re.IGNORECASE,
)
_CONCERNED = re.compile(
    rf"{_LABEL}(?:{_WORK} (?:has|is|carries)(?: (?!not?\b)\w+){{0,4}} {_CONCERN}"
    rf"|{_SENTENCE}\b(?:an|this) {_CONCERN}(?: (?!not\b)\w+){{0,4}} (?:to|for|about|on|regarding) {_WORK}"
    rf"|{_SENTENCE}\bissues? this {_CONCERN})",
    re.IGNORECASE,
)
_RETRACTED_STAMP = re.compile(
    r"\W*(?:(?:retracted|withdrawn)(?: article| paper| publication| preprint)?"
    rf"|(?:article|paper) (?:retracted|withdrawn)|retraction in|{foreign_notices.RETRACTED})"
    r"\W*(?:see the retraction notice\W*)?",
    re.IGNORECASE,
)
_CONCERN_STAMP = re.compile(
    rf"\W*(?:{_CONCERN}(?: in)?|{foreign_notices.CONCERN})\W*(?:see the {_CONCERN}\W*)?", re.IGNORECASE
)
_OF_ITSELF = re.compile(  # too plain to be about another work, wherever on a paper's page it stands
    r"\W{0,3}(?:this (?:article|paper|preprint|manuscript) has been"
    r"|(?:retraction|expression of concern) in:?$"
    r"|an? (?:retraction|(?:editorial )?expression of concern) (?:to|for) this article)",
    re.IGNORECASE,
)
_PROSE_LENGTH = 60


def has_retracted_title(title: str) -> bool:
    """A notice or a news story about a retraction is not itself retracted."""
    return _TITLED.match(title) is not None or foreign_notices.is_stamped(title)


def with_notices(page: Page, paragraphs: Sequence[Paragraph], *, is_paper: bool) -> Page:
    """A bare stamp, such as "Retracted", counts only on a paper's page."""
    if _NOTICE_TITLE.match(page.title):
        return page
    lines = list(_where_notices_stand(paragraphs, is_paper=is_paper))

    def is_said(statement: re.Pattern[str], stamp: re.Pattern[str]) -> bool:
        return any(statement.match(line) or (is_paper and stamp.fullmatch(line)) for line in lines)

    return replace(
        page,
        retracted=is_said(_RETRACTED, _RETRACTED_STAMP) or any(map(foreign_notices.says_retracted, lines)),
        expression_of_concern=is_said(_CONCERNED, _CONCERN_STAMP),
    )


def _where_notices_stand(paragraphs: Sequence[Paragraph], *, is_paper: bool) -> Iterator[str]:
    """Above the work's first sentence, or in a banner. What the page quotes is about another work."""
    at_top, is_introduced = True, False
    for paragraph in paragraphs:
        text = paragraph.text[:600]
        is_own = not (paragraph.place.is_foreign or is_introduced or text.startswith(tuple("\"“‘'«„「")))
        if is_own and (at_top or paragraph.place.is_banner or (is_paper and _OF_ITSELF.match(text))):
            yield text
        is_long = len(text) > (_PROSE_LENGTH // 3 if "。" in text else _PROSE_LENGTH)
        is_prose = not (paragraph.apart or paragraph.is_heading) and is_long
        is_introduced = is_prose and paragraph.text.endswith(":")
        at_top &= not (is_prose and paragraph.text.endswith(tuple('.!?:"”。')))
