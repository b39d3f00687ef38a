from datetime import date

import pytest

from sightgraph import Project

ATTRACTIONS = """\
id,name,category,city,district,latitude,longitude,dynasty,price,currency,opening_hours,rating,visit_minutes,phone,ramp,architect
pagoda,云塔|Cloud Pagoda,Pagoda|Temple,Xi'an,Yanta,34.22,108.96,Tang,40,CNY,08:00-18:00,4.6,90,029-1234567,no,Li Chun
temple,松风寺|Pine Temple,Temple,Xi'an,Yanta,34.225,108.96,Tang,0,CNY,08:00-17:00,4.4,45,,yes,
bronzes,青铜博物馆|Bronze Museum,Museum,Xi'an,Beilin,34.235,108.96,Modern,0,CNY,Tu-Su 09:00-17:00,4.8,180,,yes,
steles,石经馆|Stele Hall,Museum|Temple,Xi'an,Beilin,34.23,108.96,Song,30,CNY,09:00-21:30,4.5,120,,,
xian-bell,西安钟楼|Xi'an Bell Tower,Monument,Xi'an,Beilin,34.26,108.94,Ming,50,CNY,"09:00-12:00,14:00-18:00",4.5,30,,no,
silk,丝绸博物馆|Silk Museum,Museum,Xi'an,Yanta,,,,,,,,,,,
beijing-bell,北京钟楼|Beijing Bell Tower,Monument,Beijing,Dongcheng,39.94,116.39,Ming|Qing,20,CNY,09:00-17:00,4.3,40,,,
lotus,莲池公园|Lotus Park,Park,Beijing,Haidian,39.9900,116.2700,Qing,10,CNY,24/7,4.7,240,,yes,
market,河畔夜市|Riverside Night Market,Market,Bangkok,Sathon,13.7000,100.5000,,100,THB,20:00-02:00,4.1,120,,,
"""
TRIPLES = """\
head,relation,tail
city:Xi'an,also_called,西安
city:Beijing,also_called,北京
district:Yanta,also_called,雁塔区
district:Beilin,also_called,碑林区
silk,nearby,pagoda
"""
WEDNESDAY = date(2027, 1, 6)


@pytest.fixture(scope="session")
def town(tmp_path_factory):
    """Nine made-up attractions, of which the Silk Museum has almost no values."""
    folder = tmp_path_factory.mktemp("town")
    project = Project(folder / "project")
    for kind, text in ("attractions", ATTRACTIONS), ("triples", TRIPLES):
        (path := folder / f"{kind}.csv").write_text(text, encoding="utf-8")
        getattr(project, f"import_{kind}")(path)
    project.publish("ramp", "architect")
    return project


@pytest.fixture(scope="session")
def ask(town):
    return lambda question, about=None, **options: town.ask(question, about=about, **{"today": WEDNESDAY} | options)
