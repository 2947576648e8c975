PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO alembic_version VALUES('0003');
CREATE TABLE projects (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	"key" TEXT NOT NULL, 
	name TEXT NOT NULL, 
	preferences JSON NOT NULL, 
	version INTEGER DEFAULT 0 NOT NULL, 
	changes INTEGER DEFAULT 0 NOT NULL, 
	CONSTRAINT uq_projects_name UNIQUE (name)
);
INSERT INTO projects VALUES(1,'bdb51bf148e18039','stored','{"neutral":true,"learn_as_you_go":true,"blind":false,"overlap":0.0,"guidelines":"Be kind","labels":["positive","negative","neutral","mixed"],"underline":true}',1,7);
CREATE TABLE batches (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	project_id INTEGER, 
	name TEXT NOT NULL, 
	created DOUBLE NOT NULL, 
	heartbeat DOUBLE NOT NULL, 
	columns JSON NOT NULL, 
	title TEXT, 
	groups JSON NOT NULL, 
	added INTEGER DEFAULT 0 NOT NULL, 
	labelled INTEGER DEFAULT 0 NOT NULL, 
	notes JSON NOT NULL, 
	is_test BOOLEAN NOT NULL, "indexed" BOOLEAN DEFAULT 0 NOT NULL, 
	CONSTRAINT fk_batches_project_id FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE
);
INSERT INTO batches VALUES(1,1,'a.csv',1799172011.8202648163,1799172014.787517786,'["hotel","date","rating"]',NULL,'["hotel"]',3,0,'[]',0,1);
CREATE TABLE topics (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	project_id INTEGER NOT NULL, 
	name TEXT, 
	hidden BOOLEAN DEFAULT 0 NOT NULL, 
	pinned BOOLEAN DEFAULT 0 NOT NULL, 
	CONSTRAINT fk_topics_project_id FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE
);
CREATE TABLE versions (
	project_id INTEGER NOT NULL, 
	number INTEGER NOT NULL, 
	starter TEXT NOT NULL, 
	created DOUBLE NOT NULL, 
	file TEXT, 
	encoder TEXT, 
	revision TEXT, 
	settings JSON, 
	sentences INTEGER NOT NULL, 
	scores JSON, 
	held_back TEXT, 
	annotations JSON NOT NULL, 
	CONSTRAINT pk_versions PRIMARY KEY (project_id, number), 
	CONSTRAINT fk_versions_project_id FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE
);
INSERT INTO versions VALUES(1,0,'starter',1799172014.7552952766,NULL,NULL,NULL,'null',0,'null',NULL,'[]');
INSERT INTO versions VALUES(1,1,'starter',1799172054.4377250671,'152d37ebf5b1.safetensors','encoder',NULL,'{"epochs":5,"learning_rate":1.5e-05,"batch":250,"blocks":6,"dropout":0.3,"shrink":1.0,"label_weight":0.5,"seed":0,"given":{},"auxiliary":[]}',1,'null',NULL,'[2]');
CREATE TABLE views (
	project_id INTEGER NOT NULL, 
	author TEXT NOT NULL, 
	page TEXT NOT NULL, 
	sentences JSON NOT NULL, 
	updated DOUBLE NOT NULL, 
	CONSTRAINT pk_views PRIMARY KEY (project_id, author, page), 
	CONSTRAINT fk_views_project_id FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE
);
CREATE TABLE reviews (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	batch_id INTEGER NOT NULL, 
	fingerprint BIGINT NOT NULL, 
	withheld BIGINT, 
	date TEXT, 
	rating DOUBLE, 
	language TEXT, 
	cells JSON NOT NULL, 
	text TEXT NOT NULL, 
	CONSTRAINT fk_reviews_batch_id FOREIGN KEY(batch_id) REFERENCES batches (id) ON DELETE CASCADE
);
INSERT INTO reviews VALUES(1,1,-3014230653758135751,NULL,'2026-01-05',3.0,'en','["Inn", "2026-01-05", "3"]','The room was great. The bed was awful.');
INSERT INTO reviews VALUES(2,1,-361288644732816449,NULL,'2026-02-05',1.0,'en','["Lodge", "2026-02-05", "1"]','The pool was dirty.');
INSERT INTO reviews VALUES(3,1,-4727838858716155310,NULL,'2026-03-05',5.0,'en','["Inn", "2026-03-05", "5"]','We came on monday 😀.');
CREATE TABLE terms (
	project_id INTEGER NOT NULL, 
	term TEXT NOT NULL, 
	topic_id INTEGER, 
	CONSTRAINT pk_terms PRIMARY KEY (project_id, term), 
	CONSTRAINT fk_terms_project_id FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE, 
	CONSTRAINT fk_terms_topic_id FOREIGN KEY(topic_id) REFERENCES topics (id) ON DELETE CASCADE
);
CREATE TABLE sentences (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	review_id INTEGER NOT NULL, 
	batch_id INTEGER NOT NULL, 
	start INTEGER NOT NULL, 
	"end" INTEGER NOT NULL, 
	status TEXT DEFAULT 'unreviewed' NOT NULL, 
	disputed BOOLEAN DEFAULT 0 NOT NULL, label TEXT, label_confidence DOUBLE, 
	CONSTRAINT fk_sentences_review_id FOREIGN KEY(review_id) REFERENCES reviews (id) ON DELETE CASCADE
);
INSERT INTO sentences VALUES(1,1,1,0,19,'reviewed',0,'positive',0.99699999999999999733);
INSERT INTO sentences VALUES(2,1,1,20,38,'unreviewed',0,'negative',0.99899999999999999911);
INSERT INTO sentences VALUES(3,2,1,0,19,'unreviewed',0,'negative',0.99899999999999999911);
INSERT INTO sentences VALUES(4,3,1,0,20,'unreviewed',0,'positive',0.98099999999999998312);
CREATE TABLE annotations (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	sentence_id INTEGER NOT NULL, 
	author TEXT NOT NULL, 
	status TEXT NOT NULL, 
	targets TEXT NOT NULL, 
	decides BOOLEAN DEFAULT 0 NOT NULL, 
	origin TEXT NOT NULL, 
	created DOUBLE NOT NULL, 
	"key" TEXT, 
	batch_id INTEGER, 
	withdrawn BOOLEAN DEFAULT 0 NOT NULL, 
	drawn BOOLEAN DEFAULT 0 NOT NULL, 
	unchanged BOOLEAN, label TEXT, 
	CONSTRAINT fk_annotations_batch_id FOREIGN KEY(batch_id) REFERENCES batches (id) ON DELETE CASCADE, 
	CONSTRAINT fk_annotations_sentence_id FOREIGN KEY(sentence_id) REFERENCES sentences (id) ON DELETE CASCADE
);
INSERT INTO annotations VALUES(1,1,'me','reviewed','[[4, 8, "negative", null]]',0,'editor',1799172014.9372229576,'5c78cf7b26830b6b',NULL,0,0,NULL,NULL);
INSERT INTO annotations VALUES(2,1,'me','reviewed','[[4, 8, "positive", null]]',0,'editor',1799172014.953651905,'9d20244bb0c43729',NULL,0,0,NULL,NULL);
CREATE TABLE flags (
	sentence_id INTEGER NOT NULL, 
	author TEXT NOT NULL, 
	note TEXT NOT NULL, 
	CONSTRAINT pk_flags PRIMARY KEY (sentence_id), 
	CONSTRAINT fk_flags_sentence_id FOREIGN KEY(sentence_id) REFERENCES sentences (id) ON DELETE CASCADE
);
CREATE TABLE mentions (
	sentence_id INTEGER NOT NULL, 
	start INTEGER NOT NULL, 
	"end" INTEGER NOT NULL, 
	review_id INTEGER NOT NULL, 
	batch_id INTEGER NOT NULL, 
	polarity TEXT NOT NULL, 
	confidence DOUBLE, 
	term TEXT NOT NULL, 
	CONSTRAINT pk_mentions PRIMARY KEY (sentence_id, start), 
	CONSTRAINT fk_mentions_sentence_id FOREIGN KEY(sentence_id) REFERENCES sentences (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;
INSERT INTO mentions VALUES(1,4,8,1,1,'positive',NULL,'room');
INSERT INTO mentions VALUES(2,24,27,1,1,'negative',0.99699999999999999733,'bed');
INSERT INTO mentions VALUES(3,4,8,2,1,'negative',0.99699999999999999733,'pool');
INSERT INTO mentions VALUES(4,18,19,3,1,'positive',0.99799999999999999822,'😀');
CREATE TABLE predictions (
	sentence_id INTEGER NOT NULL, 
	batch_id INTEGER NOT NULL, 
	version INTEGER NOT NULL, 
	targets TEXT NOT NULL, 
	near_misses TEXT NOT NULL, 
	doubt DOUBLE NOT NULL, label TEXT, label_confidence DOUBLE, 
	CONSTRAINT pk_predictions PRIMARY KEY (sentence_id), 
	CONSTRAINT fk_predictions_sentence_id FOREIGN KEY(sentence_id) REFERENCES sentences (id) ON DELETE CASCADE
);
INSERT INTO predictions VALUES(1,1,1,'[[4, 8, "positive", 0.999]]','[]',0.00099900000000000097229,'positive',0.99699999999999999733);
INSERT INTO predictions VALUES(2,1,1,'[[24, 27, "negative", 0.997]]','[]',0.002991000000000002771,'negative',0.99899999999999999911);
INSERT INTO predictions VALUES(3,1,1,'[[4, 8, "negative", 0.997]]','[]',0.002991000000000002771,'negative',0.99899999999999999911);
INSERT INTO predictions VALUES(4,1,1,'[[18, 19, "positive", 0.998]]','[]',0.0019960000000000016791,'positive',0.98099999999999998312);
CREATE TABLE suspicions (
	annotation_id INTEGER NOT NULL, 
	strength DOUBLE NOT NULL, 
	CONSTRAINT pk_suspicions PRIMARY KEY (annotation_id), 
	CONSTRAINT fk_suspicions_annotation_id FOREIGN KEY(annotation_id) REFERENCES annotations (id) ON DELETE CASCADE
);
CREATE TABLE IF NOT EXISTS "jobs" (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	project_id INTEGER, 
	kind TEXT NOT NULL, 
	argument TEXT, 
	state TEXT NOT NULL, 
	progress DOUBLE DEFAULT (0.0) NOT NULL, 
	message TEXT DEFAULT ('') NOT NULL, 
	attempts INTEGER DEFAULT 0 NOT NULL, 
	heartbeat DOUBLE NOT NULL, 
	CONSTRAINT fk_jobs_project_id FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE
);
INSERT INTO jobs VALUES(2,1,'index',NULL,'done',1.0,'',0,1799172014.7930037975);
INSERT INTO jobs VALUES(3,1,'predict',NULL,'done',1.0,'',0,1799172054.5570755005);
CREATE TABLE lexicons (
	project_id INTEGER NOT NULL, 
	entry TEXT NOT NULL, 
	polarity TEXT NOT NULL, 
	state TEXT NOT NULL, 
	source TEXT NOT NULL, 
	updated DOUBLE NOT NULL, 
	strength DOUBLE, 
	CONSTRAINT pk_lexicons PRIMARY KEY (project_id, entry), 
	CONSTRAINT fk_lexicons_project_id FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE
);
INSERT INTO lexicons VALUES(1,'awful','negative','kept','w.tsv',1799172014.9684643745,NULL);
CREATE TABLE tokens (
	name TEXT NOT NULL, 
	digest TEXT NOT NULL, 
	project_id INTEGER, 
	writes BOOLEAN NOT NULL, 
	CONSTRAINT pk_tokens PRIMARY KEY (name), 
	CONSTRAINT fk_tokens_project_id FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE, 
	CONSTRAINT uq_tokens_digest UNIQUE (digest)
);
INSERT INTO tokens VALUES('dashboard','d3601685b8ec91ed07b7060613191d0d2332ead233ecd36e43c5996e2e72d0ed',1,0);
CREATE TABLE members (
	project_id INTEGER NOT NULL, 
	email TEXT NOT NULL, 
	role TEXT NOT NULL, 
	CONSTRAINT pk_members PRIMARY KEY (project_id, email), 
	CONSTRAINT fk_members_project_id FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE
);
INSERT INTO members VALUES(1,'ann@example.org','annotator');
CREATE TABLE words (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	project_id INTEGER NOT NULL, 
	word TEXT NOT NULL, 
	CONSTRAINT fk_words_project_id FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE, 
	CONSTRAINT uq_words_project_id_word UNIQUE (project_id, word)
);
INSERT INTO words VALUES(1,1,'on');
INSERT INTO words VALUES(2,1,'bed');
INSERT INTO words VALUES(3,1,'monday');
INSERT INTO words VALUES(4,1,'was');
INSERT INTO words VALUES(5,1,'great');
INSERT INTO words VALUES(6,1,'room');
INSERT INTO words VALUES(7,1,'dirty');
INSERT INTO words VALUES(8,1,'awful');
INSERT INTO words VALUES(9,1,'we');
INSERT INTO words VALUES(10,1,'pool');
INSERT INTO words VALUES(11,1,'the');
INSERT INTO words VALUES(12,1,'😀');
INSERT INTO words VALUES(13,1,'came');
CREATE TABLE search (
	review_id INTEGER NOT NULL, 
	words TEXT NOT NULL, 
	CONSTRAINT pk_search PRIMARY KEY (review_id), 
	CONSTRAINT fk_search_review_id FOREIGN KEY(review_id) REFERENCES reviews (id) ON DELETE CASCADE
);
INSERT INTO search VALUES(1,'2 4 5 6 8 11');
INSERT INTO search VALUES(2,'7 4 10 11');
INSERT INTO search VALUES(3,'3 9 1 12 13');
PRAGMA writable_schema=ON;
INSERT INTO sqlite_schema(type,name,tbl_name,rootpage,sql)VALUES('table','search_index','search_index',0,'CREATE VIRTUAL TABLE search_index USING fts5(words, content=search, content_rowid=review_id, detail=none, columnsize=0, tokenize=ascii)');
CREATE TABLE IF NOT EXISTS 'search_index_data'(id INTEGER PRIMARY KEY, block BLOB);
INSERT INTO search_index_data VALUES(1,X'030f');
INSERT INTO search_index_data VALUES(10,X'000000000103030003010101020101030101');
INSERT INTO search_index_data VALUES(137438953473,X'0000001d03303131010101320101013401010135010101360101013801040504040404');
INSERT INTO search_index_data VALUES(274877906945,X'00000015033031300202013102010134020101370204050404');
INSERT INTO search_index_data VALUES(412316860417,X'0000001802303103020132030201330301013303010139030404040404');
CREATE TABLE IF NOT EXISTS 'search_index_idx'(segid, term, pgno, PRIMARY KEY(segid, term)) WITHOUT ROWID;
INSERT INTO search_index_idx VALUES(1,X'',2);
INSERT INTO search_index_idx VALUES(2,X'',2);
INSERT INTO search_index_idx VALUES(3,X'',2);
CREATE TABLE IF NOT EXISTS 'search_index_config'(k PRIMARY KEY, v) WITHOUT ROWID;
INSERT INTO search_index_config VALUES('version',4);
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('jobs',3);
INSERT INTO sqlite_sequence VALUES('batches',1);
INSERT INTO sqlite_sequence VALUES('reviews',3);
INSERT INTO sqlite_sequence VALUES('sentences',4);
INSERT INTO sqlite_sequence VALUES('projects',1);
INSERT INTO sqlite_sequence VALUES('words',13);
INSERT INTO sqlite_sequence VALUES('annotations',2);
CREATE INDEX ix_batches_project_id ON batches (project_id);
CREATE INDEX ix_topics_project_id ON topics (project_id);
CREATE INDEX ix_reviews_batch_id ON reviews (batch_id);
CREATE INDEX ix_reviews_fingerprint ON reviews (fingerprint);
CREATE INDEX ix_terms_topic_id ON terms (topic_id);
CREATE INDEX ix_sentences_batch_id_status ON sentences (batch_id, status);
CREATE INDEX ix_sentences_review_id ON sentences (review_id);
CREATE INDEX ix_annotations_batch_id ON annotations (batch_id);
CREATE INDEX ix_annotations_key ON annotations ("key");
CREATE INDEX ix_annotations_sentence_id ON annotations (sentence_id);
CREATE INDEX ix_mentions_covering ON mentions (batch_id, term, polarity, confidence, review_id);
CREATE INDEX ix_predictions_batch_id_doubt ON predictions (batch_id, doubt);
CREATE INDEX ix_predictions_batch_id_version ON predictions (batch_id, version);
CREATE INDEX ix_jobs_state ON jobs (state);
CREATE INDEX ix_jobs_project_id ON jobs (project_id);
CREATE TRIGGER search_added AFTER INSERT ON search BEGIN INSERT INTO search_index (rowid, words) VALUES (new.review_id, new.words); END;
CREATE TRIGGER search_deleted AFTER DELETE ON search BEGIN INSERT INTO search_index (search_index, rowid, words) VALUES ('delete', old.review_id, old.words); END;
CREATE INDEX ix_mentions_of_review ON mentions (review_id, polarity, confidence);
PRAGMA writable_schema=OFF;
COMMIT;
