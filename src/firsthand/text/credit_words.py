"""The English vocabulary of attribution, and the news organisations whose name and site are one party."""

from firsthand.text.words import listed


def _words(spellings: str) -> frozenset[str]:
    return frozenset(listed(spellings))


# Names.
_DAYS = "monday tuesday wednesday thursday friday saturday sunday today yesterday tonight"
_MONTHS = """january february march april may june july august september october november december
    jan. feb. aug. sept. oct. nov. dec."""
TIMES = _words(f"{_DAYS} morning evening afternoon night week last this late early")
ARTICLES = _words("a an the both")
COUNTS = _words("two three four five six several multiple")
NEVER_NAMES = ARTICLES | COUNTS | _words(
    f"""{_DAYS} {_MONTHS} i i'm i’m i've i’ve we he she it they you this that these those my our your
    their his her its one another some many most other in on at as by from per but and or so if when
    while after before since according citing via now then there here however meanwhile still yet also
    although though earlier later with for to of what who no not rt update updated breaking exclusive
    source sources amid read despite everyone everybody someone somebody anyone anybody nobody"""
)  # fmt: skip
COMMON = _words(
    """new recent latest last first annual official report study survey paper data news media press web
    internet ai ceo cfo tv company group team city state local national federal inside senior top"""
)
"""Capitalised words that name nobody when they are all that there is."""
TITLES = _words(
    """mr mrs ms dr prof professor sir lord rev canon bishop father ambassador envoy president minister
    secretary senator sen rep gov governor mayor councillor judge sheriff chief commissioner director
    chairman chair ceo cfo gen general col colonel lt maj major capt captain sgt sergeant detective
    inspector officer spokesman spokeswoman spokesperson reporter author analyst editor advisor
    adviser coach"""
)
BODIES = _words(
    """foundation institute institution university college school center centers centre council office
    panel agency department ministry bureau association society commission committee board
    administration authority organization organisation observatory union bank fund trust court service
    services hospital clinic museum group company corp corp. corporation inc inc. ltd ltd. llc plc co.
    labs lab laboratory research mutual partners capital systems technologies police command guard
    corps army force house party church times journal"""
)
NAME_JOINERS = _words("& de del da van von der bin ibn al el la le")
BODY_JOINERS = NAME_JOINERS | _words("of for and in on")
OUTLET_NAMES = _words(
    """news times post journal herald tribune gazette courier chronicle telegraph mail mirror express
    observer daily weekly press wire newswire tv radio channel magazine online insider review bulletin
    dispatch sun star globe monitor standard independent echo ledger sentinel report inquirer examiner"""
)
NAME_ENDINGS = _words(
    "daily group news channel online inc corp corporation co ltd llc plc gmbh research magazine"
)
PLATFORMS = _words(
    "Twitter X Facebook Instagram YouTube Reddit TikTok Telegram Weibo LinkedIn Bluesky Mastodon"
)
CHATBOTS = _words("ChatGPT Grok Gemini Copilot Perplexity")

# The heads of phrases.
STUDIES = _words(
    """investigation analysis study paper survey poll research data figure statistic estimate filing
    statement release announcement outlook index audit finding result trial"""
)
WORKS = STUDIES | _words(
    """report story article piece column post scoop exclusive document note memo blog tweet rumor rumour
    claim information info account coverage review"""
)
PUBLICATIONS = _words(
    """newspaper site website outlet publication magazine media news agency broadcaster channel station
    tabloid wire"""
)
JOURNALISTS = _words("journalist reporter correspondent editor blogger columnist writer")
STAFF = JOURNALISTS | _words(
    """spokesman spokeswoman spokesperson representative researcher scientist analyst economist ceo
    founder co-founder director president chief head manager professor"""
)
INSIDERS = _words("source official person people insider witness eyewitness employee executive aide tipster")
PLACED = _words(
    "familiar knowledge close briefed involved anonymous anonymity unnamed unidentified inside within"
)
OFFICES = _words(
    """police authority prosecutor sheriff mayor governor minister ministry ambassador envoy government
    council department court coroner regulator company firm family spokesman spokeswoman spokesperson
    firefighter"""
)
PUBLIC_OFFICES = _words(
    "police prosecutor sheriff mayor governor ministry council department court coroner regulator"
)
"""Those of which a story has one, so that the word alone names a party."""
SPOKESPERSON = "a spokesperson"
"""The name of whoever speaks for a firm or body that the sentence does not name."""
SPEAK_FOR = _words("spokesman spokeswoman spokesperson company firm ceo executive chairman")
FIRMS = BODIES | _words(
    "airline carrier retailer manufacturer operator maker automaker carmaker startup club"
)
HEADS = WORKS | PUBLICATIONS | STAFF | INSIDERS | OFFICES
MADE_BY = _words("by from in on at of for")
WORKS_AT = _words("of at from for with")
AFTER_A_HEAD = MADE_BY | _words(
    "with to close familiar briefed involved inside within who that which and near"
)

