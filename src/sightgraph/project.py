"""The one facade. It delegates, and imports each layer on first use so that starting up stays quick.

A method marked `takes` is called with the fields of that request, which core/requests declares.
"""

from __future__ import annotations

import os
import weakref
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

from sightgraph.core.checks import check_choice, check_whole
from sightgraph.core.errors import ConfigError, EmptyProjectError, StoreError
from sightgraph.core.extras import need
from sightgraph.core.progress import Progress, silent
from sightgraph.core.records import Attraction, Fact, Kind, Record, Review
from sightgraph.core.requests.collect import CollectRequest, CrawlRequest
from sightgraph.core.requests.exports import ExportRequest, PullRequest, PushRequest
from sightgraph.core.requests.fields import Data, File
from sightgraph.core.requests.graph import AskManyRequest, AskRequest, NeighboursRequest, PathsRequest, SearchRequest
from sightgraph.core.requests.imports import EventsRequest, ImportRequest, ReviewRequest
from sightgraph.core.requests.lists import (
    PredictRequest,
    RecommendManyRequest,
    RecommendRequest,
    RelatedRequest,
    RuleRequest,
    WriteRequest,
)
from sightgraph.core.requests.methods import takes, takes_data, takes_either, takes_settings
from sightgraph.core.requests.plan import PlanRequest
from sightgraph.core.requests.training import (
    EmbedRequest,
    EvaluateRequest,
    ExperimentRequest,
    ExtractRequest,
    GuessRequest,
    ScoreTaggerRequest,
    TrainRequest,
    TrainTaggerRequest,
)
from sightgraph.core.spelling import option
from sightgraph.core.workers import HERE, Workers

if TYPE_CHECKING:
    from sightgraph.ask.answers import Answer
    from sightgraph.ask.asker import Asker
    from sightgraph.backup.check import Finding
    from sightgraph.core.model import TrainedModel
    from sightgraph.embed.job.results import Embedding, Guess
    from sightgraph.export.neo4j.push import PushReport
    from sightgraph.graph.explore import Subgraph
    from sightgraph.graph.graph import Graph
    from sightgraph.graph.places import Found
    from sightgraph.graph.visits import Visits
    from sightgraph.ingest.edits import UserData
    from sightgraph.ingest.events import Receipt
    from sightgraph.ingest.extract.job import Extraction
    from sightgraph.ingest.graph_build.loader import PinnedGraph
    from sightgraph.ingest.graph_build.reader import AttractionReader
    from sightgraph.ingest.importer import ImportReport
    from sightgraph.ingest.publishing import OwnColumn
    from sightgraph.ingest.quality import Quality
    from sightgraph.ingest.resolve.decisions import DoubtfulPair, Part
    from sightgraph.ingest.text_vectors import TextVectors
    from sightgraph.plan.trip import Trip
    from sightgraph.recommend.batch.stream import ListStream
    from sightgraph.recommend.batch.write import Written
    from sightgraph.recommend.evaluate.results import Evaluation
    from sightgraph.recommend.lists import ListMaker
    from sightgraph.recommend.models import Models
    from sightgraph.recommend.online.experiments import ExperimentReport
    from sightgraph.recommend.online.retraining import Retraining
    from sightgraph.recommend.overview import Overview
    from sightgraph.recommend.requests import ListRequests
    from sightgraph.recommend.results import Prediction, Recommendations
    from sightgraph.recommend.steering.rules import Rule
    from sightgraph.store.history import Entry
    from sightgraph.store.models import ModelVersion
    from sightgraph.store.store import Source
    from sightgraph.text.ner.tagger import Span


