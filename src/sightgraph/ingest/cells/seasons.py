"""The months that a text about the best season names."""

import re
from functools import cache, lru_cache

from sightgraph.core.labels import label_key

_LANGUAGES = "en", "th", "es", "fr", "de", "it", "pt", "ru", "id", "tr", "nl"
_LONGEST_TEXT = 400
_YEAR = tuple(range(1, 13))
_NUMERALS = ("一", "二", "三", "四", "五", "六", "七", "八", "九", "十", "十一", "十二")
# The months of each season north of the equator.
_SEASONS = {
    "春|봄|spring|primavera|printemps|fruhling|весн[аоы]й?": (3, 4, 5),
    "夏|여름|summer|verano|verao|ete|sommer|estate|летом?": (6, 7, 8),
    "秋|가을|autumn|fall|otono|outono|automne|herbst|autunno|осенью?": (9, 10, 11),
    "冬|겨울|winter|invierno|inverno|hiver|зим[аоы]й?": (12, 1, 2),
    "ฤดูร้อน|หน้าร้อน": (3, 4, 5),
    "ฤดูฝน|หน้าฝน": (6, 7, 8, 9, 10),
    "ฤดูหนาว|หน้าหนาว": (11, 12, 1, 2),
}
_ALL_YEAR = re.compile(
    "四季|全年|常年|一年到头|通年|연중|사계절|ตลอด(?:ทั้ง)?ปี|all[ -]year|year[ -]round|any ?time|all seasons|todo el ano|"
    "toute l.annee|ganzjahrig|tutto l.anno|ano todo|круглый год|sepanjang tahun"
)
_BEST = re.compile("最为?[佳好宜美适合]|为[佳宜]|黄金|best|ideal|mejor|meilleur|migliore|melhor|лучш|ดีที่สุด")
_AGAINST = re.compile(
    "台风|梅雨|避开|避免|除了?|不[宜适建推]|封山|寒冷|严寒|炎热|高温|沙暴|游[人客]较?多|"
    "avoid|except|closed|crowded|too "
)
# "In winter, noon is best" is no praise of winter.
_BEST_HOUR = re.compile(f"(?:早[晨上晚]|清晨|[上中正下]午|傍晚|黄昏|morning|noon|evening).*(?:{_BEST.pattern})")
_ADVISED = re.compile("(?:建议|推荐)([^,]*)")
_SENTENCE_END, _CLAUSE_END = re.compile(r"[。;!]|\. (?=\w{3})"), re.compile(r",(?! ?\d)")
_UNTIL = re.compile(
    r"(?:份|[上中下]旬|[初中底末]|\d+[日号]| )*(?:[-–—~～〜至到]+|to|until|till|through|a|al|au|bis|по|ถึง|から|부터)"
    r"(?:[次来翌明]年的?|第二年的?|early|mid|late|เดือน|[ -])*"
)


@cache
def _months(in_words: bool) -> tuple[re.Pattern[str], dict[str, int]]:
    """A pattern for one month, and the number of each spelling. Months' names take a while to load."""
    numbers = {str(month): month for month in _YEAR} | dict(zip(_NUMERALS, _YEAR, strict=True))
    number = f"(?:{'|'.join(sorted(numbers, key=len, reverse=True))})"
    # The 3 of "3-5月" is a month too.
    pattern = rf"(?<![\d十]){number}(?=(?: ?[-–—~～〜至到、,和]+ ?{number})* ?[月월])"
    if in_words:
        from babel.dates import get_month_names

        forms = ("wide", "format"), ("wide", "stand-alone"), ("abbreviated", "format")
        names = {
            label_key(name).rstrip("."): month
            for language in _LANGUAGES
            for form in forms[: 3 if language in ("en", "th") else 2]
            for month, name in get_month_names(*form, locale=language).items()  # type: ignore[arg-type]
        }
        numbers |= names
        pattern += "|" + _whole_words("|".join(map(re.escape, sorted(names, key=len, reverse=True))))
    return re.compile(f"({pattern}) ?[月월]?"), numbers


def _whole_words(pattern: str) -> str:
    return f"(?<![a-zа-я])(?:{pattern})(?![a-zа-я])"


@lru_cache(maxsize=1 << 12)
def months_in(text: str, *, is_southern: bool = False) -> tuple[int, ...]:
    """Those that it calls best, or else those that its first sentence with any names or advises; none if unread."""
    sentences = [
        [clause for clause in _CLAUSE_END.split(sentence) if not _AGAINST.search(clause)]
        for sentence in _SENTENCE_END.split(label_key(text[:_LONGEST_TEXT]))
    ]
    for clause in (clause for sentence in sentences for clause in sentence if _BEST.search(clause)):
        if not _BEST_HOUR.search(clause) and (months := _named(clause, is_southern)):
            return months
    for sentence in map(",".join, sentences):
        if months := _YEAR if _ALL_YEAR.search(sentence) else _named(sentence, is_southern):
            advised = _named(",".join(_ADVISED.findall(sentence)), is_southern)
            return advised or months
    return ()


def _named(text: str, is_southern: bool) -> tuple[int, ...]:
    pattern, numbers = _months(re.search("[a-zа-я\u0e00-\u0e7f]", text) is not None)
    months: list[int] = []
    end = 0
    for found in pattern.finditer(text):
        month = numbers[found[1]]
        if months and _UNTIL.fullmatch(text, end, found.start()):
            first = months[-1]
            months += [(first + step) % 12 + 1 for step in range((month - first) % 12)]
        months.append(month)
        end = found.end()
    if not months:
        named = (each for words, own in _SEASONS.items() if re.search(_whole_words(words), text) for each in own)
        months = [(month + 5) % 12 + 1 if is_southern else month for month in named]
    return tuple(sorted(set(months)))
