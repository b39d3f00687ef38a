import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sightgraph.core.periods import find_period
from sightgraph.core.progress import silent
from sightgraph.core.records import Attraction, Review
from sightgraph.graph.ontology import ASPECTS
from sightgraph.ingest.extract.cues import table
from sightgraph.ingest.extract.facts import extract_facts
from sightgraph.ingest.extract.tagging import open_tagger
from sightgraph.ingest.graph_build.builder import build_graph
from sightgraph.text.ner.tagger import Span

XIAN = {"province": "陕西省", "city": "西安"}
CATALOGUE = [
    Attraction("abbey", ("Wren Abbey",), city="York", latitude=53.96, longitude=-1.08),
    Attraction("bell-far", ("听涛钟楼",), province="四川省", city="成都", district="青羊区"),
    Attraction("bell-here", ("听涛钟楼",), **XIAN),
    Attraction("castle", ("Heron Castle",), city="York", latitude=53.955, longitude=-1.08),
    Attraction("distant", ("望月山庄",), **XIAN, latitude=34.6, longitude=109.3),
    Attraction("garden", ("翠微花苑", "Cuiwei Garden"), **XIAN, district="雁塔区", latitude=34.221, longitude=108.96),
    Attraction("market", ("ตลาดริมปิง",), province="เชียงใหม่", district="แม่ริม", latitude=18.8, longitude=98.99),
    Attraction("temple", ("青莲寺", "Qinglian Temple"), city="西安", latitude=34.22, longitude=108.96),
    Attraction("wat", ("วัดดอกแก้ว",), latitude=18.801, longitude=98.99),
]
GRAPH = build_graph(CATALOGUE)
TAGGER = open_tagger("dictionary", lambda: (GRAPH, CATALOGUE))


def extract(descriptions=None, reviews=(), texts=None, tagger=TAGGER):
    attractions = [each._replace(description=(descriptions or {}).get(each.id)) for each in CATALOGUE]
    return extract_facts(GRAPH, attractions, reviews, texts or {}, tagger, silent)


def values(attraction, text, *relations):
    return [each.value for each in extract({attraction: text}) if each.relation in relations]


def in_file(name, text):
    return {(each.attraction, each.value) for each in extract(texts={name: text})}


@pytest.mark.parametrize(
    ("attraction", "text", "expected"),
    [
        ("temple", "青莲寺始建于唐贞观年间，清代重修。", "唐"),
        ("temple", "青蓮寺始建於北魏。", "北魏"),
        ("temple", "该寺背山面水，建于乾隆三年。", "清"),
        ("temple", "寺院为明代所建。", "明"),
        ("temple", "青莲寺是一座宋代古刹。", "宋"),
        ("temple", "始建于1420年。", "明"),
        ("temple", "始建于魏太和十年（公元486年）。", "南北朝"),
        ("temple", "始建于唐代的青莲寺，香火很旺。", "唐"),
        ("temple", "It was built in 1420.", "Ming"),
        ("temple", "Founded during the Tang dynasty, the temple stands on a hill.", "Tang"),
        ("temple", "Qinglian Temple is a Ming-dynasty temple.", "Ming"),
        ("temple", "The temple was built during the reign of Emperor Kangxi.", "Qing"),
        ("temple", "A Ming-dynasty temple on a hill.", "Ming"),
        ("temple", "It has a pond and was built in the Song dynasty.", "Song"),
        ("abbey", "Wren Abbey dates from the Norman period.", "Norman"),
        ("wat", "วัดดอกแก้ว สร้างในสมัยอยุธยา", "Ayutthaya"),
        ("wat", "สร้างขึ้นในสมัยพญามังราย", "Lanna"),
    ],
)
def test_a_founding_gives_its_period(attraction, text, expected):
    assert values(attraction, text, "dynasty") == [expected]
    assert find_period(expected)


@pytest.mark.parametrize(
    ("attraction", "text"),
    [
        ("temple", "青莲寺重建于清代。"),
        ("temple", "青莲寺是为纪念唐代诗人而修建的。"),
        ("temple", "青莲寺是一座仿唐建筑。"),
        ("temple", "寺内藏有明代瓷器。"),
        ("temple", "寺后有一座石桥，建于明代。"),
        ("temple", "寺旁有座石桥，它始建于明代。"),
        ("temple", "青莲寺很大。大殿始建于元代。"),
        ("temple", "建于明代的钟楼就在门口，可以登高。"),
        ("temple", "创办于1903的学堂就在门口，可以参观。"),
        ("temple", "青莲寺建于明月山下。"),
        ("temple", "如今的青莲寺建于1994年。"),
        ("temple", "青莲寺并非建于唐代。"),
        ("temple", "青莲寺建于1000多年前。"),
        ("temple", "It was rebuilt in 1420."),
        ("temple", "It was not built in the Tang dynasty."),
        ("temple", "It was built in the Tang dynasty style."),
        ("temple", "The temple has a pagoda built in 1420."),
        ("temple", "Built in 1420, the bell tower is its oldest part."),
        ("abbey", "It was built in 1420."),
        ("abbey", "Wren Abbey is a Gothic church."),
        ("wat", "ภายในมีเจดีย์ สร้างในสมัยอยุธยา"),
    ],
)
def test_other_dates_give_no_period(attraction, text):
    assert values(attraction, text, "dynasty") == []


