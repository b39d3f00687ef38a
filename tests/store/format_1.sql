PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE attractions (
    source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE, id TEXT NOT NULL, fields TEXT NOT NULL,
    PRIMARY KEY (source, id)
);
INSERT INTO "attractions" VALUES(5,'2','{"id": "2", "names": ["Drum Tower"], "category": ["Tower"], "city": "Xi''an"}');
INSERT INTO "attractions" VALUES(2,'1','{"id": "1", "names": ["钟楼"], "price": 35.0, "currency": "CNY", "original": {"price": "35元"}}');
INSERT INTO "attractions" VALUES(1,'1','{"id": "1", "names": ["钟楼", "Bell Tower"], "category": ["Tower"], "country": "China", "province": "Shaanxi", "city": "Xi''an", "district": "Beilin", "address": "1 St", "latitude": 34.26, "longitude": 108.94, "dynasty": ["Ming"], "price": 30.0, "currency": "CNY", "opening_hours": "08:30-21:00", "website": "example.org", "phone": "029", "rating": 4.5, "review_count": 12, "visit_minutes": 60, "description": "Old", "image": "a.jpg", "extra": {"guide": "yes"}, "original": {"price": "30元"}}');
CREATE TABLE awaited (id TEXT PRIMARY KEY, fields TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO "awaited" VALUES('2','{"id": "2", "names": ["Drum Tower"], "city": "Xi''an"}');
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "meta" VALUES('revision','1f5d536f733c409c9437632dda198484');
CREATE TABLE reviews (
    id INTEGER PRIMARY KEY, source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE, user TEXT NOT NULL,
    attraction TEXT NOT NULL, rating REAL, time TEXT, comment TEXT, extra TEXT
);
INSERT INTO "reviews" VALUES(1,3,'ann','1',5.0,'2024-05-31T00:00:00','Loud','{"trip": "solo"}');
INSERT INTO "reviews" VALUES(2,3,'ann','2',NULL,NULL,NULL,NULL);
CREATE TABLE sources (
    id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, name TEXT NOT NULL, key TEXT,
    digest TEXT NOT NULL, rows INTEGER NOT NULL, imported TEXT NOT NULL, options TEXT NOT NULL,
    origin INTEGER, retired INTEGER NOT NULL DEFAULT 0
);
INSERT INTO "sources" VALUES(1,'attractions','a.csv','../a.csv','0b4e37a7c99d4da459b0ba5e074812db2553a8c09347c20fd6effb82c731ad32',1,'2026-12-31T20:04:05Z','{}',NULL,0);
INSERT INTO "sources" VALUES(2,'attractions','fix.csv','../fix.csv','4b07617bc8f361f740ef50c7b60444f137fb5cd3b4a003c494e511aca141b560',1,'2026-12-31T20:04:05Z','{}',NULL,0);
INSERT INTO "sources" VALUES(3,'reviews','r.csv','../r.csv','34206f1b96ba267e89fdc3c2f5b3e828b80f10af1ca7deed0618e5940d8f6967',2,'2026-12-31T20:04:05Z','{"encoding": "utf-8"}',NULL,0);
INSERT INTO "sources" VALUES(4,'triples','t.csv','../t.csv','600e990dd5602277011fa5a44b699e81c5e00fff940b73b836f7f6cdafc5f84a',2,'2026-12-31T20:04:05Z','{}',NULL,0);
INSERT INTO "sources" VALUES(5,'attractions','a.csv','../a.csv','',1,'2026-12-31T20:04:05Z','{}',1,1);
CREATE TABLE triples (
    source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE, head TEXT NOT NULL,
    relation TEXT NOT NULL, tail TEXT NOT NULL, head_id TEXT, tail_id TEXT,
    PRIMARY KEY (source, head, relation, tail)
);
INSERT INTO "triples" VALUES(4,'1','built_by','Zhu','1',NULL);
INSERT INTO "triples" VALUES(4,'2','built_by','Zhu','2',NULL);
CREATE INDEX attractions_by_id ON attractions (id);
CREATE INDEX reviews_by_source ON reviews (source);
CREATE INDEX reviews_by_user ON reviews (user, attraction);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('sources',5);
COMMIT;
