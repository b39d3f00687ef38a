import pytest


@pytest.mark.parametrize(
    ("heading", "shut", "running"),
    [
        ("permanentlyClosed", "true", "false"),
        ("closed", "Yes", "no"),
        ("business_status", "CLOSED_PERMANENTLY", "OPERATIONAL"),
        ("operating_status", "permanently_closed", "open"),
        ("Status", "Inactive", "Active"),
        ("status", "Permanently closed in 2019", "Open daily; closed Christmas"),
        ("status", "Closed since 2020", "Open (east wing closed)"),
        ("状态", "2020年永久关闭", "开放"),
        ("closure date", "01/05/2019", "2099-05-01"),
        ("is_open", "0", "1"),
        ("date_closed", "2019-04-01", "no"),
        ("营业状态", "已停业", "正常营业"),
        ("สถานะ", "ปิดถาวร", "เปิดให้บริการ"),
        ("Statut", "Fermé", "Ouvert"),
    ],
)
def test_a_column_says_which_places_have_closed_for_good(project, write, heading, shut, running):
    project.import_attractions(write("a.csv", f"id,name,{heading}\n1,Salt Museum,{shut}\n2,Mill,{running}\n3,Park,\n"))
    assert [each.closed for each in project.export("attractions")] == [True, False, None]


@pytest.mark.parametrize(
    ("heading", "cell"),
    [
        ("Closed", "Monday"),
        ("status", "Closed now"),
        ("status", "Closed Mon"),
        ("status", "Partially closed"),
        ("status", "Closed, opens 9 AM"),
    ],
)
def test_a_weekly_closing_or_the_moment_of_a_crawl_closes_nothing(project, write, heading, cell):
    project.import_attractions(write("a.csv", f'id,name,{heading}\n1,Salt Museum,"{cell}"\n2,Mill,"{cell}"\n'))
    assert not any(each.closed for each in project.export("attractions"))


@pytest.mark.parametrize(
    ("heading", "cell"),
    [("temporarilyClosed", "true"), ("status", "CLOSED_TEMPORARILY"), ("status", "Closed for renovation until 2099")],
)
def test_a_place_that_is_closed_for_now_does_not_keep_its_usual_hours(project, write, heading, cell):
    project.import_attractions(write("a.csv", f"id,name,hours,{heading}\n1,Salt Museum,09:00-17:00,{cell}\n"))
    museum = project.show("1")
    assert (museum.closed, museum.opening_hours) == (False, 'off "temporarily closed"')
    assert museum.original["opening_hours"] == "09:00-17:00"


def test_the_hours_may_say_that_it_has_closed_for_good(read):
    assert [each.closed for each in read("name,hours\nA,Permanently closed\nB,09:00-17:00")] == [True, None]


def test_a_name_or_a_past_end_date_says_so_too(read):
    assert [each.closed for each in read("name\nHall (permanently closed)\n花园（已关闭）\nKew (Close)")] == [
        True,
        True,
        None,
    ]
    found = read("name,Start date,End date\nExpo,2020-03-01,2020-06-30\nFair,2020-03-01,2099-06-30")
    assert [each.closed for each in found] == [True, None]


@pytest.mark.parametrize(
    "table", ["name,is_open\nA,false\nB,false\nC,false", "name,status\nA,Closed\nB,Closes soon\nC,Open"]
)
def test_who_was_open_during_a_crawl_closes_nothing(read, table):
    assert [each.closed for each in read(table)] == [None] * 3


def test_old_hours_do_not_close_a_place_that_is_said_to_be_open(read):
    (found,) = read("name,hours,closed\nA,2008 Jan 01-2008 Jun 30 09:00-17:00,no")
    assert (found.closed, found.opening_hours) == (False, None)
