import json

FILE = "id,name,price,latitude,longitude\n1,A,30,34,108\n2,B,ask at the gate,,\n3,C,,,\n4,D,5,195,308\n5,E,5,34,109\n"


def test_the_report_counts_known_and_unread_values_and_rejected_rows(project, write, cli):
    project.import_attractions(write("a.csv", FILE), skip_bad_rows=True)
    report = json.loads(cli("quality", "--format", "json").out)
    price = next(each for each in report["coverage"] if each["field"] == "price")
    assert price == {
        "field": "price",
        "known": 2,
        "share": 0.5,
        "inferred": 0,
        "unread": 1,
        "example": "ask at the gate",
    }
    assert {(each["source"], each["row"]) for each in report["rejected"]} == {("a.csv", 5)}
    assert "1 rejected row." in cli("quality").out
    project.import_attractions(write("a.csv", FILE.replace("4,D,5,195,308\n", "")))
    assert not project.quality().rejected


def test_a_dry_run_stores_nothing(project, write):
    path = write("a.csv", "name,price\nA,30元")
    (report,) = project.import_attractions(path, dry_run=True)
    assert (report.outcome, report.preview[0].price, project.path.exists()) == ("added", 30, False)
    project.import_attractions(path)
    assert project.import_attractions(write("a.csv", "name,price\nA,40元"), dry_run=True)[0].outcome == "replaced"
    assert project.show("A").price == 30


def test_reviews_without_a_user_inform_the_attraction(fill):
    project = fill("id,name,rating\n1,A,\n2,B,3", "attraction,rating,comment\n1,5,\n1,5,\n1,2,Loud\n2,5,")
    first, second = project.export("attractions")
    assert (first.rating, first.review_count, first.sources["rating"]) == (4, 3, "reviews without a user")
    assert (second.rating, second.review_count) == (3, 1)
    assert (project.stats()["reviews"], project.stats()["users"]) == (4, 0)
    assert project.recommend(model="popularity")[0].attraction == "1"


def test_the_counts_are_those_of_the_records(sample_copy):
    sample_copy.import_attractions(
        [
            {"id": "a", "name": "Glass Hall", "city": "Beijing", "part_of": "Forbidden City", "price": "ask the guard"},
            {"id": "b", "name": "Paper Gate", "city": "Bangkok", "part_of": "No Such Palace"},
            {"id": "c", "name": "Tin Tower", "city": "Avon", "timezone": "sometime"},
        ]
    )
    records, coverage = sample_copy.export("attractions"), sample_copy.quality().coverage
    assert {each.field for each in coverage if each.unread} >= {"price", "part_of", "timezone"}
    for each in coverage:
        unread = [record.unread[each.field] for record in records if each.field in record.unread]
        assert (each.known, each.inferred, each.unread, each.example) == (
            sum(each.field in record.known() for record in records),
            sum(each.field in record.inferred for record in records),
            len(unread),
            next(iter(unread), None),
        ), each.field
