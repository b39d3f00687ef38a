import pytest

from sightgraph import InputError, Project, StoreError
from sightgraph.store.store import Store

CATALOGUE = "id,name,dynasty\n1,A,Tang\n2,B,Tang\n3,C,Qin\n"
REVIEWS = "user,attraction\nann,1\nann,3\nbo,2\n"


def everything(project):
    return [project.export(kind) for kind in ("attractions", "reviews", "triples")]


def test_importing_again_changes_nothing(project, write):
    def import_all():
        return [
            *project.import_attractions(write("a.csv", CATALOGUE)),
            *project.import_reviews(write("r.csv", REVIEWS), write("copy.csv", REVIEWS)),
            *project.import_triples(write("t.csv", "head,relation,tail\n1,built_by,Wu\n")),
        ]

    import_all()
    before = everything(project), project.sources()
    assert {report.outcome for report in import_all()} == {"unchanged"}
    assert (everything(project), project.sources()) == before
    assert project.stats() == {"attractions": 3, "reviews": 3, "users": 2, "entities": 8, "triples": 7}


def test_a_removed_row_takes_its_edges_and_they_return_with_it(project, write):
    project.import_attractions(write("a.csv", CATALOGUE))
    project.import_reviews(write("r.csv", REVIEWS))
    project.import_triples(write("t.csv", "head,relation,tail\n3,built_by,Wu\n"))
    before = everything(project)
    project.import_attractions(write("a.csv", CATALOGUE.replace("3,C,Qin\n", "")))
    assert set(project.export("triples")) == {triple for triple in before[2] if "3" not in triple}
    project.import_attractions(write("a.csv", CATALOGUE))
    assert everything(project) == before


def test_the_next_batch_under_an_old_file_name_loses_nothing(fill, write):
    project = fill(CATALOGUE)
    project.import_reviews(write("today.csv", REVIEWS))
    project.import_reviews(path := write("today.csv", "user,attraction\ncy,1\n"))
    assert project.stats()["reviews"] == 4
    project.import_reviews(path, mode="replace")
    assert project.stats()["reviews"] == 1


def test_each_value_names_its_source_and_an_import_can_be_undone(project, write):
    project.import_attractions(write("old.csv", "id,name,city,price\n1,A,Xi'an,10\n"))
    project.import_attractions(write("new.csv", "id,name,price\n1,A,20\n"))
    shown = project.show("1")
    stated = {field: source for field, source in shown.sources.items() if field not in shown.inferred}
    assert (shown.price, stated) == (20, {"name": "new.csv", "city": "old.csv", "price": "new.csv"})
    project.remove_source(project.sources()[-1].id)
    assert project.show("1").price == 10


def test_two_catalogues_that_both_count_from_one_are_not_merged(fill, write):
    project, other = fill(CATALOGUE), write("b.csv", "id,name\n1,X\n2,Y\n")
    with pytest.raises(InputError, match="id_prefix"):
        project.import_attractions(other)
    project.import_attractions(other, id_prefix="b-")
    project.import_reviews([{"user": "ann", "attraction": "1"}], id_prefix="b-")
    assert project.show(project.export("reviews")[0].attraction).name == "X"


def test_one_bad_file_stops_them_all(fill, write):
    project = fill(CATALOGUE)
    with pytest.raises(InputError):
        project.import_reviews(write("good.csv", REVIEWS), write("bad.csv", "user,attraction\nann,9\n"))
    assert project.stats()["reviews"] == 0


def test_an_import_that_stops_halfway_leaves_the_old_graph(project, write, monkeypatch):
    project.import_attractions(write("a.csv", CATALOGUE))
    before, save = everything(project), Store.save

    def save_and_stop(*arguments):
        save(*arguments)
        raise KeyboardInterrupt

    monkeypatch.setattr(Store, "save", save_and_stop)
    with pytest.raises(KeyboardInterrupt):
        project.import_attractions(write("a.csv", CATALOGUE.replace("Tang", "Song")))
    assert everything(project) == before


def test_a_price_brings_its_own_currency(project):
    def price_after(**row):
        project.import_attractions([{"id": 1, "name": "A", **row}])
        return project.show("A").price, project.show("A").currency

    assert price_after(price="500 THB") == (500, "THB")
    assert price_after(currency="EUR") == (500, "THB")
    assert price_after(price="$15") == (15, None)
    assert price_after(currency="USD") == (15, "USD")


@pytest.mark.parametrize("form", ["csv", "json", "records"])
def test_an_export_imports_as_it_was(fill, cli, write, form):
    project = fill(
        "id,name,price,opening_hours,lat,lon,sources,style\n"
        "1,A|甲,ask at the gate,varies,30,,a leaflet,=old\n2,B,5元,9am-5pm,30,100,,=old\n3,C,1.2340,,,,,",
        "user,attraction,rating,time,comment,trip\nann,1,1,2024-05-31 10:00 GMT+8,Shut,solo\nann,2,,,,",
        "head,relation,tail\n1,built_by,Wu",
    )
    copy = Project("copy")
    for kind in "attractions", "reviews", "triples":
        data = (
            project.export(kind) if form == "records" else write(f"x.{form}", cli("export", kind, "--format", form).out)
        )
        getattr(copy, f"import_{kind}")(data, mode="append")
    (places, *rest), (copied_places, *copied_rest) = everything(project), everything(copy)
    assert [each._replace(sources={}) for each in copied_places] == [each._replace(sources={}) for each in places]
    assert copied_rest == rest


def test_only_ends_that_were_attractions_go_with_them(fill):
    project = fill("name,city\nBeijing,\nLama Temple,X", triples="head,relation,tail\nLama Temple,built_by,Wu")
    project.remove_source(1)
    fill("id,name\nx,X", triples="head,relation,tail\nx,near,Beijing")
    assert project.export("triples") == [("x", "near", "Beijing")]


def test_triples_imported_again_still_wait_for_their_attraction(fill, write):
    project, path = fill(CATALOGUE), write("t.csv", "head,relation,tail\n1,built_by,Wu\n")
    project.import_triples(path)
    project.remove_source(1)
    project.import_triples(path)
    assert project.export("triples") == []


def test_triples_say_how_many_attractions_they_touch(fill, cli, write):
    fill(CATALOGUE)
    assert (
        "touch 2 attractions" in cli("import", "triples", write("t.csv", "head,relation,tail\n1,near,2\n1,by,Wu")).err
    )
    assert "touch no attraction" in cli("import", "triples", write("u.csv", "head,relation,tail\n9,by,Wu")).err


def test_the_sample_is_never_mixed_into_real_data(fill):
    with pytest.raises(StoreError, match="data of your own"):
        fill(CATALOGUE).import_sample()