class Project:
    """A folder that holds the data and the trained models.

    The folder is `path`, else $SIGHTGRAPH_PROJECT, else ./sightgraph-data. The first import creates it.
    Wherever a method takes data, that is a file's path, a data frame or a list of dicts.
    Notes go to the `sightgraph` logger, and `progress` hears of long jobs.
    `cache` is another folder to keep the built graph in.
    """

    def __init__(
        self, path: str | os.PathLike[str] | None = None, *, progress: Progress = silent, cache: Path | None = None
    ) -> None:
        from sightgraph.ingest.graph_build.loader import GraphLoader

        self.path = Path(path or os.environ.get("SIGHTGRAPH_PROJECT") or "sightgraph-data").expanduser().absolute()
        self._progress = progress
        self.cache, self.is_public = cache, False
        self._graphs: GraphLoader | PinnedGraph = GraphLoader(self.path, cache=cache)
        self._read: dict[bool, AttractionReader] = {}
        self._asking: Asker | None = None

    @takes_data(ImportRequest)
    def import_files(self, data: Sequence[Data], asked: ImportRequest) -> list[ImportReport]:
        """Work out what each table holds, and import them in the right order, all or nothing."""
        return self._import(None, data, asked)

    @takes_data(ImportRequest)
    def import_attractions(self, data: Sequence[Data], asked: ImportRequest) -> list[ImportReport]:
        """Import catalogues, all or nothing."""
        return self._import("attractions", data, asked)

    @takes_data(ImportRequest)
    def import_reviews(self, data: Sequence[Data], asked: ImportRequest) -> list[ImportReport]:
        """Import reviews or visits, and the attractions that they describe and the project lacks."""
        return self._import("reviews", data, asked)

    @takes_data(ImportRequest)
    def import_events(self, data: Sequence[Data], asked: ImportRequest) -> list[ImportReport]:
        """Import what users did in an app: impressions, views, clicks, saves, bookings, visits and dismissals."""
        return self._import("events", data, asked)

    @takes_data(ImportRequest)
    def import_triples(self, data: Sequence[Data], asked: ImportRequest) -> list[ImportReport]:
        """Import facts as head, relation and tail."""
        return self._import("triples", data, asked)

    def import_sample(self) -> None:
        """Write the built-in sample to the folder `sample`, and import it. Refused beside other data."""
        from sightgraph.ingest.sample.files import write_sample
        from sightgraph.store.database import exists

        if exists(self.path) and any(source.key != f"sample {source.kind}" for source in self.sources()):
            raise StoreError(
                f"{self.path} holds data of your own. Give the sample another folder with {option('project')}."
            )
        credit = "Sample: model-written facts, simulated reviews"
        for kind, path in write_sample(self.path / "sample").items():
            asked = ImportRequest(source=f"sample {kind}", mode="replace", crs="wgs84", attribution=credit)
            self._import(kind, [path], asked)

    @takes_either(CollectRequest, CrawlRequest)
    def collect(self, asked: CollectRequest | CrawlRequest) -> list[ImportReport]:
        """Fetch a place's attractions from wikidata, osm or wikivoyage, or crawl a site, and import them.

        `target` is the place's name or the site's URL. The keywords from `selectors` on are a crawl's, and so is
        `delay`. A failure leaves the graph as it was.
        """
        from sightgraph.ingest.collect.job import collect

        return collect(self.path, asked, self._import, self._progress)

    @takes_settings(TrainTaggerRequest)
    def train_tagger(self, asked: TrainTaggerRequest) -> dict[str, Any]:
        """Train a tagger of names on a labelled file, or else on the project's own descriptions, and report on it."""
        from sightgraph.ingest.extract.tagging import train_tagger

        return train_tagger(asked, self._described, self._progress)

    @takes(ScoreTaggerRequest)
    def score_tagger(self, asked: ScoreTaggerRequest) -> dict[str, Any]:
        """Precision, recall and F1 on a labelled file: by whole entity, by type and by tag."""
        from sightgraph.ingest.extract.tagging import score_tagger

        return score_tagger(asked, self._described, self._progress)

    def tag(self, texts: str | Sequence[str], tagger: str | os.PathLike[str] = "dictionary") -> list[list[Span]]:
        """The names in each text, by the graph's dictionary, a trained tagger's folder or a pretrained model."""
        from sightgraph.ingest.extract.tagging import open_tagger

        return open_tagger(tagger, self._described).tag([texts] if isinstance(texts, str) else texts)

    @takes_data(ExtractRequest)
    def extract(self, files: Sequence[File], asked: ExtractRequest) -> Extraction:
        """Turn text files, or else the descriptions and comments, into facts. These never override imported values."""
        from sightgraph.ingest.extract.job import extract

        with _workers(asked.scheduler) as workers:
            return extract(self.path, self._catalogue()[1], files, asked.tagger, self._progress, workers)

    def facts(self, place: str | None = None) -> list[Fact]:
        """The extracted facts of one attraction or of all, each with its sentence and confidence."""
        from sightgraph.graph.public import public_facts
        from sightgraph.ingest.extract.job import stored_facts

        facts = stored_facts(self.path, None if place is None else [self.show(place).id])
        return public_facts(facts) if self.is_public else facts

    def remove_facts(self, *origins: str) -> int:
        """Take back what was extracted from "description", "comment" or a file of this name, or else all of it."""
        from sightgraph.ingest.extract.job import remove_facts

        return remove_facts(self.path, origins)

    def sources(self) -> list[Source]:
        """What has been imported or retired. Where two disagree, the later one wins."""
        from sightgraph.store.database import open_store

        with open_store(self.path) as store:
            return store.sources()

    def remove_source(self, source_id: int | str) -> Source:
        """Delete a source's rows for good, by its id or name in `sources`."""
        from sightgraph.ingest.sources.removal import remove_source

        return remove_source(self.path, source_id)

    def retire_source(self, source_id: int | str) -> Source:
        """Take a source's rows out of the data, until they are restored."""
        from sightgraph.ingest.sources.removal import retire_source

        return retire_source(self.path, source_id, retired=True)

    def restore_source(self, source_id: int) -> Source:
        """Bring back a retired source, or the rows that a newer version of a file dropped, by the id in `sources`."""
        from sightgraph.ingest.sources.removal import retire_source

        return retire_source(self.path, source_id, retired=False)

    def credit_source(self, source_id: int | str, attribution: str | None) -> Source:
        """Say whom to credit for a source, as `attribution` does at an import."""
        from sightgraph.ingest.sources.removal import credit_source

        return credit_source(self.path, source_id, attribution)

    def history(self) -> list[Entry]:
        """The edits, hidings, merges, splits, uploads and retirements, the latest first."""
        from sightgraph.ingest.history import history

        return history(self.path)

    def undo(self, change_id: int) -> Entry:
        """Take back a change of the `history`, unless a later one about the same thing still stands."""
        from sightgraph.ingest.history import undo

        return undo(self.path, change_id)

    def daily_events(self, days: int = 30) -> dict[str, dict[str, int]]:
        """For each of the last days in UTC, how many events there were of each kind."""
        from sightgraph.store.database import open_store

        check_whole("days", days, 1, 10_000)
        with open_store(self.path) as store:
            return store.events.daily_counts(days)

    def browse(self, k: int = 50, offset: int = 0) -> list[Attraction]:
        """A page of the catalogue, parts and closed places too, with the most prominent first."""
        catalogue = self._attractions(private=True)
        return catalogue.get((-catalogue.graph.prominence).argsort(kind="stable")[offset : offset + k].tolist())

    @takes(ReviewRequest)
    def add_review(self, asked: ReviewRequest) -> Review:
        """Store one review or visit, of now unless `time` says otherwise. The same one again changes nothing."""
        from sightgraph.ingest.edits import add_review

        review = Review(asked.user, self._id_of(asked.place), asked.rating, asked.time, asked.comment)
        return add_review(self.path, review)

    @takes_data(EventsRequest)
    def add_events(self, data: Sequence[Data], asked: EventsRequest) -> Receipt:
        """Store events as they happen, all or none: dicts or `Event`s, or a list of them. A repeat counts once."""
        from sightgraph.core.events import EventNames
        from sightgraph.ingest.events import add_events, checked_events

        given = [each for some in data for each in (some if isinstance(some, list) else [some])]
        places = self._graphs.load(any_reviews=True)[1].places
        return add_events(self.path, checked_events(given, places, self._hidden_ids, EventNames(asked.events)))

    def delete_review(self, user: str, place: str) -> int:
        """Delete the user's reviews of one attraction, and count them. No import brings them back."""
        from sightgraph.ingest.edits import delete_review

        return delete_review(self.path, _texts(user)[0], self._hidden_ids().get(place) or self._id_of(place))

    def reviews_of(self, user: str) -> list[Review]:
        """A user's reviews and visits, from every source."""
        from sightgraph.ingest.edits import reviews_by

        return reviews_by(self.path, _texts(user)[0])

    def export_user(self, user: str) -> UserData:
        """A user's reviews and events, the triples that name them and the facts read in their comments."""
        from sightgraph.ingest.edits import export_user

        return export_user(self.path, _texts(user)[0])

    def erase_user(self, user: str) -> int:
        """Delete a user's reviews, events and triples, and count them. No file of the project names them afterwards."""
        from sightgraph.ingest.edits import erase_user

        return erase_user(self.path, _texts(user)[0], self.cache)

    def add_attraction(self, **values: Any) -> str:
        """Store one attraction, by the import's field names and rules, and give its id."""
        from sightgraph.ingest.edits import add_attraction

        return add_attraction(self.path, values)

    def edit_attraction(self, place: str, /, *, clear: str | Sequence[str] = (), **values: Any) -> None:
        """Set some fields, and `clear` others; None changes nothing. This outranks every source and later import."""
        from sightgraph.ingest.edits import edit_attraction, whole_for

        current = self.show(place)
        if values.get("part_of"):
            values["part_of"] = whole_for(self._graphs.load()[1], current.id, _texts(values["part_of"])[0])
        edit_attraction(self.path, current, values, _texts(clear))

    def hide(self, place: str, *, hidden: bool = True) -> None:
        """Take an attraction out of the graph, or with `hidden` False bring it back. Its reviews wait for it."""
        from sightgraph.ingest.edits import set_hidden

        set_hidden(self.path, self._graphs.load()[1].places, str(place), hidden)

    def hidden(self) -> list[Attraction]:
        """The attractions that are hidden."""
        from sightgraph.ingest.edits import hidden_attractions

        return hidden_attractions(self.path)

    def columns(self) -> list[OwnColumn]:
        """The catalogues' columns that are no field, and whether each is public."""
        from sightgraph.ingest.publishing import own_columns

        return own_columns(self.path)

    def publish(self, *columns: str, public: bool = True) -> None:
        """Show these columns to visitors and use them in the graph, or with `public` False take that back."""
        from sightgraph.ingest.publishing import set_published

        set_published(self.path, _texts(columns), public)

    def backup(self, archive: str | os.PathLike[str]) -> None:
        """Write the project's data and models to one file. Others may read and write meanwhile."""
        from sightgraph.backup.job import back_up

        back_up(self.path, Path(archive).expanduser())

    def restore(self, archive: str | os.PathLike[str], *, replace: bool = False) -> None:
        """Put a backup in the project's place. A project that is there already needs `replace`."""
        from sightgraph.backup.job import restore

        restore(self.path, Path(archive).expanduser(), replace=replace)

    def check(self) -> list[Finding]:
        """Verify the database, the graph and every model, and change nothing."""
        from sightgraph.backup.check import check

        return check(self.path)

    def pinned(self, models: Mapping[str, TrainedModel]) -> Project:
        """A view that keeps today's graph and these models whatever is written, for any number of threads.

        Only a user's own reviews are read afresh, so that a review changes their next list. It never trains.
        """
        from sightgraph.recommend.models import Models

        return self.view(*self._graphs.load(), Models(self.path, silent, models))

    def view(self, revision: str, graph: Graph, models: Models, *, is_public: bool = False) -> Project:
        """A pinned view of this graph and these models. For the server, which keeps its own."""
        from sightgraph.ingest.graph_build.loader import PinnedGraph

        view = Project(self.path, cache=self.cache)
        view._graphs, view._models, view.is_public = PinnedGraph(revision, graph), models, is_public
        view._vectors = self._vectors
        return view

    def public(self) -> Project:
        """This pinned view for callers without the token, who learn nothing that fewer than three users share.

        That holds for its lists, answers, plans, searches, facts and pieces of the graph. It knows no stored user,
        and no column that was not published.
        """
        from sightgraph.graph.public import public_graph
        from sightgraph.recommend.models import PublicModels

        if not self._graphs.pinned:
            raise ConfigError("Only a pinned view has a public view.")
        revision, graph = self._graphs.load()
        return self.view(revision, public_graph(graph), PublicModels(self._models, graph), is_public=True)

    def stats(self) -> dict[str, int]:
        """The counts of attractions, reviews, users, entities and triples."""
        return self._graphs.load()[1].stats()

    def show(self, place: str) -> Attraction:
        """An attraction, by its id or any of its names."""
        return self.show_many([str(place)])[0]

    def has_ids(self, ids: Iterable[str]) -> bool:
        """Whether each is the id of an attraction."""
        return all(map(self._graphs.load()[1].places.by_id.__contains__, ids))

    @takes(SearchRequest)
    def search(self, asked: SearchRequest) -> list[Found]:
        """Attractions by part of a name, in either Chinese script or in pinyin, in spite of a typo; else by meaning."""
        from sightgraph.recommend.lists import search

        graph = self._graphs.load()[1]
        return search(graph, asked, lambda: self._vectors.space(graph, is_serving=self._graphs.pinned))

    def quality(self) -> Quality:
        """The coverage of each field, the rejected rows and the doubtful merges."""
        from sightgraph.ingest.quality import quality_of

        return quality_of(self.path, self._catalogue()[1])

    def doubts(self, k: int | None = None) -> list[DoubtfulPair]:
        """The pairs of attractions that may be one, likeliest first: k of them, or all."""
        from sightgraph.ingest.resolve.decisions import doubtful_pairs

        self._match_rows()
        return doubtful_pairs(self.path, k)

    def parts(self, place: str) -> list[Part]:
        """The rows that an attraction was fused from, each with the reason."""
        from sightgraph.ingest.resolve.decisions import parts_of

        return parts_of(self.path, self._graphs.load()[1].places, str(place))

    def merge(self, *places: str) -> Attraction:
        """Make one attraction of several. All their ids keep working."""
        from sightgraph.ingest.resolve.decisions import merge

        return self.show(merge(self.path, self._graphs.load()[1].places, _texts(places)))

    def split(self, *places: str) -> list[Attraction]:
        """Take an id out of its attraction, break a named one into its rows, or mark two as different, for good."""
        from sightgraph.ingest.resolve.decisions import split

        return [self.show(each) for each in split(self.path, self._graphs.load()[1].places, _texts(places))]

    def export(self, kind: Kind) -> Sequence[Record]:
        """Every attraction, review or event, or every triple of the graph."""
        from sightgraph.ingest.graph_build.stored import load_events, load_reviews

        check_choice("kind", kind, *get_args(Kind))
        if kind in ("reviews", "events"):
            return load_reviews(self.path) if kind == "reviews" else load_events(self.path)
        return list(self._graphs.load()[1].triples()) if kind == "triples" else self._attractions(private=True).all()

    def export_json(self, kind: Kind) -> Iterable[str]:
        """The same records, each as a line of JSON."""
        from sightgraph.core.json_text import to_json

        def line(record: Record) -> str:
            return to_json(record.to_dict())

        return self._attractions(private=True).each(line) if kind == "attractions" else map(line, self.export(kind))

    @takes(ExportRequest)
    def export_as(self, asked: ExportRequest) -> None:
        """Write the graph as graphml, turtle, jsonld, geojson, pykeen or recbole."""
        from sightgraph.export.job import export_graph

        export_graph(self.path, self._graphs.load()[1], asked)

    @takes(PushRequest)
    def push_neo4j(self, asked: PushRequest) -> PushReport:
        """Bring the graph's mirror in Neo4j up to date, and touch nothing else there."""
        from sightgraph.export.neo4j.push import push

        revision, graph = self._catalogue()
        return push(self.path, graph, asked, lambda name: self._models.model(name, revision, graph), self._progress)

    @takes(PullRequest)
    def pull_neo4j(self, asked: PullRequest) -> list[ImportReport]:
        """Import a graph from Neo4j, in place of the last pull from there."""
        from sightgraph.export.neo4j.pull import pull

        return pull(self.path, asked, self._import, self._progress)

    @takes_settings(TrainRequest)
    def train(self, asked: TrainRequest) -> TrainedModel:
        """Fit a model on all the data, and put it in use as a new version."""
        self._match_rows()
        with _workers(asked.scheduler) as workers:
            return self._models.train(asked, *self._catalogue(), workers)

    def retrain(self) -> Retraining:
        """Train auto again with its own settings. The new version is used only if validation finds it no worse."""
        from sightgraph.recommend.online.retraining import retrain

        return retrain(self._models, *self._catalogue())

    @takes(RecommendRequest)
    def recommend(self, asked: RecommendRequest) -> Recommendations:
        """A list with reasons: for a stored user, for a newcomer who likes or dislikes some places, or for a group.

        With nothing to go on, the list is the popular attractions, marked as a fallback. For a list for each of
        several users, call `recommend_many`.
        """
        return self._list_requests().recommend(asked)

    @takes(RecommendManyRequest)
    def recommend_many(self, asked: RecommendManyRequest) -> ListStream:
        """Stream the lists of many users: ids, data with a column `user` and perhaps `city`, or by default everyone."""
        return self._list_requests().recommend_many(asked, self._progress)

    @takes(WriteRequest)
    def write_recommendations(self, asked: WriteRequest) -> Written:
        """Write the lists of `recommend_many` to a folder or fsspec URL, as one Parquet file.

        It replaces the last one there in a single step. `part_users` users are worked on at a time.
        """
        from sightgraph.recommend.batch.destination import Destination
        from sightgraph.recommend.batch.write import Batch, write_lists

        destination, requests = Destination.of(asked.out), self._list_requests()
        revision, graph = requests.lists.revision, requests.lists.graph
        with _workers(asked.scheduler) as workers:
            audience, setup = requests.audience(asked, asked.users)
            models = {key: self._models.model(key, revision, graph) for key in audience.models}
            batch = Batch(graph, revision, models, setup, asked.reasons, destination)
            return write_lists(batch, audience, asked.part_users, self._progress, workers)

    @takes(RelatedRequest)
    def related(self, asked: RelatedRequest) -> Recommendations:
        """Attractions of the same area, period, score and category, each with its `group`. Needs no model."""
        requests = self._list_requests()
        vectors = self._vectors
        return requests.related(asked, partial(vectors.among, requests.lists.graph) if vectors.exist() else None)

    def rules(self) -> list[Rule]:
        """The stored rules, whether they hold today or not."""
        return list(self._rules())

    @takes(RuleRequest)
    def add_rule(self, asked: RuleRequest) -> Rule:
        """Steer every list from `start` through `end`."""
        from sightgraph.recommend.steering.rules import add_rule

        return add_rule(self.path, self._catalogue()[1], asked)

    def remove_rule(self, name: str) -> None:
        """Delete a stored rule."""
        from sightgraph.recommend.steering.rules import remove_rule

        remove_rule(self.path, str(name))

    def models(self) -> list[ModelVersion]:
        """Each model's version in use and the others that are kept, the latest first."""
        from sightgraph.recommend.online.versions import model_versions

        return model_versions(self.path)

    def use_model(self, model: str) -> ModelVersion:
        """Put a kept version in use, given as auto@3."""
        from sightgraph.recommend.online.versions import use_version

        return use_version(self.path, str(model))

    def roll_back(self, model: str = "auto") -> ModelVersion:
        """Put the latest version before the one in use back in use."""
        from sightgraph.recommend.online.versions import roll_back

        return roll_back(self.path, str(model))

    @takes(ExperimentRequest)
    def start_experiment(self, asked: ExperimentRequest) -> ExperimentReport:
        """Split the stored users between two models, in place of auto. One experiment runs at a time."""
        from sightgraph.recommend.online.experiments import start_experiment

        return start_experiment(self.path, asked, self._list_maker(*self._catalogue()))

    def stop_experiment(self, name: str | None = None) -> ExperimentReport:
        """End the running experiment, and keep its figures as they stand. Everyone gets auto again."""
        from sightgraph.recommend.online.experiments import stop_experiment

        return stop_experiment(self.path, name)

    def experiment(self, name: str | None = None) -> ExperimentReport:
        """Click-through and bookings in an experiment, or else in the latest, with 95% intervals."""
        from sightgraph.recommend.online.experiments import report_on

        return report_on(self.path, name)

    def experiments(self) -> list[ExperimentReport]:
        """The same for every experiment, the latest first."""
        from sightgraph.recommend.online.experiments import all_reports

        return all_reports(self.path)

    def overview(self, *, language: str = "en") -> Overview:
        """The cities and categories that there are to choose from."""
        from sightgraph.recommend.overview import overview

        return overview(self._graphs.load()[1], language)

    @takes(NeighboursRequest)
    def neighbours(self, asked: NeighboursRequest) -> Subgraph:
        """The facts around an attraction or any other entity, with hubs folded. Users are never among them."""
        from sightgraph.graph.explore import neighbours

        return neighbours(self._graphs.load()[1], asked)

    @takes(PathsRequest)
    def paths(self, asked: PathsRequest) -> Subgraph:
        """The shortest chains of facts between two entities, found in bounded time."""
        from sightgraph.graph.explore import paths

        return paths(self._graphs.load()[1], asked)

    def show_many(self, places: Sequence[str], *, skip_unknown: bool = False) -> list[Attraction]:
        """Several attractions at once, in this order. `skip_unknown` leaves out all but exact ids and names."""
        catalogue = self._attractions(private=True)
        if skip_unknown:
            places = [place for place in _texts(places) if len(catalogue.graph.places.matches(place)) == 1]
        return catalogue.get([catalogue.graph.places.find(place) for place in _texts(places)])

    @takes(AskRequest)
    def ask(self, asked: AskRequest) -> Answer:
        """Answer a question in Chinese or English, with the facts that the answer rests on."""
        return self._asker().answer(asked)

    @takes(AskManyRequest)
    def ask_many(self, asked: AskManyRequest) -> list[Answer]:
        """An answer for each row's `question`, and its `about` if it has one."""
        return self._asker().answer_all(asked)

    @takes(PlanRequest)
    def plan(self, asked: PlanRequest) -> Trip:
        """Choose and order the stops of each day."""
        from datetime import UTC, datetime

        from sightgraph.plan.job import plan_trip

        lists = self._list_maker(*self._catalogue())
        return plan_trip(self._attractions(lists.graph), lists, asked, datetime.now(UTC))

    @takes(PredictRequest)
    def predict(self, asked: PredictRequest) -> list[Prediction]:
        """The rating from 1 to 5 for each row's `user` and `attraction`."""
        from sightgraph.ingest.rows.reviews import read_pairs
        from sightgraph.recommend.ratings import predictions

        revision, graph = self._catalogue()
        wanted, trained = read_pairs(asked.pairs, graph.places), self._models.model(asked.model, revision, graph)
        return predictions(graph, trained.arrays, self._models.scorer(asked.model, revision, graph), wanted)

    @takes(EvaluateRequest)
    def evaluate(self, asked: EvaluateRequest) -> Evaluation:
        """Test the models against tuned baselines on held-out reviews. Stored models are left as they are."""
        from sightgraph.recommend.evaluate.checks import check_evaluation
        from sightgraph.recommend.evaluate.evaluation import evaluate

        check_evaluation(asked)
        self._match_rows()
        with _workers(asked.scheduler) as workers:
            graph = self._vectors.attached(self._catalogue()[1], encodes=True)
            return evaluate(graph, self.path.name, asked, self._progress, workers)

    @takes_settings(EmbedRequest)
    def embed(self, asked: EmbedRequest) -> Embedding:
        """Vectors for a folder of splits, a file of triples or edges, or else the project's graph. Nothing is stored.

        The result has `ids`, `vectors`, `report`, `save(path)`, `similar(id)` and `similar_many(ids)`.
        """
        from sightgraph.embed.job.run import embed

        return embed(asked, lambda: self._catalogue()[1], self._progress)

    @takes_settings(GuessRequest)
    def guess(self, asked: GuessRequest) -> list[Guess]:
        """A likely value for each attraction that lacks one. Nothing is stored."""
        from sightgraph.embed.job.guesses import guess_facts

        return guess_facts(self._catalogue()[1], asked, self._progress)

    def _import(self, kind: Kind | None, data: Sequence[Data], asked: ImportRequest) -> list[ImportReport]:
        from sightgraph.ingest.importer import import_data

        return import_data(self.path, kind, data, asked, self._progress)

    def _match_rows(self) -> None:
        from sightgraph.ingest.resolve.fusion import fuse_if_outdated

        fuse_if_outdated(self.path)

    def _hidden_ids(self) -> dict[str, str]:
        return {known: each.id for each in self.hidden() for known in (each.id, *each.other_ids)}

    def _id_of(self, place: str) -> str:
        places = self._graphs.load(any_reviews=True)[1].places
        return places.ids[places.find(_texts(place)[0])]

    def _described(self) -> tuple[Graph, list[Attraction]]:
        return self._catalogue()[1], self._attractions().all()

    def _attractions(self, graph: Graph | None = None, *, private: bool = False) -> AttractionReader:
        """With `private`, they have the columns that were not published too, except in a public view."""
        from sightgraph.ingest.graph_build.reader import AttractionReader

        graph, private = graph or self._graphs.load()[1], private and not self.is_public
        held = self._read.get(private)
        if held is None or held.graph is not graph:
            held = AttractionReader(self.path, graph, private=private)
            self._read = {key: each for key, each in self._read.items() if each.graph is graph} | {private: held}
        return held

    def _asker(self) -> Asker:
        from sightgraph.ask.asker import Asker

        revision, graph = self._graphs.load()
        catalogue = self._attractions(graph)
        if self._asking is None or self._asking.reader is not catalogue or self._asking.lists.revision != revision:
            # With a cycle, a view that a server has replaced would keep its graph until the next full collection.
            this, lists = weakref.proxy(self), self._list_maker(revision, graph)
            self._asking = Asker(catalogue, lists, lambda *given, **options: this.plan(*given, **options))
        return self._asking

    def _list_maker(self, revision: str, graph: Graph) -> ListMaker:
        from sightgraph.recommend.lists import ListMaker

        # Nothing here refers to this view, so that its graph is freed as soon as a server has the next one.
        is_pinned = self._graphs.pinned
        histories_of = partial(_histories, self.path, graph, is_pinned=is_pinned, is_public=self.is_public)
        load_space = partial(self._vectors.space, graph, is_serving=is_pinned)
        return ListMaker(revision, graph, self._models, histories_of, load_space)

    def _list_requests(self) -> ListRequests:
        from sightgraph.recommend.requests import ListRequests

        revision, graph = self._catalogue()
        lists = self._list_maker(revision, graph)
        return ListRequests(self.path, lists, self._attractions(graph), self._hidden_ids, self._rules)

    def _catalogue(self) -> tuple[str, Graph]:
        revision, graph = self._graphs.load()
        if not graph.attraction_count:
            raise EmptyProjectError("The project has no attractions. Import some: sightgraph import attractions FILE")
        return revision, graph

    @cached_property
    def _rules(self) -> Callable[[], list[Rule]]:
        from sightgraph.recommend.steering.rules import stored_rules
        from sightgraph.store.cached_read import CachedRead

        return CachedRead(self.path, stored_rules)

    @cached_property
    def _vectors(self) -> TextVectors:
        from sightgraph.ingest.text_vectors import TextVectors

        return TextVectors(self.path, self._progress)

    @cached_property
    def _models(self) -> Models:
        from sightgraph.recommend.models import Models

        return Models(self.path, self._progress)


def _histories(folder: Path, graph: Graph, users: Sequence[str], *, is_pinned: bool, is_public: bool) -> Visits:
    """A pinned graph may be older than a user's last review, so there the store has the word."""
    from sightgraph.recommend.recommender import user_rows

    if is_public:
        raise ConfigError("A public view knows no stored user.")
    if not is_pinned:
        return graph.visits.select(user_rows(graph, users))
    from sightgraph.ingest.graph_build.histories import stored_histories

    return stored_histories(folder, graph, users)


def _workers(scheduler: str | None) -> AbstractContextManager[Workers]:
    if scheduler is None:
        return nullcontext(HERE)
    need("A cluster", "cluster", "distributed")
    from sightgraph.core.cluster.workers import connected

    return connected(scheduler)


def _texts(values: object) -> list[str]:
    """One value or several, spelt as an import would spell them."""
    from sightgraph.ingest.readers.table import cell_text

    return list(map(cell_text, values if isinstance(values, Iterable) and not isinstance(values, str) else [values]))