@pytest.mark.parametrize(
    ("attraction", "text", "expected"),
    [
        ("temple", "青莲寺位于陕西西安市雁塔区。", ["陕西省", "西安", "雁塔区"]),
        ("temple", "青莲寺在蓝田县。", ["蓝田县"]),
        ("temple", "坐落在蓝田县和平村。", ["蓝田县"]),
        ("temple", "青莲寺位于西安南郊。", ["西安"]),
        ("temple", "青莲寺位于陕西省蓝田县以东30公里。", ["陕西省"]),
        ("temple", "青莲寺位于蓝田县与柞水县之间。", []),
        ("temple", "青莲寺距蓝田县30公里。", []),
        ("temple", "青莲寺位于成都市青羊区。", []),
        ("temple", "青莲寺位于青羊区。", []),
        ("temple", "青莲寺位于西安路。", []),
        ("temple", "青莲寺很小。下院位于蓝田县。", []),
        ("temple", "The temple is located in Lantian County, Shaanxi Province.", ["陕西省", "Lantian County"]),
        ("abbey", "Wren Abbey is a ruined church in York.", ["York"]),
        ("abbey", "It is 30 km from York.", []),
        ("abbey", "Its founder was born in York.", []),
        ("wat", "ตั้งอยู่ที่อำเภอแม่ริม จังหวัดเชียงใหม่", ["เชียงใหม่", "แม่ริม"]),
        ("wat", "ตั้งอยู่ที่อำเภอเมือง จังหวัดเชียงใหม่", ["เชียงใหม่", "อำเภอเมืองเชียงใหม่"]),
        ("wat", "ตั้งอยู่ห่างจากอำเภอแม่ริม 30 กิโลเมตร", []),
        ("wat", "ตั้งอยู่ในเขตบ้านป่าไผ่", []),
    ],
)
def test_areas_are_those_that_hold_the_attraction(attraction, text, expected):
    assert values(attraction, text, "province", "city", "district") == expected


@pytest.mark.parametrize(
    ("attraction", "text", "expected"),
    [
        ("temple", "青莲寺毗邻翠微花苑和听涛钟楼。", ["garden", "bell-here"]),
        ("temple", "位于翠微花苑对面。", ["garden"]),
        ("temple", "与翠微花苑仅一墙之隔。", ["garden"]),
        ("temple", "青莲寺紧邻望月山庄。", []),
        ("temple", "青莲寺并不靠近翠微花苑。", []),
        ("temple", "青莲寺紧邻翠微花苑站。", []),
        ("abbey", "Wren Abbey stands next to Heron Castle.", ["castle"]),
        ("abbey", "It is not far from Heron Castle.", ["castle"]),
        ("abbey", "We liked it. Heron Castle is nearby.", ["castle"]),
        ("temple", "翠微花苑就在附近。", ["garden"]),
        ("abbey", "It is nowhere near Heron Castle.", []),
        ("abbey", "It is older than Heron Castle.", []),
        ("wat", "วัดดอกแก้ว อยู่ใกล้กับตลาดริมปิง", ["market"]),
    ],
)
def test_neighbours_link_to_attractions_that_can_be_near(attraction, text, expected):
    assert values(attraction, text, "near") == expected


def test_a_lake_is_not_the_district_that_is_named_after_it():
    catalogue = [
        Attraction("1", ("柳荫桥",), city="杭州", description="柳荫桥位于西湖南边。"),
        Attraction("2", ("西湖",), city="杭州", district="西湖区"),
    ]
    graph = build_graph(catalogue)
    assert extract_facts(graph, catalogue, [], {}, open_tagger("dictionary", lambda: (graph, catalogue)), silent) == []


def test_a_tagger_with_other_labels_links_too():
    class Scenes:
        def tag(self, texts):
            return [[Span(each.start, each.end, "scene", 0.9) for each in spans] for spans in TAGGER.tag(texts)]

    facts = extract({"temple": "位于西安，紧邻翠微花苑。"}, tagger=Scenes())
    assert [each.value for each in facts] == ["西安", "garden"]


