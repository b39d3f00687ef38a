def test_each_sight_stands_under_what_it_shares(fill):
    project = fill(
        "name,district,dynasty,rating\nStart,Lintong,Qin,4.7\nNear,Lintong,Tang,3\nOld,Yanta,Qin,2\n"
        "Good,Beilin,Ming,4.6\nNothing,Weiyang,Han,1"
    )
    assert {line.name: (line.group, line.reasons[0].text) for line in project.related("Start")} == {
        "Near": ("area", "In Lintong, like Start"),
        "Old": ("period", "Qin dynasty, like Start"),
        "Good": ("score", "Scores 4.6-4.8, like Start"),
    }


def test_groups_share_a_short_list(sample):
    lines = sample.related("Terracotta Warriors", k=3)
    assert {line.group for line in lines} == {"area", "period", "score"}
    assert [line.rank for line in lines] == [1, 2, 3]


def test_an_unlinked_attraction_has_none(fill):
    assert fill("name\nA\nB").related("A") == []
