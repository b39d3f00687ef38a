import pytest

from sightgraph.ask.answer.quotes import ticket_lines
from sightgraph.core.records import Attraction


@pytest.mark.parametrize(
    ("name", "title", "is_quoted"),
    [
        ("金雀塔", "金雀塔门票学生票", True),
        ("金雀塔", "茶馆（金雀塔店）门票成人票", False),
        ("金雀塔", "古城（含金雀塔、南门）门票成人票", True),
        ("金雀塔", "【金雀塔】门票学生票", True),
        ("云岭古城", "云岭门票成人票", True),
        ("云岭古城", "云岭海洋世界门票成人票", False),
        ("云岭", "云岭门票+索道成人票", True),
    ],
)
def test_another_businesss_ticket_is_not_quoted(name, title, is_quoted):
    place = Attraction("a", (name,), city="云岭市", original={"price": repr({title: ["¥30起"]})})
    assert ticket_lines(place) == [f"{title}: ¥30起"] * is_quoted
