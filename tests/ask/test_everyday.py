"""Everyday questions on a model-written catalogue with the traps of a real one."""

import csv
import io
from datetime import date

import pytest

from sightgraph import Project
from sightgraph.core.errors import ConfigError

ROWS = """\
id,name,category,city,latitude,longitude,price,rating,review_count,part_of,best_season,tips
palace,金雀宫|Goldfinch Palace,Palace,Eldham,30.000,110.000,\
"{'金雀宫门票成人票': ['¥60起'], '金雀宫门票学生票': ['¥30起']}",\
4.6,90000,,4-5月最佳,1、须提前一天在网上预约。2、宫内禁止吸烟。
hall,Throne Hall,Palace,Eldham,30.001,110.000,,4.7,3000,palace,,
zoo,Eldham Zoo,Zoo,Eldham,30.050,110.050,40,4.4,20000,,,
museum,Loom Museum,Museum,Eldham,30.005,110.000,0,4.5,9000,,,Dogs are not allowed inside.
peak,Mount Corrin,Mountain,Eldham,30.300,110.200,,4.6,30000,,,
garden,Heron Garden,Garden,Eldham,30.010,110.010,,4.5,8000,,,
comedy,Chuckle Club,Theatre,Eldham,30.002,110.003,80,5,2,,,
park,Eldham Park,Park,Brayford,35.000,115.000,,4.0,40,,,
gate1,Stone Gate,Monument,Brayford,35.010,115.000,5,4.0,30,,,
gate2,Stone Gate,Monument,Brayford,35.300,115.300,15,4.0,30,,,
rain,Raining Pavilion,Monument,Brayford,35.020,115.000,,4.0,3,,,
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("everyday"))
    project.import_attractions(list(csv.DictReader(io.StringIO(ROWS))))
    return project


@pytest.fixture
def ask(project):
    return lambda question, **options: project.ask(question, today=date(2027, 1, 6), **options)


@pytest.mark.parametrize(
    ("question", "first"),
    [
        ("Eldham must-sees", "palace"),
        ("top 3 attractions in Eldham", "palace"),
        ("best places in Eldham", "palace"),
        ("Eldham with a 5 year old", "zoo"),
        ("带五岁的孩子去Eldham玩什么", "zoo"),
        ("It's raining in Eldham, where can I go?", "museum"),
        ("Hikes near Eldham", "peak"),
        ("Somewhere romantic in Eldham", "garden"),
        ("I've already seen Goldfinch Palace, what else has Eldham got?", "peak"),
    ],
)
def test_a_list_starts_with_what_was_meant(ask, question, first):
    answer = ask(question)
    assert (answer.attractions[0], answer.status) == (first, "answered")


def test_a_list_by_price_says_how_many_prices_are_unknown(ask):
    answer = ask("2 free places in Eldham")
    assert answer.attractions == ("museum",)
    assert "3 more lack the values to tell, such as Mount Corrin" in answer.answer


def test_what_is_nearby_is_not_the_sights_own_halls(ask):
    assert "hall" not in (found := ask("What is near Goldfinch Palace?").attractions)
    assert found[0] == "museum"
    assert "palace" not in ask("What is near the Throne Hall?").attractions


@pytest.mark.parametrize(
    "question", ["How do I get from the Loom Museum to Mount Corrin?", "从金雀宫怎么去Mount Corrin"]
)
def test_a_way_has_its_distance_and_time(ask, question):
    answer = ask(question)
    assert 37 < answer.facts[0][2] < 39
    assert any(words in answer.answer for words in ("by public transport", "公共交通约"))
    assert "on foot" not in answer.answer


@pytest.mark.parametrize(
    ("question", "field", "words"),
    [
        ("金雀宫学生票有优惠吗", "price", "学生票: ¥30起"),
        ("Is there a student discount at Goldfinch Palace?", "price", "学生票: ¥30起"),
        ("Do I have to book Goldfinch Palace?", "tips", "须提前一天在网上预约。"),
        ("金雀宫里可以吸烟吗", "tips", "宫内禁止吸烟。"),
        ("Can I take my dog to the Loom Museum?", "tips", "Dogs are not allowed inside."),
        ("金雀宫几月份去最好", "best_season", "4-5月最佳"),
    ],
)
def test_a_question_without_a_field_gets_the_sentence_that_answers_it(ask, question, field, words):
    answer = ask(question)
    assert (answer.status, answer.value, answer.facts[-1][1]) == ("answered", None, field)
    assert words in answer.answer


def test_notes_that_say_nothing_of_a_topic_are_not_quoted(ask):
    answer = ask("Is there parking at Goldfinch Palace?")
    assert (answer.status, answer.facts) == ("unknown", ())


@pytest.mark.parametrize(
    "question",
    ["How much is the Louvre?", "how much is the louvre", "When does the Eiffel Tower open?", "卢浮宫门票多少钱"],
)
def test_an_unknown_name_is_not_answered_about_the_last_subject(ask, question):
    answer = ask(question, after=ask("How much is Eldham Zoo?"))
    assert (answer.status, answer.facts) == ("unknown", ())


@pytest.mark.parametrize("question", ["Will it rain in Eldham tomorrow?", "A cheap hotel near Eldham Zoo?"])
def test_other_topics_are_declined(ask, question):
    answer = ask(question)
    assert (answer.status, answer.attractions) == ("unknown", ())


def test_choices_are_told_apart_without_their_ids(ask):
    answer = ask("When does the Stone Gate open?")
    assert (answer.status, sorted(answer.attractions)) == ("clarify", ["gate1", "gate2"])
    assert "gate1" not in answer.answer
    assert "15" in answer.answer


def test_two_places_are_weighed_by_what_is_known_of_each(ask):
    answer = ask("Goldfinch Palace or Heron Garden, which is better?")
    assert answer.attractions == ("palace", "garden")
    assert "Goldfinch Palace is the better known" in answer.answer


def test_a_long_conversation_keeps_its_first_question_and_survives_an_edit(fill):
    project = fill("id,name,price\nb,Fern Hall,5\nc,Moss Hall,7\n")
    answer = project.ask("How much is Fern Hall?")
    project.import_attractions([{"id": "a", "name": "Reed Hall", "price": 9}])
    for name in ["Moss Hall", "Reed Hall"] * 5:
        answer = project.ask(f"What about {name}?", after=answer.to_dict())
    assert answer.facts == (("a", "price", 9),)
    with pytest.raises(ConfigError, match="last answer"):
        project.ask("Is it free?", after="yesterday")


def test_a_follow_up_stays_in_the_city_and_can_point_at_a_list(ask):
    first = ask("What should I see in Brayford?")
    assert ask("Are there any monuments or zoos?", after=first).attractions == ask("monuments in Brayford").attractions
    listed = ask("Top sights in Eldham")
    assert ask("How much is the third one?", after=listed).facts[0] == (listed.attractions[2], "price", 40)
    assert ask("How much is the third one?").facts == ()


@pytest.mark.parametrize(
    "question", ["How much is the Heron Canyon?", "Museums in Bangkok", "When does Heron Hall open?"]
)
def test_an_absent_name_is_not_taken_for_one_that_resembles_it(ask, question):
    answer = ask(question)
    assert (answer.status, answer.attractions) == ("unknown", ())


def test_a_wish_can_be_negated(ask):
    for question in "Places in Eldham not suitable for kids", "Eldham不适合小孩的景点":
        assert set(ask("sights in Eldham").attractions) - set(ask(question).attractions) == {"zoo"}


def test_taking_a_dog_is_no_length_of_visit(ask):
    assert ask("Can I take my dog to the Loom Museum?").answer.startswith("The notes on Loom Museum say")


@pytest.fixture(scope="module")
def small_town(tmp_path_factory):
    names = "Lila Massage Kor Phae", "Wat Lantern Community", "Otter Valley", "Otter Camp", "The Great Wall"
    fort = {"name": "Heron Fort", "description": "Built c. 1400 " + "and then rebuilt " * 12}
    project = Project(tmp_path_factory.mktemp("small-town"))
    project.import_attractions([{"city": "Brayford", **each} for each in (fort, *({"name": name} for name in names))])
    return project


def test_pieces_of_two_names_are_not_taken_for_both_places(small_town):
    answer = small_town.ask("Where is Kor Phae Lantern?")
    assert (answer.status, answer.attractions) == ("unknown", ())


def test_a_wish_in_the_plural_finds_names_in_the_singular(small_town):
    found = small_town.ask("Where can I see otters in Brayford?").attractions
    assert sorted(small_town.show(each).name for each in found) == ["Otter Camp", "Otter Valley"]


def test_a_name_that_is_also_a_kind_needs_no_article(small_town):
    assert small_town.show("Great Wall").name == "The Great Wall"


def test_an_abbreviation_does_not_end_a_long_quote(small_town):
    assert "rebuilt" in small_town.ask("Tell me about Heron Fort").answer


def test_a_fuller_record_alone_does_not_make_a_place_the_best_known(small_town):
    reasons = [reason.text for line in small_town.recommend(city="Brayford") for reason in line.reasons]
    assert reasons
    assert not any("best-known" in each for each in reasons)
    small_town.edit_attraction("Heron Fort", review_count=900)
    assert small_town.recommend(city="Brayford")[0].reasons[0].brief == "The best-known sight in Brayford"