@pytest.mark.parametrize(
    ("comment", "expected"),
    [
        ("风景很美，就是人太多了", ["views", "crowded"]),
        ("不但适合孩子，性价比也高", ["good for children", "value for money"]),
        ("人不多，很安静", ["quiet"]),
        ("不适合孩子", []),
        ("没有想象中那么安静", []),
        ("本以为风景很美，结果很拥挤", ["crowded"]),
        ("没什么人很安静", ["quiet"]),
        ("风景美不美", []),
        ("适合孩子吗", []),
        ("风景优美谈不上", []),
        ("有很多人多次来过", []),
        ("翠微花苑风景很美", []),
        ("旁边的小吃很多", []),
        ("Stunning views, and the kids loved it!", ["views", "good for children"]),
        ("No parking, but great views.", ["views"]),
        ("No parking and great views.", ["views"]),
        ("It was not crowded.", []),
        ("It wasn’t very quiet.", []),
        ("Not crowded and very peaceful.", ["quiet"]),
        ("Never crowded or quiet.", []),
        ("I expected great views but it was packed.", ["crowded"]),
        ("Better than expected, great views.", ["views"]),
        ("I don't think, frankly, that it is good for kids.", []),
        ("Is it good for kids?", []),
        ("If you want great views, go elsewhere.", []),
        ("Very poor value for money.", []),
        ("The views were not great.", []),
        ("วิวสวยมาก คนเยอะ", ["views", "crowded"]),
        ("วิวไม่สวย คนไม่เยอะ", []),
        ("ไม่เหมาะกับเด็ก", []),
        ("นึกว่าวิวสวย", []),
    ],
)
def test_praise_minds_negation_and_hedges(comment, expected):
    assert [each.value for each in extract(reviews=[Review("ann", "temple", comment=comment)])] == expected


def test_a_description_praises_only_outright_and_only_its_own():
    assert values("temple", "寺内古木参天，风景秀丽。请保持安静。", "praised_for") == ["greenery", "views"]
    assert values("temple", "青莲寺坐落在风景秀丽的湖畔。", "praised_for") == []
    assert table("aspects").keys() == ASPECTS.keys()


def test_each_review_gives_a_fact_once_with_its_user_and_time():
    signed = Review("ann", "abbey", 5, "2024-05-01", "Fine. <b>Great</b> views! Lovely views.")
    unsigned = Review("", "abbey", comment="Great views")
    facts = extract(reviews=[signed, unsigned, unsigned, Review("bob", "removed", comment="Great views")])
    assert [(each.origin, each.user, each.time, each.sentence) for each in facts] == [
        ("comment", "ann", "2024-05-01", "Great views!"),
        *[("comment", "", None, "Great views")] * 2,
    ]


def test_legends_and_poor_reviews_are_less_sure():
    (stated,), (legend,) = (extract({"temple": text}) for text in ("始建于唐代。", "相传始建于唐代。"))
    liked, disliked = extract(reviews=[Review("ann", "abbey", stars, comment="Great views.") for stars in (5, 1)])
    assert stated.confidence > legend.confidence
    assert liked.confidence > disliked.confidence


def test_a_file_is_about_what_its_sentences_headings_or_name_say():
    guide = (
        "# A day out\n\nGreat views.\n\n## Wren Abbey\n\nIt is very\npeaceful. It is next to Heron Castle.\n\n"
        "Heron Castle is great for kids. The food is excellent.\n\nThe architecture is superb.\n\n"
        "## Getting home\n\nThe train is crowded."
    )
    assert in_file("guide.md", guide) == {
        ("abbey", "quiet"),
        ("abbey", "castle"),
        ("castle", "good for children"),
        ("castle", "food"),
        ("abbey", "architecture"),
    }
    assert in_file("notes/wren_abbey.txt", "Great views.") == {("abbey", "views")}
    assert in_file("游记.txt", "青莲寺\n始建于唐代，紧邻翠微花苑。") == {("temple", "唐"), ("temple", "garden")}


def test_a_shared_name_links_only_by_its_city():
    assert in_file("游记.txt", "听涛钟楼始建于明代。") == set()
    assert in_file("成都.txt", "听涛钟楼始建于明代。") == {("bell-far", "明")}
    assert in_file("游记.txt", "青莲寺很小。听涛钟楼始建于明代。") == {("bell-here", "明")}


WORDS = (
    "始建于|唐|1420|年|位于|西安|市|的|紧邻|翠微花苑|不|很|风景|，|。|(|<|&|#|ใกล้|ตั้งอยู่|สร้างใน|สมัย|İ|ß|\0"
    "|built in |the |very |near |Heron Castle|great views|is a |in | |\n|."
)
PIECES = st.sampled_from(WORDS.split("|"))


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(PIECES, min_size=1, max_size=6).map("".join))
def test_any_text_gives_short_sentences_and_sound_confidences(unit):
    text = unit * (3000 // len(unit))
    facts = extract({"temple": text}, [Review("ann", "wat", comment=text)], {"Wren Abbey.txt": text})
    assert all(len(each.sentence) <= 300 and 0.6 <= each.confidence <= 1 for each in facts)


def test_a_legend_that_its_sentence_refutes_gives_no_period():
    assert values("temple", "青莲寺相传始建于汉代，但经考证实为清代所建。", "dynasty") == []