# Verbs.
PUBLISHES = _words(
    """report reports reported reporting write writes wrote notes noted reveal reveals revealed published
    broke spotted uncovered hears relayed"""
)
SPEAKS = _words(
    """say says said saying claim claims claimed claiming announce announces announced confirm confirms
    confirmed confirming state states stated tweeted posted allege alleges alleged insists insisted
    explains explained described warns warned recalled testified admitted disclosed presumed believes
    believe predicts argues argued stresses stressed emphasized emphasised acknowledged remarked cautioned"""
)
FINDS = _words(
    "found finds show shows showed suggest suggests suggested estimates estimated concluded indicates"
)
TELLS = _words("tell tells told telling briefed informed")
OBTAINS = _words("obtained learned learnt understands seen reviewed viewed interviewed")
CITES = _words("citing cites cited quoting quotes quoted references")
BEFORE_A_VERB = _words(
    """has have had is are was were been also first just now exclusively reportedly later earlier
    previously recently originally further already then both all can"""
)
OPENS_A_CLAUSE = _words("that as but when while after because although though what if since so however now")

# What keeps a sentence from backing a claim.
DECLINES = r"""\b(?:declin\w+|refus\w+)\ to\b|\b(?:no|for|not|n['’]t)\ (?:immediate\w*\ )?comment
    |(?:not|n['’]t|unable|cannot)(?:\ \w+){0,2}\ (?:confirm|verify|respond)
    |\b(?:den(?:y|ie[sd])|not\ true|untrue|baseless|hoax|appalled|condemn\w*|condolences)\b"""
BACKGROUND = r"""\b(?:last\ (?:year|month|summer|winter|spring|autumn|fall)|earlier\ this\ (?:year|month)
    |previously|(?:years|months)\ ago|back\ in|at\ the\ time|separately|unrelated|meanwhile|elsewhere
    |in\ other\ news)\b"""
SOLICITS = r"""(?:^\W*|[,;:!|–—-]\s+|\b(?:please|so)\ )
    (?:(?:buy|subscribe|donate|join|pre-?order|sign\ up|try)\b
        |(?:shop|order|book|get|grab|claim|download|follow|support|visit|check\ out)
        \ (?:now|today|here|at|us|me|yours?|(?:my|our)(?!\ (?:\w+\ )?(?:report|story|study|paper|data)))\b)
    |\d\ ?%\ off\b|\b(?:use|promo|discount|coupon|referral)\ code\b
    |\bfree\ (?:trial|shipping|delivery|quote)\b
    |\#(?:ad|sponsored|affiliate)\b|^\W*(?:ad|advert\w*|sponsored|promoted)(?::|\ by\b)
    |\bbrought\ to\ you\ by\b"""
"""An order to the reader that opens a clause, an offer, or an advert's label."""
RUMOUR = r"\b(?:rumou?r\w*|unconfirmed|unverified|unsubstantiated|speculation)\b"
HEARSAY = r"""\b(?:reportedly|allegedly|apparently|supposedly|rumou?r\w*|unconfirmed|(?:is|are)\ said\ to
    |reports?\ (?:says?|claims?|suggests?)|according\ to\ (?:\w+\ ){0,3}reports?)\b"""


# The site, then its other spellings. Wire services come first: a story that names one is its copy.
_WIRES = """
    reuters.com: reuters, thomson reuters
    apnews.com: associated press, ap, ap news, ap.org
    afp.com: afp, agence france-presse, agence france presse
    bloomberg.com: bloomberg, bloomberg news
    upi.com: upi, united press international
    dpa.com: dpa, deutsche presse-agentur
    efe.com: efe
    ansa.it: ansa
    aap.com.au: aap, australian associated press
    pa.media: pa media, press association
    thecanadianpress.com: canadian press
    ptinews.com: pti, press trust of india
    aninews.in: ani, asian news international
    ians.in: ians
    xinhuanet.com: xinhua, news.cn, 新华社
    kyodonews.net: kyodo, kyodo news
    yna.co.kr: yonhap, yonhap news agency
    tass.com: tass, tass.ru
    interfax.com: interfax
    aa.com.tr: anadolu, anadolu agency
"""
_OTHERS = """
    nytimes.com: new york times, nyt, ny times
    washingtonpost.com: washington post
    wsj.com: wall street journal, wsj
    ft.com: financial times, ft
    theguardian.com: guardian, guardian.co.uk
    bbc.com: bbc, bbc news, bbc.co.uk
    cnn.com: cnn
    cnbc.com: cnbc
    foxnews.com: fox news
    nbcnews.com: nbc news
    cbsnews.com: cbs news
    npr.org: npr, national public radio
    usatoday.com: usa today
    latimes.com: los angeles times, la times
    nypost.com: new york post
    huffpost.com: huffpost, huffington post, huffingtonpost.com
    politico.com: politico
    axios.com: axios
    forbes.com: forbes
    economist.com: economist
    theatlantic.com: atlantic
    aljazeera.com: al jazeera
    businessinsider.com: business insider
    techcrunch.com: techcrunch
    theverge.com: verge
    wired.com: wired
    arstechnica.com: ars technica
    scmp.com: south china morning post
    wikipedia.org: wikipedia
"""


def _sites_by_name(table: str) -> dict[str, str]:
    rows = (line.strip().split(": ") for line in table.strip().splitlines())
    return {name: site for site, names in rows for name in names.split(", ")}


WIRES = _sites_by_name(_WIRES)
_OUTLETS = WIRES | _sites_by_name(_OTHERS)


def outlet_site(name: str) -> str | None:
    """The site of the outlet with this case-folded name."""
    return _OUTLETS.get(name.removeprefix("the "))
