-- The design of the telicity study, which every build has.

CREATE TABLE telicity_cues (
    cue TEXT PRIMARY KEY,
    position INTEGER NOT NULL UNIQUE,
    label TEXT NOT NULL
);
COMMENT ON TABLE telicity_cues IS 'The parts of a sentence that can signal an endpoint.';

CREATE TABLE telicity_conditions (
    test TEXT CHECK (test IN ('english', 'novel')),
    cue TEXT REFERENCES telicity_cues,
    condition TEXT,
    position INTEGER NOT NULL UNIQUE,
    label TEXT NOT NULL,
    predicted TEXT CHECK (predicted IN ('for', 'in')),  -- by linguistic theory, if either is
    PRIMARY KEY (test, cue, condition)
);
COMMENT ON TABLE telicity_conditions IS 'The values that each cue takes in each test.';

CREATE TABLE telicity_versions (
    version TEXT PRIMARY KEY,
    step INTEGER NOT NULL UNIQUE,
    label TEXT NOT NULL
);
COMMENT ON TABLE telicity_versions IS
    'The steps from the released data to the rerun, one repair at a time. People have only the first.';

-- Its trials, which are empty in a build without the upstream sources.

CREATE TABLE telicity_templates (
    template INTEGER PRIMARY KEY,  -- the line of the authors' list, from 0
    released_text TEXT NOT NULL,
    seen_text TEXT,  -- as people saw it; this and the next two are null if it is not analysed
    cue TEXT REFERENCES telicity_cues,
    condition TEXT,
    CHECK ((seen_text IS NULL) = (cue IS NULL))
);
COMMENT ON TABLE telicity_templates IS 'The frames that novel words are put into.';

CREATE TABLE telicity_verbs (
    verb INTEGER PRIMARY KEY,  -- the line of the authors' list, from 1
    past TEXT NOT NULL UNIQUE,
    stem TEXT NOT NULL,
    stem_by_rule TEXT NOT NULL,
    attested BOOLEAN NOT NULL,  -- people saw the stem
    CHECK (attested OR stem = stem_by_rule)
);
COMMENT ON TABLE telicity_verbs IS 'The listed novel verbs, with the stems of the rerun.';

CREATE TABLE telicity_items (
    item TEXT PRIMARY KEY,  -- survey and question number, as in english-21 or novel2-07
    test TEXT NOT NULL,
    number INTEGER NOT NULL,
    cue TEXT NOT NULL,
    condition TEXT NOT NULL,
    template INTEGER REFERENCES telicity_templates,
    unit TEXT CHECK (unit IN ('second', 'hour', 'week', 'year')),
    analysed BOOLEAN NOT NULL,  -- false where the authors' analysis leaves it out
    sentence TEXT NOT NULL CHECK (len(string_split(sentence, '___')) = 2),
    CHECK ((test = 'novel') = (template IS NOT NULL AND unit IS NOT NULL)),
    FOREIGN KEY (test, cue, condition) REFERENCES telicity_conditions (test, cue, condition)
);
COMMENT ON TABLE telicity_items IS 'The sentences that people saw, less the fillers.';

CREATE TABLE telicity_participants (
    participant TEXT PRIMARY KEY,  -- survey and row of the export
    test TEXT NOT NULL CHECK (test IN ('english', 'novel')),
    filler_accuracy DOUBLE NOT NULL CHECK (filler_accuracy BETWEEN 0 AND 1),
    included BOOLEAN NOT NULL
);
COMMENT ON TABLE telicity_participants IS 'Respondents, and whether they met the filler criterion.';

CREATE TABLE telicity_responses (
    participant TEXT REFERENCES telicity_participants,
    item TEXT REFERENCES telicity_items,
    chose_for BOOLEAN NOT NULL,
    PRIMARY KEY (participant, item)
);
COMMENT ON TABLE telicity_responses IS 'Each answer of each respondent, included or not.';

CREATE TABLE telicity_item_scores (
    subject TEXT REFERENCES subjects,
    version TEXT REFERENCES telicity_versions,
    item TEXT REFERENCES telicity_items,
    sentence TEXT NOT NULL,  -- as the model saw it
    p_for DOUBLE NOT NULL CHECK (p_for > 0),  -- at the blank; for a causal model, of the whole sentence
    p_in DOUBLE NOT NULL CHECK (p_in > 0 AND p_for + p_in <= 1.0001),
    PRIMARY KEY (subject, version, item)
);
COMMENT ON TABLE telicity_item_scores IS 'Model probabilities for the items of the surveys.';

CREATE TABLE telicity_novel_scores (
    subject TEXT REFERENCES subjects,
    version TEXT REFERENCES telicity_versions,
    template INTEGER REFERENCES telicity_templates,
    verb INTEGER CHECK (verb >= 1),  -- the released data run past the end of telicity_verbs
    noun INTEGER CHECK (noun >= 0),  -- the line of the authors' list, from 1; 0 for no noun
    unit TEXT,
    sentence TEXT,  -- where we scored it: the released files hold numbers only
    p_for DOUBLE NOT NULL CHECK (p_for > 0),
    p_in DOUBLE NOT NULL CHECK (p_in > 0 AND p_for + p_in <= 1.0001),
    PRIMARY KEY (subject, version, template, verb, noun, unit)
);
COMMENT ON TABLE telicity_novel_scores IS
    'Model probabilities for the novel set. In the versions rescored and spaced, the large models have a sample of the verbs.';
