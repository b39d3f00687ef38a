import pytest

DAYS = "Monday,Tuesday,Wednesday,Thursday,Friday,Saturday,Sunday"
MUSEUM = "Closed,9-16h,9-16h,9-16h,9-16h,9-16h,Closed".replace("9-16h", "09:00-16:00")
TU_SA = "Tu-Sa 09:00-16:00"


def headed(pattern):
    return ",".join(pattern.format(day=day, short=day[:3].lower()) for day in DAYS.split(","))


@pytest.mark.parametrize(
    ("header", "cells", "hours"),
    [
        (DAYS, MUSEUM, TU_SA),
        (headed("hours_{short}"), MUSEUM, TU_SA),
        (headed("Opening hours ({day})"), MUSEUM, TU_SA),
        ("Segunda_feira,Terça-feira,Quarta,Quinta,Sexta,Sábado,Domingo", MUSEUM.replace("Closed", "Não abre"), TU_SA),
        (",".join(f"周{day}开放时间" for day in "一二三四五六日"), MUSEUM.replace("Closed", "闭馆"), TU_SA),
        (headed("{short}_open,{short}_close"), MUSEUM.replace("-", ",").replace("Closed", "closed,"), TU_SA),
        (headed("{day} from,{day} to"), MUSEUM.replace("-", ",").replace("Closed", "closed,closed"), TU_SA),
        (f"hours,{DAYS}", "09:00-16:00,no,yes,yes,yes,yes,yes,no", TU_SA),
        ("Mon,Tue-Sat,Sun", "Closed,09:00-16:00,Closed", TU_SA),
        ("Weekdays,Weekend", "09:00-16:00,10:00-12:00", "Mo-Fr 09:00-16:00; Sa,Su 10:00-12:00"),
        ("hours,Sunday hours", "09:00-16:00,10:00-12:00", "Mo-Sa 09:00-16:00; Su 10:00-12:00"),
        ("Weekday hours", "09:00-16:00", "Mo-Fr 09:00-16:00, Sa,Su unknown"),
        ("평일관람시작시각,평일관람종료시각", "09:00,16:00", "Mo-Fr 09:00-16:00, Sa,Su unknown"),
        (DAYS, MUSEUM.removesuffix("Closed"), f"{TU_SA}, Su unknown"),
        (
            "h/0/day,h/0/hours,h/1/day,h/1/hours,h/2/day,h/2/hours",
            "Wednesday,9 AM to 4 PM,Monday,Closed,Tuesday,9 AM to 4 PM",
            "Tu,We 09:00-16:00",
        ),
        ("Hours (summer)", "09:00-16:00", '09:00-16:00 unknown "summer 09:00-16:00"'),
        ("sunday_mass", "10:00-11:00", None),
        ("today_hours", "10:00-11:00", None),
        ("Hours (Sat)", "10:00-11:00", "Sa 10:00-11:00, Su-Fr unknown"),
        ("shift A,shift B", "09:00-16:00,10:00-12:00", None),
    ],
)
def test_no_days_hours_become_those_of_the_week(read, header, cells, hours):
    found = read(f"name,{header}\n" + "".join(f"{name},{cells}\n" for name in ("Salt Museum", "Old Mill", "Kite Hall")))
    assert [each.opening_hours for each in found] == [hours] * 3
    assert not (hours and found[0].extra)


def test_a_row_for_each_day_is_one_place(read):
    rows = [
        f"{name},{day},{hours}" for name in "AB" for day, hours in zip(DAYS.split(","), MUSEUM.split(","), strict=True)
    ]
    found = read("\n".join(["name,day,hours", *rows]))
    assert [(each.name, each.opening_hours) for each in found] == [("A", TU_SA), ("B", TU_SA)]


def test_the_day_of_closing_and_the_prices_of_days_are_no_timetable(read):
    found = read("name,closed on,hours,Sunday price,Monday price\nA,Monday,09:00-16:00,5,7\nB,Friday,09:00-16:00,9,12")
    assert [each.opening_hours for each in found] == ["09:00-16:00; Mo off", "09:00-16:00; Fr off"]
    assert found[0].extra["Sunday price"] == "5"


@pytest.mark.parametrize("heading", ["closed_days", "weekly off", "rest"])
def test_a_repeated_row_makes_no_timetable_of_the_day_of_closing(read, heading):
    found = read(f"name,{heading},hours\n" + "A,Monday,09:00-16:00\n" * 2 + "B,Friday,09:00-16:00")
    assert found[0].opening_hours == ("09:00-16:00" if heading == "rest" else "09:00-16:00; Mo off")


@pytest.mark.parametrize("heading", ["sunday_mass", "staff_hours_monday"])
def test_other_times_of_a_day_stay_a_column_of_their_own(read, heading):
    (found,) = read(f"name,hours,{heading}\nA,06:00-20:00,10:00-11:00")
    assert (found.opening_hours, found.extra) == ("06:00-20:00", {heading: "10:00-11:00"})


def test_a_column_of_weekdays_says_when_the_hours_hold(read):
    assert read("name,hours,closed\nA,09:00-16:00,Tuesday")[0].opening_hours == "09:00-16:00; Tu off"
    assert read("name,day,hours\nA,Sunday,16:00-22:00")[0].opening_hours == "Su 16:00-22:00"
