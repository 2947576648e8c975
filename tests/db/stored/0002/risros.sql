BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0002');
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
INSERT INTO "annotations" VALUES(1,1,'me','reviewed','[[4, 8, "negative", null]]',0,'editor',1799083094.89757,'2123c5d4493dd1a0',NULL,0,0,NULL,NULL);
INSERT INTO "annotations" VALUES(2,1,'me','reviewed','[[4, 8, "positive", null]]',0,'editor',1.7990830949052841664e+09,'d2a735af8c73dbda',NULL,0,0,NULL,NULL);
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
	is_test BOOLEAN NOT NULL, 
	CONSTRAINT fk_batches_project_id FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE
);
INSERT INTO "batches" VALUES(1,1,'a.csv',1.79908309405634665484e+09,1.79908309481720542905e+09,'["hotel","date","rating"]',NULL,'["hotel"]',3,0,'[]',0);
CREATE TABLE flags (
	sentence_id INTEGER NOT NULL, 
	author TEXT NOT NULL, 
	note TEXT NOT NULL, 
	CONSTRAINT pk_flags PRIMARY KEY (sentence_id), 
	CONSTRAINT fk_flags_sentence_id FOREIGN KEY(sentence_id) REFERENCES sentences (id) ON DELETE CASCADE
);
CREATE TABLE "jobs" (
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
INSERT INTO "jobs" VALUES(2,1,'predict',NULL,'done',1.0,'',0,1.79908309558631372454e+09);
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
INSERT INTO "lexicons" VALUES(1,'awful','negative','kept','typed',1.79908309491094493869e+09,NULL);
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
INSERT INTO "mentions" VALUES(1,4,8,1,1,'positive',NULL,'room');
INSERT INTO "mentions" VALUES(2,24,27,1,1,'negative',0.998,'bed');
INSERT INTO "mentions" VALUES(3,4,8,2,1,'negative',0.996,'pool');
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
INSERT INTO "predictions" VALUES(1,1,1,'[[4, 8, "positive", 0.999]]','[]',0.000999000000000001,'positive',0.998);
INSERT INTO "predictions" VALUES(2,1,1,'[[24, 27, "negative", 0.998]]','[]',1.99600000000000167912e-03,'negative',0.998);
INSERT INTO "predictions" VALUES(3,1,1,'[[4, 8, "negative", 0.996]]','[]',3.9840000000000031638e-03,'negative',0.999);
INSERT INTO "predictions" VALUES(4,1,1,'[]','[]',0.0,'positive',0.814);
CREATE TABLE projects (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	"key" TEXT NOT NULL, 
	name TEXT NOT NULL, 
	preferences JSON NOT NULL, 
	version INTEGER DEFAULT 0 NOT NULL, 
	changes INTEGER DEFAULT 0 NOT NULL, 
	CONSTRAINT uq_projects_name UNIQUE (name)
);
INSERT INTO "projects" VALUES(1,'c0227919a454adea','stored','{"neutral":true,"learn_as_you_go":true,"blind":false,"overlap":0.0,"guidelines":"Be kind","labels":["positive","negative","neutral","mixed"],"underline":true}',1,7);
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
INSERT INTO "reviews" VALUES(1,1,-3014230653758135751,NULL,'2026-01-05',3.0,'en','["Inn", "2026-01-05", "3"]','The room was great. The bed was awful.');
INSERT INTO "reviews" VALUES(2,1,-361288644732816449,NULL,'2026-02-05',1.0,'en','["Lodge", "2026-02-05", "1"]','The pool was dirty.');
INSERT INTO "reviews" VALUES(3,1,-4727838858716155310,NULL,'2026-03-05',5.0,'en','["Inn", "2026-03-05", "5"]','We came on monday 😀.');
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
INSERT INTO "sentences" VALUES(1,1,1,0,19,'reviewed',0,'positive',0.998);
INSERT INTO "sentences" VALUES(2,1,1,20,38,'unreviewed',0,'negative',0.998);
INSERT INTO "sentences" VALUES(3,2,1,0,19,'unreviewed',0,'negative',0.999);
INSERT INTO "sentences" VALUES(4,3,1,0,20,'unreviewed',0,'positive',0.814);
CREATE TABLE suspicions (
	annotation_id INTEGER NOT NULL, 
	strength DOUBLE NOT NULL, 
	CONSTRAINT pk_suspicions PRIMARY KEY (annotation_id), 
	CONSTRAINT fk_suspicions_annotation_id FOREIGN KEY(annotation_id) REFERENCES annotations (id) ON DELETE CASCADE
);
CREATE TABLE terms (
	project_id INTEGER NOT NULL, 
	term TEXT NOT NULL, 
	topic_id INTEGER, 
	CONSTRAINT pk_terms PRIMARY KEY (project_id, term), 
	CONSTRAINT fk_terms_project_id FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE, 
	CONSTRAINT fk_terms_topic_id FOREIGN KEY(topic_id) REFERENCES topics (id) ON DELETE CASCADE
);
CREATE TABLE tokens (
	name TEXT NOT NULL, 
	digest TEXT NOT NULL, 
	project_id INTEGER, 
	writes BOOLEAN NOT NULL, 
	CONSTRAINT pk_tokens PRIMARY KEY (name), 
	CONSTRAINT fk_tokens_project_id FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE, 
	CONSTRAINT uq_tokens_digest UNIQUE (digest)
);
INSERT INTO "tokens" VALUES('dashboard','a5c74bc904c0eaaa05bc0f8ecc806df087a91d60c1f34da8ef6a4807a5c87d2f',1,0);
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
INSERT INTO "versions" VALUES(1,0,'starter',1.7990830948159208298e+09,NULL,NULL,NULL,'null',0,'null',NULL,'[]');
INSERT INTO "versions" VALUES(1,1,'starter',1.79908309556939220424e+09,'cedb73be903f.safetensors','encoder',NULL,'{"epochs":5,"learning_rate":1.5e-05,"batch":250,"blocks":6,"dropout":0.3,"shrink":1.0,"label_weight":0.5,"seed":0,"given":{},"auxiliary":[]}',1,'null',NULL,'[2]');
CREATE TABLE views (
	project_id INTEGER NOT NULL, 
	author TEXT NOT NULL, 
	page TEXT NOT NULL, 
	sentences JSON NOT NULL, 
	updated DOUBLE NOT NULL, 
	CONSTRAINT pk_views PRIMARY KEY (project_id, author, page), 
	CONSTRAINT fk_views_project_id FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE
);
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
CREATE INDEX ix_mentions_review_id ON mentions (review_id);
CREATE INDEX ix_predictions_batch_id_doubt ON predictions (batch_id, doubt);
CREATE INDEX ix_predictions_batch_id_version ON predictions (batch_id, version);
CREATE INDEX ix_jobs_state ON jobs (state);
CREATE INDEX ix_jobs_project_id ON jobs (project_id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('jobs',2);
INSERT INTO "sqlite_sequence" VALUES('batches',1);
INSERT INTO "sqlite_sequence" VALUES('reviews',3);
INSERT INTO "sqlite_sequence" VALUES('sentences',4);
INSERT INTO "sqlite_sequence" VALUES('projects',1);
INSERT INTO "sqlite_sequence" VALUES('annotations',2);
COMMIT;
