-- What goes beyond the papers: its design and model-written items, which every build has.

CREATE TABLE beyond_boards (
    board TEXT PRIMARY KEY,
    position INTEGER NOT NULL UNIQUE,
    label TEXT NOT NULL
);
COMMENT ON TABLE beyond_boards IS 'The sets of items on which models are compared with people.';

CREATE TABLE beyond_methods (
    method TEXT PRIMARY KEY,
    position INTEGER NOT NULL UNIQUE,
    label TEXT NOT NULL
);
COMMENT ON TABLE beyond_methods IS 'The ways to score an item, with a model or without one.';

CREATE TABLE beyond_tests (
    test TEXT PRIMARY KEY,
    position INTEGER NOT NULL UNIQUE,
    label TEXT NOT NULL
);
COMMENT ON TABLE beyond_tests IS 'The tests of temporal inference.';

CREATE TABLE beyond_sizes (
    subject TEXT PRIMARY KEY REFERENCES subjects,
    parameters BIGINT NOT NULL CHECK (parameters > 0)
);
COMMENT ON TABLE beyond_sizes IS 'The published size of each model.';

CREATE TABLE beyond_telicity_items (
    id TEXT PRIMARY KEY,
    item TEXT NOT NULL,
    cue TEXT NOT NULL REFERENCES telicity_cues,
    words TEXT NOT NULL CHECK (words IN ('english', 'made-up')),
    template TEXT NOT NULL,
    agent TEXT NOT NULL,
    condition TEXT NOT NULL CHECK (condition IN ('atelic', 'telic')),
    unit TEXT NOT NULL CHECK (unit IN ('second', 'hour', 'week', 'year')),
    predicted TEXT NOT NULL CHECK (predicted = if(condition = 'atelic', 'for', 'in')),
    sentence TEXT NOT NULL UNIQUE,
    options TEXT NOT NULL CHECK (lower(options) = 'for|in')
);
COMMENT ON TABLE beyond_telicity_items IS
    'New minimal pairs for the four cues. Model-written, with no human data.';

CREATE TABLE beyond_generics_items (
    id TEXT PRIMARY KEY,
    item TEXT NOT NULL,
    condition TEXT NOT NULL CHECK (condition IN ('principled', 'statistical')),
    kind TEXT NOT NULL,
    property TEXT NOT NULL,
    predicted TEXT NOT NULL CHECK (predicted = if(condition = 'principled', 'true', 'false')),
    sentence TEXT NOT NULL UNIQUE,
    options TEXT NOT NULL CHECK (options = 'true|false')
);
COMMENT ON TABLE beyond_generics_items IS
    'New principled and statistical properties. Model-written, with no human data.';

CREATE TABLE beyond_inference_items (
    id TEXT PRIMARY KEY,
    item TEXT NOT NULL,
    test TEXT NOT NULL REFERENCES beyond_tests,
    condition TEXT NOT NULL,
    predicted TEXT NOT NULL CHECK (predicted IN string_split(options, '|')),
    sentence TEXT NOT NULL UNIQUE,
    options TEXT NOT NULL,
    premise TEXT NOT NULL,
    first TEXT NOT NULL,
    second TEXT NOT NULL
);
COMMENT ON TABLE beyond_inference_items IS
    'Premises, each with two rival conclusions. Model-written, with no human data.';

-- Worked out from beyond_specifications in every build.

CREATE TABLE beyond_claims (
    claim TEXT PRIMARY KEY,
    position INTEGER NOT NULL UNIQUE,
    study TEXT NOT NULL CHECK (study IN ('telicity', 'generics')),
    statement TEXT NOT NULL,
    denies BOOLEAN NOT NULL,
    ours BOOLEAN NOT NULL,
    specifications INTEGER NOT NULL CHECK (specifications > 0),
    supporting DOUBLE NOT NULL CHECK (supporting BETWEEN 0 AND 1),
    contradicting DOUBLE NOT NULL CHECK (contradicting BETWEEN 0 AND 1),
    verdict TEXT NOT NULL CHECK (verdict IN ('robust', 'mostly holds', 'fragile'))
);
COMMENT ON TABLE beyond_claims IS 'The headline claims, judged on their specification curves.';
